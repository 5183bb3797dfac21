"""How a command is found and run."""

import sys

import pytest

from spvtables._cli import commands, main
from tests.support import DATA, run_python

COMMAND = '''"""Always fail."""
FAILURE_STATUS = 2
def configure(parser): pass
def run(options): raise OSError("trouble")
'''


def test_a_new_file_is_a_new_command(spvtables, tmp_path, monkeypatch):
    (tmp_path / "fail.py").write_text(COMMAND)
    monkeypatch.setattr(commands, "__path__", [*commands.__path__, str(tmp_path)])
    try:
        assert b"Always fail." in spvtables("--help").out
        result = spvtables("fail")
    finally:
        del sys.modules[f"{commands.__name__}.fail"]
    assert (result.status, result.err) == (2, "spvtables: error: trouble\n")


@pytest.mark.parametrize("name", ["asm", "__init__", "dis.x", "", "../main"])
def test_only_commands_are_found(spvtables, name):
    result = spvtables(name)
    assert (result.status, "invalid choice" in result.err) == (2, True)


@pytest.mark.parametrize("name", commands.names())
def test_every_command_has_help(spvtables, name):
    assert spvtables(name, "--help").out.startswith(f"usage: spvtables {name} ".encode())


def test_a_stand_alone_program(monkeypatch, capfd):
    monkeypatch.setattr(sys, "argv", ["spvtables-as", "--help"])
    with pytest.raises(SystemExit):
        main.main_as()
    assert capfd.readouterr().out.startswith("usage: spvtables-as ")


def test_dis_loads_only_what_it_needs():
    code = (
        "import sys; from spvtables._cli.main import main; main(sys.argv[1:]); "
        "print(*sys.modules, file=sys.stderr)"
    )
    result = run_python("-S", "-c", code, "dis", DATA / "forms/clean.spv", text=True, check=True)
    loaded = set(result.stderr.split())
    assert [name for name in loaded if ".commands." in name] == ["spvtables._cli.commands.dis"]
    assert loaded.isdisjoint({"multiprocessing", "pathlib", "ctypes", "spvtables._files.listing"})
