"""Show how two modules differ, whatever the numbers of their ids."""

import argparse
import json
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass

import spvtables
from spvtables._cli import folders, streams, terminal
from spvtables._cli.streams import STANDARD_STREAM, UsageError

# As for diff(1), 1 means that there is a difference.
FAILURE_STATUS = 2


@dataclass(frozen=True)
class _Pair:
    """Two paths to compare. In two folders, the one that lacks a file gives None."""

    old: str | None
    new: str | None
    error: str | None = None


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", help="a module, or a folder of *.spv files; - for standard input")
    parser.add_argument("new", help="another")
    for flag, meaning in {
        "--ignore-debug": "leave out names, lines, source text and the debug sets",
        "--summary": "print only one line for each pair of modules",
        "--json": "print one JSON document",
        "--color": "use colour (the default on a terminal, unless NO_COLOR is set)",
        "--no-color": "use no colour, whatever --color says",
    }.items():
        parser.add_argument(flag, action="store_true", help=meaning)
    parser.add_argument(
        "-U",
        "--context",
        type=count,
        default=3,
        metavar="LINES",
        help="unchanged lines to show around a change (default: 3)",
    )
    streams.add_input_options(parser)


def count(text: str) -> int:
    if int(text) < 0:
        raise ValueError
    return int(text)


def run(options: argparse.Namespace) -> int:
    if options.old == options.new == STANDARD_STREAM:
        raise UsageError("only one of the two modules can come from standard input")
    if options.json and options.summary:
        raise UsageError("--json holds the summary, so it cannot be combined with --summary")
    options.color = not options.no_color and (terminal.wants_color(sys.stdout) or options.color)
    are_folders = folders.is_folder(options.old) and folders.is_folder(options.new)
    pairs = _in_folders(options.old, options.new) if are_folders else [_of_files(options)]
    status, documents = 0, []
    for pair in pairs:
        change, errors = _compare(pair, options)
        for message in errors:
            streams.say(message)
        status = max(status, FAILURE_STATUS if errors else int(not (change and change.same)))
        if options.json:
            documents.append(_as_json(pair, change, errors))
        elif not errors:
            streams.write(STANDARD_STREAM, _as_text(pair, change, options, are_folders))
    if options.json:
        document = documents if are_folders else documents[0]
        streams.write(STANDARD_STREAM, json.dumps(document, indent=2) + "\n")
    return status


def _of_files(options: argparse.Namespace) -> _Pair:
    """A folder beside a file stands for the file of that name in it."""

    def resolved(path: str, other: str) -> str:
        if folders.is_folder(path) and other == STANDARD_STREAM:
            raise UsageError("standard input cannot be compared with a folder")
        return os.path.join(path, os.path.basename(other)) if folders.is_folder(path) else path

    return _Pair(resolved(options.old, options.new), resolved(options.new, options.old))


def _in_folders(old: str, new: str) -> Iterator[_Pair]:
    sides = [list(folders.search(top, ".spv")) for top in (old, new)]
    if not any(sides):
        raise OSError("neither folder holds *.spv files")
    unreadable = [(each, each.error) for side in sides for each in side if each.error]
    for each, error in unreadable:
        yield _Pair(None, None, streams.describe_failure(each.path, error))
    old_paths, new_paths = ({each.name: each.path for each in side} for side in sides)
    for name in sorted({*old_paths, *new_paths} - {each.name for each, _ in unreadable}):
        yield _Pair(old_paths.get(name), new_paths.get(name))


def _compare(pair: _Pair, options: argparse.Namespace) -> "tuple[spvtables.Diff | None, list[str]]":
    if pair.old is None or pair.new is None:
        return None, [pair.error] if pair.error else []
    modules, errors = [], []
    for path in (pair.old, pair.new):
        try:
            modules.append(streams.read_module(path, options))
        except streams.FAILURES as error:
            errors.append(streams.describe_failure(path, error))
    if errors:
        return None, errors
    old, new = modules
    return spvtables.diff(old, new, ignore_debug=options.ignore_debug, context=options.context), []


def _as_text(
    pair: _Pair, change: "spvtables.Diff | None", options: argparse.Namespace, are_folders: bool
) -> str:
    old, new = (streams.display_name(path or "") for path in (pair.old, pair.new))
    if change is None:
        return f"{new or old}: only in the {'new' if new else 'old'} folder\n"
    if not options.summary:
        text = change.format(old_name=old, new_name=new, color=options.color)
        return f"diff {old} {new}\n{text}" if are_folders and text else text
    if are_folders:
        return "" if change.same else f"{new}: {change.summary}\n"
    return f"{change.summary}\n"


def _as_json(pair: _Pair, change: "spvtables.Diff | None", errors: list[str]) -> dict[str, object]:
    document = {"old": pair.old, "new": pair.new, "same": bool(change and change.same)}
    if change is None:
        return {**document, "errors": errors}
    hunks = [
        {
            "heading": hunk.heading,
            "old_start": hunk.old_start,
            "new_start": hunk.new_start,
            "lines": [
                {"sign": line.sign, "text": line.text, "marks": line.marks} for line in hunk.lines
            ],
        }
        for hunk in change.hunks
    ]
    return {
        **document,
        "errors": errors,
        "summary": change.summary,
        "interface_changes": change.interface_changes,
        "removed": list(map(_described, change.removed)),
        "added": list(map(_described, change.added)),
        "hunks": hunks,
    }


def _described(instruction: "spvtables.Instruction") -> dict[str, object]:
    return {"opcode": instruction.name, "offset": instruction.offset, "text": str(instruction)}
