from tests.support import ROOT, run_example, run_python
from tests.support.manual import blocks


def test_the_demo_finds_its_race():
    printed = run_example("find_race.py")
    assert printed.startswith("error[data-race]") and printed.endswith("[0.5 1.5 2.5 3.5]\n")


def test_the_tests_that_the_manual_shows_pass(tmp_path):
    example = ROOT / "examples" / "test_blur.py"
    (shown,) = blocks(ROOT / "docs" / "debugging.md", "py")
    assert example.read_text().endswith(shown)
    result = run_python("-m", "pytest", "-p", "no:cacheprovider", example, cwd=tmp_path, text=True)
    assert "8 passed" in result.stdout
