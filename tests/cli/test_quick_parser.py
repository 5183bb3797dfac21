"""A command line that is read without argparse means what argparse says."""

import random

import pytest

from spvtables._cli import commands
from spvtables._cli.parser import Parser
from spvtables._cli.quick_parser import parse_quickly
from tests.support import SHADERS, run_python

VALUES = ["a.spv", "b", "-", "", "2", "0", "-1", "utf-16", "vulkan1.1", "--", "--exact=true", "-j2"]


@pytest.mark.parametrize("name", commands.names())
def test_it_agrees_with_argparse_or_gives_up(name):
    command, chance = commands.find(name), random.Random(name)
    parser = Parser(name, "")
    command.configure(parser)
    flags = sorted(parser._option_string_actions)
    understood = 0
    for _ in range(400):
        arguments = [
            chance.choice(chance.choice([flags, VALUES])) for _ in range(chance.randrange(6))
        ]
        if (options := parse_quickly(command.configure, arguments)) is not None:
            assert vars(options) == vars(parser.parse(arguments)), arguments
            understood += 1
    assert understood > 50 or name not in ("dis", "as")


def test_flags_that_exclude_each_other_are_left_to_argparse():
    configure = commands.find("dis").configure
    assert parse_quickly(configure, ["a", "-o", "b"]).output == "b"
    assert parse_quickly(configure, ["a", "-o", "b", "--out-dir", "c"]) is None


def test_a_plain_disassembly_loads_nothing_heavy(tmp_path):
    code = "import sys; from spvtables._cli.main import main; main(); print(*sys.modules)"
    output = tmp_path / "out.spvasm"
    result = run_python("-S", "-c", code, "dis", SHADERS[0], "-o", output, text=True, check=True)
    assert "OpCapability" in output.read_text()
    assert set(result.stdout.split()).isdisjoint({"argparse", "enum", "re", "collections"})
