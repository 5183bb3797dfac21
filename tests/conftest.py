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


@pytest.fixture(autouse=True)
def no_check_crashes(monkeypatch):
    """A crash must not pass for the verdict "invalid". Gives the function that reports one."""
    from spvtables._validate import driver

    def fail(v, subject, error):
        raise AssertionError(f"the check of {subject} crashed") from error

    usual = driver._report_misstep
    monkeypatch.setattr(driver, "_report_misstep", fail)
    return usual
