import io
import shutil

import pytest
from matplotlib.figure import Figure


@pytest.fixture(scope="package")
def tab():
    """A tab of Chromium, with no network. The tests share it, since a new tab takes half a second to start."""
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("no Chromium is on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program).new_page(offline=True)


@pytest.fixture
def show(tab):
    """Open a folder's report. It must ask for nothing else, and raise no dialog and no error."""
    incidents = []
    listeners = {
        "request": lambda request: request.url.endswith("/report.html") or incidents.append(request.url),
        "dialog": lambda dialog: (incidents.append(dialog.message), dialog.dismiss()),
        "pageerror": lambda error: incidents.append(error),
        "console": lambda message: incidents.append(message.text),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def open_report(folder, width=1100, media="screen"):
        tab.set_viewport_size({"width": width, "height": 800})
        tab.emulate_media(media=media)
        tab.goto((folder / "report.html").as_uri())
        return tab

    yield open_report
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert incidents == []


@pytest.fixture
def ax():
    """Whatever a test draws must render."""
    figure = Figure()
    yield figure.subplots()
    figure.savefig(io.BytesIO(), format="png", dpi=30)
