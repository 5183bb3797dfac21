"""The readable part of a stable name."""

import re

from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import DECORATION, OP
from spvtables._binary.tables.spellings import name_of
from spvtables._binary.words.strings import read_string
from spvtables._compare.side import Side
from spvtables._core.limits import MAX_FRIENDLY_NAME
from spvtables._generated.roles import BUILT_IN_NAMES

_UNFIT_FOR_AN_ID = re.compile(r"[^A-Za-z0-9_]")


def fit(text: str) -> str:
    """`text` as the name of an id. It is no number, which the assembler could be told to keep."""
    name = _UNFIT_FOR_AN_ID.sub("_", text[:MAX_FRIENDLY_NAME])
    return f"_{name}" if name.isdigit() else name


def stated_name(side: Side, id: int) -> str:
    """What the module calls an id: by OpName, or as a built-in, an export or an entry point."""
    if id not in side.notes:
        return ""
    annotations = side.snapshot.annotations
    entries = (side.words[note] for note in side.notes[id])
    return fit(
        annotations.names(id).get(None)
        or BUILT_IN_NAMES.get(annotations.value(id, DECORATION.BuiltIn))  # type: ignore[arg-type]
        or read_string(annotations.firsts(id).get((None, DECORATION.LinkageAttributes), ()))
        or min((read_string(w[3:]) for w in entries if w[0] & 0xFFFF == OP.EntryPoint), default="")
    )


def operation_name(side: Side, words: Words) -> str:
    """Such as "fadd", or "sqrt" for an extended instruction."""
    ext_set = side.snapshot.anatomy(words).ext_set
    row = ext_set.rows.get(words[4]) if ext_set and len(words) > 4 else None
    return fit((row[0] if row else name_of("Op", words[0] & 0xFFFF).removeprefix("Op")).lower())


def literals_of(side: Side, index: int) -> Words:
    """The words of an instruction that are no ids."""
    words = side.words[index]
    anatomy = side.snapshot.anatomy(words)
    ids = {anatomy.result, *anatomy.ids} - {0}
    stop = min(anatomy.understood + 1, len(words))
    return tuple(words[place] for place in range(stop) if place not in ids)
