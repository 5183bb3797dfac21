"""Parses the command line, runs a command, and turns what goes wrong into one message."""

from __future__ import annotations

import sys

from spvtables._cli import commands, kept_inputs, signals, streams
from spvtables._cli.parser import Parser, answer_without_command

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from types import ModuleType


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments and (command := commands.find(arguments[0])):
        return _run(command, f"spvtables {arguments[0]}", arguments[1:])
    answer_without_command(arguments)


def main_dis() -> int:
    return _stand_alone("dis")


def main_as() -> int:
    return _stand_alone("as")


def main_val() -> int:
    return _stand_alone("val")


def _stand_alone(name: str) -> int:
    """Runs a command as a program of its own, for build systems that take one path."""
    command = commands.find(name)
    assert command, name
    return _run(command, f"spvtables-{name}", sys.argv[1:])


def _run(command: ModuleType, program: str, arguments: list[str]) -> int:
    parser = Parser(program, command.__doc__)
    command.configure(parser)
    options = parser.parse(arguments)
    kept_inputs.forget_all()

    def run() -> int:
        try:
            return int(command.run(options))
        except streams.UsageError as error:
            parser.error(str(error))
        except streams.FAILURES as error:
            streams.say(streams.describe_failure(getattr(options, "input", None), error))
            return int(getattr(command, "FAILURE_STATUS", 1))

    return signals.run_until_stopped(run)
