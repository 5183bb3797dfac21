"""Say which Vulkan version, extensions, features and limits shaders need."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from spvtables._analysis.snapshot import Snapshot
from spvtables._cli import reports, spec_options, streams
from spvtables._core.errors import SpirvError, UnknownNameError, brief, printable
from spvtables._device.needs import Found, demands_of, summary
from spvtables._device.results import VulkanNeed, VulkanNeeds
from spvtables._device.support import VERSIONS, version_of
from spvtables._reflect.specialising import by_spec_id, settables

_TITLES = {
    "version": "Version",
    "extension": "Extensions",
    "feature": "Features",
    "property": "Properties",
    "limit": "Limits",
}
_MOST_SHADERS = 5


def configure(parser: argparse.ArgumentParser) -> None:
    reports.configure(parser)
    parser.epilog = "For several shaders, it gives all that they need together."
    parser.add_argument(
        "--target-env",
        choices=[f"vulkan{each}" for each in VERSIONS],
        metavar="ENV",
        help="the version that the application uses, as vulkan1.3 (default: the lowest that serves)",
    )
    parser.add_argument(
        "--all", action="store_true", help="show every shader, and limits that every device meets"
    )
    parser.add_argument("--json", action="store_true", help="print JSON, for scripts")
    spec_options.configure(parser)


def run(options: argparse.Namespace) -> int:
    shaders: dict[str, list[Found]] = {}
    known: set[object] = set()
    has_failed = False
    with reports.each(options, _read) as outcomes:
        for outcome in outcomes:
            if outcome.failure:
                streams.say(outcome.failure)
                has_failed = True
            else:
                shaders[outcome.path], keys = outcome.value
                known |= keys
    if not shaders:
        return 1
    for key in dict(options.spec).keys() - known:
        raise UnknownNameError(f"there is no specialisation constant {brief(key)}")
    needs = summary(list(shaders.values()), options.target_env)
    if options.json:
        text = json.dumps(_as_json(needs, shaders, options.target_env), indent=2)
    else:
        text = "\n".join(_lines(needs, [*map(streams.display_name, shaders)], options.all))
    streams.write(streams.STANDARD_STREAM, f"{text}\n")
    if options.target_env and needs.version > version_of(options.target_env):
        lowest = "{}.{}".format(*needs.version)
        raise SpirvError(f"this needs Vulkan {lowest}, so {options.target_env} does not serve")
    return int(has_failed or bool(needs.impossible))


def _read(path: str, options: argparse.Namespace) -> tuple[list[Found], set[object]]:
    """Also gives the keys of `--spec` that this module has."""
    module = streams.read_module(path, options)
    snapshot = Snapshot.of(module)
    keys = {key for each in snapshot.derived(settables) for key in (each.spec_id, each.name)}
    given = {key: value for key, value in options.spec if key in keys}
    return demands_of(module, by_spec_id(given, [snapshot])), {*given}


def _lines(needs: VulkanNeeds, names: list[str], shows_all: bool) -> Iterator[str]:
    yield "Vulkan {}.{}".format(*needs.version)
    groups: dict[tuple[str, str], list[VulkanNeed]] = {}
    for need in needs.needs:
        if need.chosen and (shows_all or _is_worth_showing(need, needs)):
            name = need.chosen.name if need.chosen.kind == "limit" else str(need.chosen)
            groups.setdefault((need.chosen.kind, name), []).append(need)
    for name in needs.extensions:
        groups.setdefault(("extension", name), [])
    for kind, title in _TITLES.items():
        keys = sorted(key for key in groups if key[0] == kind)
        if keys:
            yield from ("", title)
        for key in keys:
            yield from _group(key[1], groups[key], names, shows_all)
    if needs.impossible:
        yield from ("", "Not available in Vulkan")
        yield from _causes(needs.impossible, names, shows_all)


def _is_worth_showing(need: VulkanNeed, needs: VulkanNeeds) -> bool:
    """Of the needs that a version meets, only those that are the reason for it."""
    if need.chosen and need.chosen.kind == "version":
        return need.chosen.name == "{}.{}".format(*needs.version)
    return not need.is_guaranteed


def _group(name: str, needs: list[VulkanNeed], names: list[str], shows_all: bool) -> Iterator[str]:
    if not needs:
        yield f"  {name}, which the others depend on"
        return
    needs = sorted(needs, key=lambda each: -_size(each))
    chosen = needs[0].chosen
    assert chosen
    home = f" in {chosen.structure}" if chosen.kind == "feature" else ""
    # An alternative is of use only if it meets every one of these needs.
    others = [
        option
        for option in needs[0].options
        if option != chosen and all(option.name in [o.name for o in n.options] for n in needs)
    ]
    yield f"  {chosen}{home}" + "".join(f", or {each}" for each in others)
    yield from _causes(needs, names, shows_all)


def _size(need: VulkanNeed) -> int:
    return abs(need.chosen.value) if need.chosen and isinstance(need.chosen.value, int) else 0


def _causes(needs: list[VulkanNeed], names: list[str], shows_all: bool) -> Iterator[str]:
    firsts: dict[object, VulkanNeed] = {}
    for each in needs:
        firsts.setdefault(each.shader if len(names) > 1 else each.subject, each)
    shown = list(firsts.values())[: None if shows_all else _MOST_SHADERS]
    for each in shown:
        shader = f"{printable(names[each.shader])}: " * (len(names) > 1)
        yield f"    {shader}{_plain(each.subject)}{f' ({each.place})' * bool(each.place)}"
    if len(firsts) > len(shown):
        yield f"    and {len(firsts) - len(shown)} more, which --all shows"


def _plain(subject: str) -> str:
    """A subject is worded to stand before "needs"."""
    return printable(subject.removesuffix(",").removesuffix("; that"))


def _as_json(
    needs: VulkanNeeds, shaders: dict[str, list[Found]], target_env: str | None
) -> dict[str, Any]:
    paths = list(shaders)

    def lists(each: VulkanNeeds) -> dict[str, Any]:
        keys = ("extensions", "features", "properties", "limits")
        return {"version": "{}.{}".format(*each.version), **{k: getattr(each, k) for k in keys}}

    def entry(need: VulkanNeed) -> dict[str, Any]:
        return {
            "path": paths[need.shader],
            "subject": _plain(need.subject),
            "options": list(map(asdict, need.options)),
            "chosen": need.chosen and asdict(need.chosen),
            "is_guaranteed": need.is_guaranteed,
            "vuid": need.vuid,
            "index": need.index,
            "instruction": need.instruction and str(need.instruction),
            "source": need.source and asdict(need.source),
        }

    return {
        **lists(needs),
        "shaders": [
            {"path": path, **lists(summary([found], target_env))} for path, found in shaders.items()
        ],
        "needs": list(map(entry, needs.needs)),
    }
