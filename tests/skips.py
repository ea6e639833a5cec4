"""With `CI` set, no test can pass by absence: a skip fails, unless its reason starts with one of `EXCUSES`.

So a test that needs a program or an extra just skips without it, in any of pytest's ways.
"""

import os

import pytest

EXCUSES = ("no samples:", "slow:", "other platform:")
"""The sample files are not part of the project, slow tests have their own target, and CI cannot be every system."""


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _judged((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _judged((yield))


def _judged(report):
    in_ci = os.environ.get("CI", "").lower() not in ("", "0", "false")
    if in_ci and report.skipped and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2].removeprefix("Skipped: ")
        if not reason.startswith(EXCUSES):
            report.outcome = "failed"
            report.longrepr = f"CI is set, so this may not be skipped (see tests/skips.py): {reason}"
    return report
