"""Reads a command line, with its help and its messages."""

from __future__ import annotations

import argparse
import sys
from functools import partial

from spvtables import __version__
from spvtables._cli import commands, streams
from spvtables._generated.release import TAG

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any, NoReturn

    from _typeshed import SupportsWrite

_WRONG_CALL = 2
_USAGE_WIDTH = 78


def answer_without_command(arguments: list[str]) -> NoReturn:
    """Prints the list of commands, the version, or what is wrong with the call, and exits."""
    parser = Parser("spvtables", "Read, write and inspect SPIR-V.")
    subparsers = parser.add_subparsers(
        metavar="COMMAND", required=True, parser_class=argparse.ArgumentParser
    )
    for name in commands.names():
        subparsers.add_parser(name, help=_summary(commands.find(name)))
    parser.parse_args(arguments)
    parser.error("the command must come first")


def _summary(command: ModuleType | None) -> str:
    return (command.__doc__ or "").partition("\n")[0]


class Parser(argparse.ArgumentParser):
    """Takes the reference tools' spellings, and prints as safely as the commands do."""

    def __init__(self, program: str, description: str | None) -> None:
        # Asking for the terminal's width imports `shutil`, so that waits until help is wanted.
        narrow = partial(argparse.HelpFormatter, width=_USAGE_WIDTH)
        super().__init__(
            program, description=description, formatter_class=narrow, allow_abbrev=False
        )
        version = f"spvtables {__version__} (grammar {TAG})"
        self.add_argument("--version", action="version", version=version)

    def parse(self, arguments: list[str]) -> argparse.Namespace:
        """Flags and inputs may come in any order, and a switch may be `--flag=true` or `=false`."""
        split = arguments.index("--") if "--" in arguments else len(arguments)
        plain = []
        for argument in arguments[:split]:
            flag, _, value = argument.partition("=")
            if value not in ("true", "false") or not self._is_switch(flag):
                plain.append(argument)
            elif value == "true":
                plain.append(flag)
        if arguments[split:]:  # parse_intermixed_args does not honour "--".
            return self.parse_args(plain + arguments[split:])
        return self.parse_intermixed_args(plain)

    def _is_switch(self, flag: str) -> bool:
        action = self._option_string_actions.get(flag)
        return action is not None and action.const is True

    def _get_value(self, action: argparse.Action, arg_string: str) -> Any:
        """An empty value is mostly a shell variable that is not set, and never a path.

        An argument takes one only if it has `type=str`, or has "" as its default or a choice.
        """
        if not (arg_string or action.type is str or action.default == "" or action.choices):
            raise argparse.ArgumentError(action, "the value is empty")
        return super()._get_value(action, arg_string)

    def format_help(self) -> str:
        self.formatter_class = argparse.HelpFormatter
        return super().format_help()

    def error(self, message: str) -> NoReturn:
        # argparse would print the usage on standard output when standard error is closed.
        streams.say(f"{self.format_usage()}{self.prog}: error: {message}")
        sys.exit(_WRONG_CALL)

    def _print_message(self, message: str, file: SupportsWrite[str] | None = None) -> None:
        """Prints the help and the version."""
        try:
            streams.write(streams.STANDARD_STREAM, message)
        except OSError as error:
            streams.say(streams.describe_failure(None, error))
            sys.exit(1)
