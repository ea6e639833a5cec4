"""cardsim in a real Jupyter kernel."""

import os
import time

import pytest
from jupyter_client.manager import KernelManager

import cardsim

ENDLESS = {"seed": 1, "scenarios": [{"game": "bridge", "method": "sample", "trials": 1e17, "condition": "rnd(2)"}]}


class Notebook:
    def __init__(self, manager):
        self._manager, self.client = manager, manager.client()
        self.client.start_channels()
        self.client.wait_for_ready(100)

    def run(self, code, *, interrupt=False):
        """What a cell sends back, by the kind of message. It is interrupted soon after it prints."""
        cell, outputs = self.client.execute(code, stop_on_error=False), {}
        while True:
            message = self.client.get_iopub_msg(timeout=200)
            if message["parent_header"].get("msg_id") != cell:
                continue
            if message["content"].get("execution_state") == "idle":
                return outputs
            outputs[message["msg_type"]] = message["content"]
            if interrupt and message["msg_type"] == "stream":
                time.sleep(1)
                self._manager.interrupt_kernel()
                interrupt = False

    def value(self, code):
        return self.run(code)["execute_result"]["data"]["text/plain"]

    def interrupt(self, code):
        """Stop a cell, and see that it leaves nothing running."""
        outputs = self.run(f"print(flush=True)\n{code}", interrupt=True)
        assert outputs["error"]["ename"] == "KeyboardInterrupt"
        assert float(self.value("began = time.process_time(); time.sleep(0.5); time.process_time() - began")) < 0.1
        assert self.value("[thread for thread in threading.enumerate() if thread not in threads]") == "[]"
        return outputs


@pytest.fixture(scope="module")
def notebook(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebook")
    manager = KernelManager(ip="127.0.0.1", connection_file=str(folder / "kernel.json"))
    settings = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    manager.start_kernel(cwd=folder, env=settings | {"IPYTHONDIR": str(folder), "TMPDIR": str(folder)})
    try:
        notebook = Notebook(manager)
        # These compile the kernels, so that an interrupt finds the threads dealing.
        warm = f"""
import cardsim, threading, time
study = {ENDLESS}
results = cardsim.run({{"scenarios": [study["scenarios"][0] | {{"trials": 10}}]}})
cardsim.equity("AsAh", "random", trials=10, method="sample"), cardsim.deals("rnd(9) == 1")
threads = threading.enumerate()
"""
        assert "error" not in notebook.run(warm)
        yield notebook
        notebook.client.stop_channels()
    finally:
        manager.shutdown_kernel(now=True)


def test_an_interrupted_run_is_saved_and_goes_on(notebook, tmp_path):
    dealt = [0]
    for _ in range(2):
        notebook.interrupt(f"cardsim.run(study, {str(tmp_path)!r})")
        (row,) = cardsim.load(tmp_path).scenarios.itertuples()
        assert (row.stopped_by, row.deals > dealt[-1]) == ("interrupted", True)
        dealt.append(row.deals)


def test_an_interrupted_run_names_its_temporary_folder(notebook):
    folder = notebook.interrupt("cardsim.run(study)")["stream"]["text"].split("'")[1]
    assert cardsim.load(folder).scenarios["deals"][0] > 0


@pytest.mark.parametrize(
    "call",
    [
        "equity('AsAh', 'random', trials=1e17, method='sample')",
        "deals('rnd(1000000) + rnd(1000000) == 0', trials=1e17)",
        "solve([2, 3, 5, 7, 11, 13, 17, 19], 1009)",
    ],
)
def test_a_long_question_can_be_interrupted(notebook, call):
    notebook.interrupt(f"while True: cardsim.{call}")  # a search has bounds, and may end first
    assert notebook.value("cardsim.equity('AsAh', 'random', trials=10, method='sample').shape[0]") == "2"


def test_results_and_plots_show_themselves(notebook):
    assert "<table" in notebook.run("results")["execute_result"]["data"]["text/html"]
    assert "image/png" in notebook.run("results.plot()")["display_data"]["data"]
