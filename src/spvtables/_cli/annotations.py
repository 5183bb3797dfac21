"""Findings in the forms that CI systems read: GitHub's annotations, and SARIF 2.1.0."""

from __future__ import annotations

import argparse
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote

from spvtables._cli import streams
from spvtables._core.errors import printable

if TYPE_CHECKING:
    from spvtables._analysis.source.instruction_lines import SourceLocation


class Annotation(NamedTuple):
    """A finding about the input `path`. `severity` is "error" or "warning".

    `source` is its place in the shader's source. `place` is its line and column in the input
    itself, where that is text.
    """

    path: str
    rule: str
    message: str
    severity: str = "error"
    source: SourceLocation | None = None
    place: tuple[int, int] | None = None


class _Located(NamedTuple):
    """A line or a column of 0 is unknown."""

    file: str
    line: int
    column: int
    message: str


def configure(parser: argparse._ActionsContainer) -> None:
    """Adds `--format`. Pass the group that holds `--json`, if the two exclude each other."""
    parser.add_argument(
        "--format",
        choices=("text", "github", "sarif"),
        default="text",
        help="print findings as text, as GitHub's annotations, or as one SARIF log",
    )


def wanted(options: argparse.Namespace) -> bool:
    return bool(options.format != "text")


def write(
    found: Iterable[Annotation],
    options: argparse.Namespace,
    explanations: Mapping[str, str] | None = None,
) -> None:
    """Prints all the findings of a call, and so is called once. `explanations` are by rule."""
    if options.format == "sarif":
        text = json.dumps(_sarif(list(found), explanations or {}), indent=2) + "\n"
    else:
        text = "".join(map(_github_line, found))
    streams.write(streams.STANDARD_STREAM, text)


@contextmanager
def logging_failure(options: argparse.Namespace, path: Callable[[], str]) -> Iterator[None]:
    """A log is written whatever happens, since the next step of a job reads it."""
    try:
        yield
    except streams.FAILURES as error:
        if wanted(options):
            message = getattr(error, "strerror", None) or str(error)
            file = getattr(error, "filename", None) or path()
            write([Annotation(str(file), "unreadable", message)], options)
        raise


def _located(each: Annotation) -> _Located:
    name = streams.display_name(each.path)
    if each.source is None or not each.source.file:
        return _Located(_from_here(name), *(each.place or (0, 0)), each.message)
    # A compiler records the path that it was given, which may start from the module's folder.
    file = each.source.file.replace("\\", "/")
    beside = os.path.join(os.path.dirname(each.path), file)
    if not os.path.isfile(file) and os.path.isfile(beside):
        file = beside
    message = f"{each.message} (in {name})"
    return _Located(_from_here(file), each.source.line, each.source.column, message)


def _from_here(file: str) -> str:
    """Both forms want a path from the repository's root, which is where a job runs."""
    path = PurePath(os.path.normpath(file))
    return (path.relative_to(os.getcwd()) if path.is_relative_to(os.getcwd()) else path).as_posix()


def _github_line(each: Annotation) -> str:
    file, line, column, message = _located(each)
    given = {"file": file, "line": line, "col": line and column, "title": each.rule}
    listed = ",".join(
        f"{key}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in given.items()
        if value
    )
    return f"::{each.severity} {listed}::{_escaped(message)}\n"


def _escaped(text: str) -> str:
    """On one line, so that a name from a module cannot begin a command of its own."""
    return "%0A".join(map(printable, text.replace("%", "%25").split("\n")))


def _sarif(found: list[Annotation], explanations: Mapping[str, str]) -> dict[str, Any]:
    rules = [
        {"id": rule, "shortDescription": {"text": explanations.get(rule, rule)}}
        for rule in sorted({each.rule for each in found})
    ]
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [
            {
                "tool": {"driver": {"name": "spvtables", "rules": rules}},
                "results": list(map(_sarif_result, found)),
            }
        ],
    }


def _sarif_result(each: Annotation) -> dict[str, Any]:
    file, line, column, message = _located(each)
    path = PurePath(file)
    uri = quote(file, errors="surrogateescape")
    if path.is_absolute():
        uri = f"file:///{uri.lstrip('/').replace('%3A', ':', bool(path.drive))}"
    location: dict[str, Any] = {"artifactLocation": {"uri": uri}}
    if line:
        location["region"] = {"startLine": line, **({"startColumn": column} if column else {})}
    return {
        "ruleId": each.rule,
        "level": each.severity,
        "message": {"text": message},
        "locations": [{"physicalLocation": location}],
    }
