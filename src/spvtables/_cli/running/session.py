"""One call of the command, from its options to its exit status."""

from __future__ import annotations

import argparse
import json
import os
import sys
import time
from collections.abc import Iterator
from typing import Any

from spvtables._analysis.source.instruction_lines import source_of
from spvtables._binary.module import Module
from spvtables._cli import annotations as ci_formats
from spvtables._cli import kept_inputs, streams, terminal
from spvtables._cli.running.catalogue import Catalogue
from spvtables._cli.running.products import Product
from spvtables._cli.running.shader import Shader
from spvtables._cli.running.values import plain
from spvtables._cli.streams import STANDARD_STREAM, UsageError
from spvtables._core.errors import SpirvError, printable
from spvtables._run.findings import Finding, RunError
from spvtables._run.results import RunResult
from spvtables._run.running import run
from spvtables._validate.validate import validate

_QUIET_SECONDS = 0.5


def run_and_report(options: argparse.Namespace) -> int:
    module = streams.read_module(options.input, options)
    validate(module).check()
    shader = Shader(module, options)
    resources = shader.resources()
    known = Catalogue(shader, resources)
    # Before the run, so that a slip does not cost its time.
    saves = [known.save(each) for each in options.output]
    paths = [path for *_, path in saves] + [options.lcov] * bool(options.lcov)
    is_printing = STANDARD_STREAM not in paths
    if len(set(map(os.path.realpath, paths))) < len(paths):
        raise UsageError("two results would be saved in one file")
    if not is_printing and (options.json or ci_formats.wanted(options)):
        raise UsageError("standard output cannot take both a file and the report")
    if options.lcov and not any(source_of(module, each) for each in module):
        raise SpirvError("--lcov needs source lines; compile with them, as `glslang -g` does")
    result, findings = _run(module, shader, resources, options)
    for each in findings if not (options.json or ci_formats.wanted(options)) else ():
        streams.say(f"{streams.display_name(options.input)}: {each}")
    files = [(path, known.products(place, result)[at].file(path)) for place, at, path in saves]
    files += [(options.lcov, result.counts.to_lcov())] if options.lcov and result.counts else []
    for path in set(paths) - {STANDARD_STREAM}:  # All first, so that a refusal saves nothing.
        kept_inputs.check_output(path, b"")
    for path, content in files:
        streams.write(path, content)
    unsaved = [each for each in known.changed(result) if each not in [x[0] for x in saves]]
    products = [(place[0], x) for place in unsaved for x in known.products(place, result)]
    if ci_formats.wanted(options):
        ci_formats.write([_annotation(options.input, each) for each in findings], options)
    elif options.json:
        streams.write(STANDARD_STREAM, json.dumps(_document(result, findings, products)) + "\n")
    else:
        # What is saved is what was asked for, so the rest would be noise.
        text = "".join(f"{x}\n" for x in _lines(result, [] if saves else products, options.count))
        streams.write(STANDARD_STREAM, text) if is_printing else streams.say(text, end="")
    return int(bool(findings))


def _run(
    module: Module, shader: Shader, resources: dict[Any, Any], options: argparse.Namespace
) -> tuple[RunResult, list[Finding]]:
    started, shown = time.monotonic(), ""

    def progress(done: int, total: int) -> None:
        nonlocal shown
        text = f"{100 * done // total}% of {total:,} invocations"
        if text != shown and time.monotonic() - started > _QUIET_SECONDS:
            streams.say(f"\r{(shown := text)}", end="")

    try:
        result = run(
            module,
            resources,
            groups=options.groups,
            entry_point=shader.entry,
            push_constants=shader.push_constants(),
            spec_constants=dict(options.spec),
            inputs=shader.inputs(),
            size=options.size,
            transpose=options.transpose,
            subgroup_size=options.subgroup_size,
            check=not options.no_check,
            trap_nan=options.trap_nan,
            trace=options.trace,
            count=bool(options.count or options.lcov),
            max_steps=options.max_steps,
            progress=progress if terminal.is_terminal(sys.stderr) else None,
        )
    except RunError as error:
        return error.result, error.findings
    finally:
        if shown:
            streams.say(f"\r{' ' * len(shown)}\r", end="")
    return result, []


def _lines(
    result: RunResult, products: list[tuple[str, Product]], has_counts: bool
) -> Iterator[str]:
    yield from map(printable, result.printed)
    if result.trace:
        yield str(result.trace)
    for _, product in products:
        yield from product.lines()
    if products and result.discarded is not None and result.discarded.any():
        yield f"{result.discarded.sum():,} of {result.discarded.size:,} pixels were discarded"
    if has_counts:
        yield str(result.counts)


def _annotation(path: str, finding: Finding) -> ci_formats.Annotation:
    message = str(finding).removeprefix(f"error[{finding.kind}]: ")
    return ci_formats.Annotation(path, finding.kind, message, source=finding.source)


def _document(
    result: RunResult, findings: list[Finding], products: list[tuple[str, Product]]
) -> dict[str, Any]:
    document: dict[str, Any] = {"findings": list(map(plain_finding, findings))}
    document |= {"resources": {}, "outputs": {}, "printed": result.printed}
    for kind, product in products:
        named = document[f"{kind}s"]
        # Two may share a name.
        named[product.name + f" ({len(named)})" * (product.name in named)] = product.plain()
    if result.discarded is not None:
        document["discarded"] = [
            [int(x), int(y)] for y, x in zip(*result.discarded.nonzero(), strict=True)
        ]
    if result.trace:
        document["trace"] = [
            {"index": x.index, "text": x.text, "changes": plain(x.changes)} for x in result.trace
        ]
    if counts := result.counts:
        lines = [
            {"file": file, "line": line, "count": n} for (file, line), n in counts.lines.items()
        ]
        document["counts"] = {"coverage": counts.coverage, "totals": counts.totals, "lines": lines}
    return document


def plain_finding(finding: Finding) -> dict[str, Any]:
    source = finding.source
    return {
        "kind": finding.kind,
        "message": finding.message,
        "invocation": finding.invocation,
        "count": finding.count,
        "index": finding.index,
        "instruction": finding.instruction,
        "source": source and {"file": source.file, "line": source.line, "text": source.text},
        "other": finding.other and plain_finding(finding.other),
    }
