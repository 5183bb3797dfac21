"""Reads a hand-kept TOML or JSON file against a shape, so that a mistake names its file and key."""

import tomllib
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from codegen.errors import CodegenError

# A type; a tuple of types, for any one of them; `[shape]` for a list; or one of the classes below.
Shape = Any

_TYPE_NAMES = {
    str: "text",
    int: "a whole number",
    float: "a fraction",
    bool: "true or false",
    list: "a list",
    dict: "a table",
    type(None): "null",
}


@dataclass(frozen=True)
class AnyKeys:
    """A table whose keys are free."""

    values: Shape


@dataclass(frozen=True)
class Keys:
    """A table whose keys are known. `advice` ends the message for any other key."""

    required: dict[str, Shape] = field(default_factory=dict)
    optional: dict[str, Shape] = field(default_factory=dict)
    advice: str = ""


def read_toml(path: Path, shape: Shape) -> dict[str, Any]:
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise CodegenError(f"grammar/{path.name} is not valid TOML: {error}") from error
    check_shape(document, shape, f"grammar/{path.name}")
    return document


def check_shape(value: object, shape: Shape, file: str, key: str = "") -> None:
    """`key` is the path to `value`, such as `instructions[2].opcode`."""
    where = f"{file}: {key or 'the whole file'}"
    wanted = _types_of(shape)
    if type(value) not in wanted:
        names = " or ".join(_TYPE_NAMES[each] for each in wanted)
        hint = "; a key with dots needs quotes" if _is_dotted_key(value, file) else ""
        found = _TYPE_NAMES.get(type(value), "a date")
        raise CodegenError(f"{where} must be {names}, not {found}{hint}")
    if isinstance(value, list):
        for index, item in enumerate(value):
            check_shape(item, shape[0], file, f"{key}[{index}]")
    elif isinstance(value, dict):
        if isinstance(shape, Keys):
            _check_keys(value, shape, f"{file}: {key}" if key else file)
        for name, item in value.items():
            inner = shape.values if isinstance(shape, AnyKeys) else _shape_at(shape, name)
            label = name if name.isidentifier() else repr(name)
            check_shape(item, inner, file, f"{key}.{label}" if key else label)


def _types_of(shape: Shape) -> tuple[type, ...]:
    if isinstance(shape, (AnyKeys, Keys)):
        return (dict,)
    if isinstance(shape, list):
        return (list,)
    return shape if isinstance(shape, tuple) else (shape,)


def _is_dotted_key(value: object, file: str) -> bool:
    return isinstance(value, dict) and bool(value) and file.endswith(".toml")


def _shape_at(shape: Keys, name: str) -> Shape:
    return shape.required[name] if name in shape.required else shape.optional[name]


def _check_keys(table: dict[str, object], shape: Keys, where: str) -> None:
    known = list(shape.required | shape.optional)
    for name, value in table.items():
        if name not in known:
            what = "table" if isinstance(value, dict) else "key"
            nearest = get_close_matches(name, known, n=1)
            hint = f"did you mean {nearest[0]!r}?" if nearest else f"expected {', '.join(known)}."
            raise CodegenError(f"{where}: unknown {what} {name!r}; {hint} {shape.advice}".rstrip())
    for name in shape.required:
        if name not in table:
            raise CodegenError(f"{where}: the key {name!r} is missing")
