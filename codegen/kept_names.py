"""Keeps the names of the views' fields when Khronos rewords an operand."""

import re
import tomllib
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path

from codegen.errors import CodegenError
from codegen.fields import FIELD_NAMES_FILE, Field, Overrides, read_overrides


def successors(old: list[Field], new: list[Field]) -> dict[str, str | None]:
    """The new name of each old field, or None where its operand is gone."""
    old_names, new_names = ([field.name for field in each] for each in (old, new))
    if [field.shape for field in old] == [field.shape for field in new]:
        return dict(zip(old_names, new_names, strict=True))
    found = {name: name if name in new_names else None for name in old_names}
    # The list itself changed. Between the names that stayed, pair off the fields of like shape.
    matcher = SequenceMatcher(None, old_names, new_names, autojunk=False)
    for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        lost = [each for each in old[old_start:old_end] if each.name not in new_names]
        gained = [each for each in new[new_start:new_end] if each.name not in old_names]
        found.update(_paired(tuple(lost), tuple(gained))[1])
    return found


@cache
def _paired(old: tuple[Field, ...], new: tuple[Field, ...]) -> tuple[float, dict[str, str]]:
    """As many pairs as can be, in order; of several ways, the one with the likest names."""
    if not (old and new):
        return 0, {}
    ways = [_paired(old[1:], new), _paired(old, new[1:])]
    if old[0].shape == new[0].shape:
        score, pairs = _paired(old[1:], new[1:])
        likeness = SequenceMatcher(None, old[0].name, new[0].name).ratio()
        ways.insert(0, (score + 1 + likeness, {old[0].name: new[0].name, **pairs}))
    return max(ways, key=lambda way: way[0])


def write_overrides(folder: Path, kept: Overrides) -> None:
    """Replaces the lines of the instructions in `kept`, and leaves the rest of the file as it is."""
    path = folder / FIELD_NAMES_FILE
    wanted = {key: names for key, names in (read_overrides(folder) | kept).items() if names}
    text = path.read_text(encoding="utf-8-sig").rstrip("\n") + "\n" if path.exists() else ""
    lines = ""
    for key, names in kept.items():
        spelt = f'"{key}"' if "." in key else key
        text = re.sub(rf"(?m)^{re.escape(spelt)}\.\w+ *=.*\n", "", text)
        lines += "".join(f'{spelt}.{by_rule} = "{name}"\n' for by_rule, name in names.items())
    try:
        is_right = tomllib.loads(text + lines) == wanted
    except tomllib.TOMLDecodeError:
        is_right = False
    if not is_right:
        raise CodegenError(
            f"grammar/{FIELD_NAMES_FILE} is laid out so that the upgrade cannot add to it. "
            'Write each of its lines as instruction.field = "name", with no [headings]'
        )
    path.write_text(text + lines, encoding="utf-8", newline="\n")
