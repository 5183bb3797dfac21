"""The command line behind `nox -s generate`."""

import argparse
import signal
import sys
from pathlib import Path

from codegen.errors import CodegenError
from codegen.generate import generate


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m codegen")
    commands = parser.add_subparsers(dest="command", required=True)
    command = commands.add_parser("generate", help="render the tables")
    command.add_argument("--check", action="store_true", help="only compare, and print a diff")
    options = parser.parse_args(arguments)
    try:
        print(generate(Path(__file__).parent.parent, check=options.check))
    except (CodegenError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.exit(main())
