import gc

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support")
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Or each full collection would go through the thousands of collected tests."""
    gc.freeze()


@pytest.fixture(autouse=True, scope="session")
def caches_of_our_own(tmp_path_factory):
    """Drivers and other programs that the tests start would keep theirs in the home folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("caches")))
        yield


@pytest.fixture(autouse=True)
def no_check_crashes(monkeypatch):
    """A crash must not pass for the verdict "invalid". Gives the function that reports one."""
    from spvtables._validate import driver

    def fail(v, subject, error):
        raise AssertionError(f"the check of {subject} crashed") from error

    usual = driver._report_misstep
    monkeypatch.setattr(driver, "_report_misstep", fail)
    return usual
