"""Show a module's header, interface and opcode counts."""

import argparse
import json

from spvtables._cli import reports, streams
from spvtables._cli.summary import summarise
from spvtables._cli.summary_text import as_text
from spvtables._reflect.language import indexes_rows


def configure(parser: argparse.ArgumentParser) -> None:
    reports.configure(parser)
    parser.add_argument(
        "--json", action="store_true", help="print JSON, for scripts; for many files, a line each"
    )


def run(options: argparse.Namespace) -> int:
    options.many = reports.is_many(options)
    return reports.run(options, _report)


def _report(path: str, options: argparse.Namespace) -> reports.Report:
    module, name = streams.read_module(path, options), streams.display_name(path)
    summary = summarise(module, for_table=not options.json)
    if options.json:
        text = (
            json.dumps({"path": path, **summary}) if options.many else json.dumps(summary, indent=2)
        )
    else:
        text = as_text(summary, by_rows=indexes_rows(module))
        text = f"==> {name} <==\n{text}\n" if options.many else text
    sign = summary["cut_short"]
    warning = f"{name}: warning: the module seems cut short: {sign}\n" if sign else ""
    return reports.Report(out=f"{text}\n", err=warning)
