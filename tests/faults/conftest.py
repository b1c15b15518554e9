import pytest

from tests.faults.servers import PostgreSQL, Redis


@pytest.fixture(scope="session")
def postgresql():
    with PostgreSQL() as server:
        yield server


@pytest.fixture(scope="session")
def redis():
    with Redis() as server:
        yield server


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """A fault that was not tried has not been survived."""
    report = yield
    if report.skipped:
        report.outcome, report.longrepr = "failed", f"A fault test may not be skipped: {report.longrepr}"
    return report
