"""Parses the command line, runs a command, and turns what goes wrong into one message."""

import argparse
import os
import sys
from types import ModuleType

from spvtables import __version__
from spvtables._cli.commands import asm, dis, embed, explain, extract, info, strip
from spvtables._cli.streams import FAILURES, UsageError, describe_failure
from spvtables._generated.release import TAG

_COMMANDS = {
    "dis": dis,
    "as": asm,
    "explain": explain,
    "info": info,
    "strip": strip,
    "embed": embed,
    "extract": extract,
}
_INTERRUPTED = 130


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="spvtables", description="Read, write and inspect SPIR-V.", allow_abbrev=False
    )
    _add_version(parser)
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    arguments = sys.argv[1:] if arguments is None else arguments
    for name, command in _COMMANDS.items():
        if arguments[:1] == [name]:
            return _run(command, f"spvtables {name}", arguments[1:])
        subparsers.add_parser(name, help=command.__doc__)
    parser.parse_args(arguments)
    parser.error("the command must come first")


def main_dis() -> int:
    return _run(dis, "spvtables-dis", sys.argv[1:])


def main_as() -> int:
    return _run(asm, "spvtables-as", sys.argv[1:])


def _add_version(parser: argparse.ArgumentParser) -> None:
    version = f"spvtables {__version__} (grammar {TAG})"
    parser.add_argument("--version", action="version", version=version)


def _parse(parser: argparse.ArgumentParser, arguments: list[str]) -> argparse.Namespace:
    """Also takes the reference's --flag=true and --flag=false."""
    split = arguments.index("--") if "--" in arguments else len(arguments)
    flags = []
    for argument in arguments[:split]:
        flag, _, value = argument.partition("=")
        is_switch = (
            value in ("true", "false") and parser.get_default(flag[2:].replace("-", "_")) is False
        )
        flags += [flag] * (value == "true") if is_switch else [argument]
    # parse_intermixed_args does not honour "--".
    parse = parser.parse_args if arguments[split:] else parser.parse_intermixed_args
    return parse(flags + arguments[split:])


def _run(command: ModuleType, program: str, arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog=program, description=command.__doc__, allow_abbrev=False)
    _add_version(parser)
    command.configure(parser)
    options = _parse(parser, arguments)
    try:
        return int(command.run(options))
    except UsageError as error:
        parser.error(str(error))
    except BrokenPipeError:
        # The reader has what it wanted. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except FAILURES as error:
        print(describe_failure(getattr(options, "input", None), error), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
