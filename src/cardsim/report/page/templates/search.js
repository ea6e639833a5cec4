// A long list gains a box that hides the lines which lack any of the words typed.
for (const list of document.querySelectorAll(".long")) {
  const box = Object.assign(document.createElement("input"), {type: "search", placeholder: "Find in this list"});
  box.setAttribute("aria-label", box.placeholder);
  box.oninput = () => {
    const words = box.value.toLowerCase().split(/\s+/);
    for (const part of list.querySelectorAll("table")) {
      let found = false;
      for (const row of part.tBodies[0].rows) {
        const text = row.cells[0].textContent.toLowerCase();
        row.hidden = !words.every(word => text.includes(word));
        found ||= !row.hidden;
      }
      part.parentNode.hidden = !found;
    }
  };
  list.before(box);
}
