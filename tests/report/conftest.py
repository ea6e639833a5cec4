import io
import shutil

import pytest
from matplotlib.figure import Figure


@pytest.fixture(scope="package")
def browser():
    """Chromium, with no network."""
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("no Chromium is on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program).new_context(offline=True)


@pytest.fixture
def show(browser):
    """Open a folder's report. It must ask for nothing else, and raise no dialog and no error."""
    page, incidents = browser.new_page(), []
    page.on("request", lambda request: request.url.endswith("/report.html") or incidents.append(request.url))
    page.on("dialog", lambda dialog: (incidents.append(dialog.message), dialog.dismiss()))
    page.on("pageerror", lambda error: incidents.append(error))
    page.on("console", lambda message: incidents.append(message.text))

    def open_report(folder, width=1100):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto((folder / "report.html").as_uri())
        return page

    yield open_report
    page.close()
    assert incidents == []


@pytest.fixture
def ax():
    """Whatever a test draws must render."""
    figure = Figure()
    yield figure.subplots()
    figure.savefig(io.BytesIO(), format="png", dpi=30)
