"""The `--spec` option of `layout` and `pipeline`."""

import argparse
from typing import Any

_TRUTHS = {"true": True, "false": False}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--spec",
        type=_assignment,
        action="append",
        default=[],
        metavar="ID=VALUE",
        help="the value of a specialisation constant, by its id or its name; may be repeated",
    )


def _assignment(text: str) -> tuple[int | str, Any]:
    key, _, value = (part.strip() for part in text.rpartition("="))
    try:
        if key:
            return int(key) if key.isdecimal() else key, _value(value.lower())
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected ID=VALUE, as in 3=64 or fog=true, got {text!r}")


def _value(text: str) -> Any:
    if text[:1] + text[-1:] == "[]":
        return [_value(item.strip()) for item in text[1:-1].replace("[", "?").split(",")]
    if text in _TRUTHS:
        return _TRUTHS[text]
    try:
        return int(text, 16 if "x" in text else 10)
    except ValueError:
        return float(text)
