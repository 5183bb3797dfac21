"""Run a compute, vertex or fragment shader, and report the faults that a GPU hides."""

from __future__ import annotations

import argparse
import re

from spvtables._cli import annotations as ci_formats
from spvtables._cli import spec_options, streams
from spvtables._cli.streams import UsageError
from spvtables._core.limits import MAX_STEPS
from spvtables._run.running import check_setting

_SWITCHES = {
    "--no-check": "look for no faults, which is faster",
    "--trap-nan": "report the first instruction that makes a NaN or an infinity",
    "--count": "print how often each line ran",
}
_LISTS = {
    ("-r", "--resource", "--buffer", "--texture"): (
        "KEY=VALUE",
        "a resource, by name or SET:BINDING; the value is a .npy, .json, picture or raw file, "
        "JSON itself, zeros, zeros:LENGTH or zeros:WIDTHxHEIGHT; repeat a key for an array",
    ),
    ("--sampler",): ("KEY.OPTION=VALUE", "an option of a texture, as in picture.filter=nearest"),
    ("-i", "--input"): (
        "KEY=VALUE",
        "an input, by name or location; the value is a .npy or .json file, JSON itself, or grid",
    ),
}


def configure(parser: argparse.ArgumentParser) -> None:
    streams.add_single_input(parser, "the module")
    parser.add_argument("--entry-point", metavar="NAME", help="by name or by stage")
    for flags, (metavar, meaning) in _LISTS.items():
        parser.add_argument(
            *flags,
            type=_assignment,
            action="append",
            default=[],
            dest=f"{flags[len(flags) > 1][2:]}s",
            metavar=metavar,
            help=meaning,
        )
    parser.add_argument("--push", metavar="VALUE", help="the push constants, as for a buffer")
    spec_options.configure(parser)
    parser.add_argument("--groups", type=numbers, metavar="X[,Y,Z]", help="workgroups (default: 1)")
    parser.add_argument(
        "--size", type=numbers, metavar="WxH", help="pixels, or a count of vertices"
    )
    parser.add_argument(
        "--transpose",
        action=argparse.BooleanOptionalAction,
        help="whether array[i] of a matrix in a .npy file is not the shader's m[i]",
    )
    parser.add_argument(
        "-o",
        "--output",
        action="append",
        default=[],
        metavar="[KEY=]FILE",
        help="save a resource or an output as .npy, .json, a picture or raw bytes; may be repeated",
    )
    for flag, meaning in _SWITCHES.items():
        parser.add_argument(flag, action="store_true", help=meaning)
    parser.add_argument("--trace", type=numbers, metavar="X[,Y,Z]", help="follow one invocation")
    parser.add_argument("--lcov", metavar="FILE", help="save the counts for coverage tools")
    parser.add_argument(
        "--subgroup-size", type=streams.positive, default=32, metavar="N", help="(default: 32)"
    )
    parser.add_argument(
        "--max-steps",
        type=streams.positive,
        default=MAX_STEPS,
        metavar="N",
        help=f"rounds of loops and calls for one invocation (default: {MAX_STEPS})",
    )
    forms = parser.add_mutually_exclusive_group()
    forms.add_argument("--json", action="store_true", help="print one JSON document")
    ci_formats.configure(forms)


def _assignment(text: str) -> tuple[str, str]:
    key, _, value = text.partition("=")
    if not (key.strip() and value):
        raise argparse.ArgumentTypeError(f"expected KEY=VALUE, as in data=in.npy, got {text!r}")
    return key.strip(), value


def numbers(text: str) -> tuple[int, ...]:
    parts = re.split(r"\s*[,xX\N{MULTIPLICATION SIGN}]\s*", text.strip("() "))
    if len(parts) > 3 or not all(each.isdecimal() for each in parts):
        raise argparse.ArgumentTypeError(f"expected numbers, as in 4,2 or 640x480, got {text!r}")
    return tuple(map(int, parts))


def run(options: argparse.Namespace) -> int:
    try:
        check_setting(options.subgroup_size)
        from spvtables._cli.running.session import run_and_report

        return run_and_report(options)
    except ModuleNotFoundError as error:
        raise UsageError(
            f"this needs {error.name}, which the extra spvtables[run] brings"
        ) from None
    except streams.FAILURES as error:
        message = streams.describe_failure(options.input, error)
        streams.say(" ".join([message, *(f"({x})" for x in getattr(error, "__notes__", ()))]))
        if ci_formats.wanted(options):
            ci_formats.write([ci_formats.Annotation(options.input, "cannot-run", message)], options)
        return 1
