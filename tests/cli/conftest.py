from dataclasses import dataclass

import pytest

from spvtables._cli.main import main


@dataclass
class Result:
    status: int
    out: bytes
    err: str


@pytest.fixture
def spvtables(capfdbinary, tmp_path, monkeypatch):
    """Runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as exit:
            status = exit.code
        out, err = capfdbinary.readouterr()
        return Result(status, out, err.decode())

    return run
