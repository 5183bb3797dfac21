"""Show how two modules differ, whatever the numbers of their ids."""

import argparse
import json
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import spvtables
from spvtables._cli import folders, spec_options, streams, terminal
from spvtables._cli.streams import STANDARD_STREAM, UsageError

# As for diff(1), 1 means that there is a difference.
FAILURE_STATUS = 2
_RUN_OPTIONS = ("seed", "entry_point", "draws", "subgroup_size", "max_steps")

if TYPE_CHECKING:
    Change = spvtables.Diff | spvtables.RunComparison | None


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
        "--run": "compare what they do on made-up inputs, and not their instructions",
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
    runs = parser.add_argument_group("with --run")
    runs.add_argument("--seed", type=int, metavar="N", help="for the inputs (default: 0)")
    runs.add_argument("--entry-point", metavar="NAME", help="by name or by stage (default: each)")
    for flag, meaning in {
        "--draws": "sets of inputs (default: 6, and more while some code has not run)",
        "--subgroup-size": "(default: 32)",
        "--max-steps": "rounds of loops and calls for one invocation",
    }.items():
        runs.add_argument(flag, type=streams.positive, metavar="N", help=meaning)
    spec_options.configure(parser)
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
    if (given := _run_options(options)) and not options.run:
        flag = next(iter(given)).removesuffix("_constants").replace("_", "-")
        raise UsageError(f"--{flag} is only for --run")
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


def _run_options(options: argparse.Namespace) -> dict[str, Any]:
    given = {name: getattr(options, name) for name in _RUN_OPTIONS}
    given["spec_constants"] = dict(options.spec) or None
    return {name: value for name, value in given.items() if value is not None}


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


def _compare(pair: _Pair, options: argparse.Namespace) -> "tuple[Change, list[str]]":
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
    if not options.run:
        ignore_debug, context = options.ignore_debug, options.context
        return spvtables.diff(old, new, ignore_debug=ignore_debug, context=context), []
    try:
        return spvtables.compare_runs(old, new, **_run_options(options)), []
    except ModuleNotFoundError as error:
        raise UsageError(str(error)) from None
    except streams.FAILURES as error:
        is_new = "in the new module" in getattr(error, "__notes__", ())
        return None, [streams.describe_failure(pair.new if is_new else pair.old, error)]


def _as_text(pair: _Pair, change: "Change", options: argparse.Namespace, are_folders: bool) -> str:
    old, new = (streams.display_name(path or "") for path in (pair.old, pair.new))
    if change is None:
        return f"{new or old}: only in the {'new' if new else 'old'} folder\n"
    if not isinstance(change, spvtables.Diff):
        # Even where they agree, how much was compared is worth a line.
        text = change.summary if options.summary else str(change)
        return f"{new}: {text}\n" if are_folders else f"{text}\n"
    if not options.summary:
        text = change.format(old_name=old, new_name=new, color=options.color)
        return f"diff {old} {new}\n{text}" if are_folders and text else text
    if are_folders:
        return "" if change.same else f"{new}: {change.summary}\n"
    return f"{change.summary}\n"


def _as_json(pair: _Pair, change: "Change", errors: list[str]) -> dict[str, object]:
    document = {"old": pair.old, "new": pair.new, "same": bool(change and change.same)}
    if change is None:
        return {**document, "errors": errors}
    if not isinstance(change, spvtables.Diff):
        return {**document, "errors": errors, **_of_runs(change)}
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


def _of_runs(change: "spvtables.RunComparison") -> dict[str, object]:
    from spvtables._cli.running.values import plain  # It loads numpy.

    names = ("summary", "draws", "compared", "coverage", "new_coverage", "notes")
    found: dict[str, object] = {name: getattr(change, name) for name in names}
    found["never"] = [{"file": each.file, "line": each.line} for each in change.never]
    names = ("message", "output", "old", "new", "invocation", "inputs")
    first = change.difference
    return {**found, "difference": first and {name: plain(getattr(first, name)) for name in names}}


def _described(instruction: "spvtables.Instruction") -> dict[str, object]:
    return {"opcode": instruction.name, "offset": instruction.offset, "text": str(instruction)}
