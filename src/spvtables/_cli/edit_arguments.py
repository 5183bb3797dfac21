"""Reads the values of the flags of `spvtables edit`."""

import re
from argparse import ArgumentTypeError
from collections.abc import Callable
from typing import Any

import spvtables as spv
from spvtables._assembler.targets import TARGET_ENVIRONMENTS
from spvtables._binary.operands.typed_operands import enum_of
from spvtables._core.errors import EditError, brief, printable, suggestion
from spvtables._disassembler.module_names import friendly_name
from spvtables._generated.enumerants import ENUMERANTS
from spvtables._reflect.choosing import chosen_entries

Reader = Callable[[str], Any]

_TRUTHS = {"true": True, "false": False}
_REGISTERS = ("b", "t", "s", "u")


def pair(left: Reader, right: Reader) -> Reader:
    def read(text: str) -> tuple[Any, Any]:
        first, equals, second = text.partition("=")
        if not equals:
            raise ArgumentTypeError(f"expected an = in {brief(text)}")
        return left(first.strip()), right(second.strip())

    return read


def text(given: str) -> str:
    return given.strip()


def integer(text: str) -> int:
    try:
        return int(text, 16 if "x" in text.lower() else 10)
    except ValueError:
        raise ArgumentTypeError(f"expected a whole number, not {brief(text)}") from None


def unsigned(text: str) -> int:
    if (number := integer(text)) >> 32:
        raise ArgumentTypeError(f"expected an unsigned 32-bit number, not {brief(text)}")
    return number


def slot(text: str) -> tuple[int, int]:
    set, colon, binding = text.partition(":")
    if not colon:
        raise ArgumentTypeError(f"expected SET:BINDING, not {brief(text)}")
    return unsigned(set), unsigned(binding)


def kind(text: str) -> tuple[object, int | None]:
    name, colon, set = (each.strip() for each in text.partition(":"))
    types = {each.name.lower(): each for each in spv.DescriptorType}
    key = name.lower().replace("-", "_")
    if key not in types and key not in _REGISTERS:
        raise ArgumentTypeError(
            f"expected b, t, s, u or a kind such as sampled_image, not {brief(name)}"
            + suggestion(key, types)
        )
    return types.get(key, key), unsigned(set) if colon else None


def value(text: str) -> float:
    if text.lower() in _TRUTHS:
        return _TRUTHS[text.lower()]
    for read in (integer, float):
        try:
            return read(text)
        except (ValueError, ArgumentTypeError):
            continue
    raise ArgumentTypeError(f"expected a number, true or false, not {brief(text)}")


def values(text: str) -> float | list[int]:
    """Constant data has several, as in [1,2]."""
    is_list = text[:1] + text[-1:] == "[]"
    return [integer(each) for each in text[1:-1].split(",")] if is_list else value(text)


def id_or_name(text: str) -> int | str:
    return unsigned(text) if re.fullmatch("-?[0-9]+|0[xX][0-9a-fA-F]+", text) else text


def version(text: str) -> tuple[int, int]:
    """As in 1.3, or the name of an environment, which stands for its newest."""
    if found := TARGET_ENVIRONMENTS.get(f"spv{text}") or TARGET_ENVIRONMENTS.get(text):
        return found
    newest = "{}.{}".format(*max(TARGET_ENVIRONMENTS.values()))
    raise ArgumentTypeError(
        f"expected 1.0 to {newest}, or an API such as vulkan1.1, not {brief(text)}"
    )


def spec_values_in(
    module: spv.Module, given: list[tuple[int | str, Any]], *, ignore_missing: bool
) -> dict[int, Any]:
    """By `SpecId`. A key may also be a constant's name."""
    spec_ids: dict[object, list[int]] = {}
    for each in spv.reflect(module).spec_constants if given else ():
        for key in (each.spec_id, each.name):
            spec_ids.setdefault(key, []).append(each.spec_id)
    found: dict[int, Any] = {}
    for key, value in given:
        if key not in spec_ids and not ignore_missing:
            names = [each for each in spec_ids if isinstance(each, str)]
            hint = printable(suggestion(key, names)) if isinstance(key, str) else ""
            what = "name" if isinstance(key, str) else "SpecId"
            raise EditError(f"no specialisation constant has the {what} {brief(key)}{hint}")
        for spec_id in spec_ids.get(key, ()):
            if found.setdefault(spec_id, value) is not value and found[spec_id] != value:
                raise EditError(f"the constant with the SpecId {spec_id} is given two values")
    return found


def entry_points_in(module: spv.Module, given: list[str], *, ignore_missing: bool) -> list[Any]:
    """Each is a name, a stage, or NAME:STAGE."""
    entries, found = spv.reflect(module).entry_points, []
    for text in given:
        name, _, stage = text.rpartition(":")
        is_pair = name and all(each.name != text for each in entries)
        try:
            chosen = chosen_entries(module, stage if is_pair else text)
            wanted = {
                (each.name, each.stage) for each in chosen if not is_pair or each.name == name
            }
            if not wanted:
                raise spv.UnknownNameError(f"there is no entry point {brief(text)}")
        except spv.UnknownNameError:
            if not ignore_missing:
                raise
            continue
        found += [each for each in entries if (each.name, each.model) in wanted]
    return found


def decoration(text: str) -> tuple[spv.Decoration, list[str]]:
    name, *parameters = (each.strip() for each in text.split(","))
    if name not in spv.Decoration.__members__:
        hint = suggestion(name, spv.Decoration.__members__)
        raise ArgumentTypeError(f"there is no decoration {brief(name)}{hint}")
    return spv.Decoration[name], parameters


def id_in(module: spv.Module, text: str) -> spv.Id:
    """The id that `dis` prints as `text`, with or without its %."""
    name = text.removeprefix("%")
    if re.fullmatch("[0-9]{1,10}", name) and module.definition(int(name)):
        return spv.Id(int(name))
    ids = {friendly_name(module, each.result): each.result for each in module if each.result_id}
    if name not in ids:
        raise EditError(f"the module has no id {brief(text)}{suggestion(name, ids)}")
    return ids[name]


def subject_in(module: spv.Module, text: str) -> tuple[spv.Id, int | None]:
    """An id, or ID.NUMBER for a member."""
    found = re.fullmatch(r"(.+)\.([0-9]{1,10})", text)
    return (id_in(module, found[1]), int(found[2])) if found else (id_in(module, text), None)


def parameters_in(module: spv.Module, decoration: int, texts: list[str]) -> list[object]:
    slots = ENUMERANTS["Decoration"].get(decoration, ("", ()))[1]
    found: list[object] = []
    for number, text in enumerate(texts):
        expected = slots[min(number, len(slots) - 1)] if slots else None
        try:
            if expected is None or expected.role == "string":
                found.append(text)
            elif expected.role == "id":
                found.append(id_in(module, text))
            elif expected.role in ("enum", "mask"):
                found.append(_enumerant(expected.kind, text))
            else:
                found.append(value(text))
        except ArgumentTypeError as error:
            raise EditError(str(error)) from None
    return found


def instructions_in(module: spv.Module, text: str) -> list[spv.Instruction]:
    """Assembly whose ids are those of the module. A result with a new name gets a new id."""
    names = {friendly_name(module, each.result): each.result for each in module if each.result_id}

    def numbered(found: re.Match[str]) -> str:
        name = found[1]
        if name is None or (name.isdecimal() and name not in names):
            return found[0]
        if name not in names:
            if not re.search(rf"%{name}\s*=", text):
                raise EditError(f"the module has no id {brief(name)}{suggestion(name, names)}")
            names[name] = module.new_id()
        return f"%{names[name]}"

    # A literal is read by its type, and an extended instruction by its set.
    context = module.find(spv.Op.TypeInt, spv.Op.TypeFloat, spv.Op.ExtInstImport)
    source = re.sub(r'"(?:\\.|[^"\\])*"|%(\w+)', numbered, text, flags=re.ASCII)
    try:
        data = spv.assemble("\n".join([*map(str, context), source]), preserve_numeric_ids=True)
    except spv.AssemblyError as error:
        raise EditError(f"cannot add {brief(text)}: {error.message}") from None
    return spv.decode(data)[len(context) :]


def _enumerant(kind: str, text: str) -> int:
    members, number = enum_of(kind).__members__, 0
    for name in (each.strip() for each in text.split("|")):
        member = members.get(name, members.get(f"{name}_"))
        if member is None:
            raise ArgumentTypeError(f"there is no {kind} {brief(name)}{suggestion(name, members)}")
        number |= member
    return enum_of(kind)(number)
