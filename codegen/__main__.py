"""The command line behind `nox -s generate` and `nox -s upgrade`."""

import argparse
import signal
import sys
from pathlib import Path

from codegen.download import DEFAULT_BASE_URL, DEFAULT_TIMEOUT
from codegen.errors import CodegenError
from codegen.generate import generate
from codegen.sources import read_source
from codegen.upgrade import upgrade
from codegen.vulkan.source import read_registry

_INTERRUPTED = 130


def main(arguments: list[str] | None = None, root: Path = Path(__file__).parent.parent) -> int:
    options = argument_parser().parse_args(arguments)
    try:
        if options.command == "generate":
            outcome = generate(root, check=options.check)
        else:
            network = options.base_url, options.timeout
            tag, files = read_source(options.source, options.tag, *network)
            outcome = upgrade(
                root,
                tag,
                files,
                registry=read_registry(options.vulkan, options.source, tag, *network),
                dry_run=options.dry_run,
                accept_breaking=options.accept_breaking,
                reset_history=options.reset_history,
            )
    except (CodegenError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return _INTERRUPTED
    print(outcome, file=sys.stderr)
    return 0


def argument_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m codegen")
    commands = parser.add_subparsers(dest="command", required=True)
    command = commands.add_parser("generate", help="render the tables")
    command.add_argument("--check", action="store_true", help="only compare, and print a diff")

    command = commands.add_parser("upgrade", help="move the pin, and report what changed")
    command.add_argument("source", help="a release tag, its archive, or a folder")
    command.add_argument("--tag", help="the release's tag; needed for a folder")
    command.add_argument(
        "--vulkan",
        metavar="SOURCE",
        help="Vulkan-Headers: a tag, an archive, a folder or vk.xml; default: the same release",
    )
    command.add_argument("--dry-run", action="store_true", help="only report")
    command.add_argument("--accept-breaking", action="store_true", help="go on despite breaks")
    command.add_argument("--reset-history", action="store_true", help="forget the earlier pins")
    command.add_argument("--base-url", default=DEFAULT_BASE_URL, help="default: %(default)s")
    command.add_argument("--timeout", type=float, default=DEFAULT_TIMEOUT, metavar="SECONDS")
    return parser


if __name__ == "__main__":
    # So that being terminated cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.exit(main())
