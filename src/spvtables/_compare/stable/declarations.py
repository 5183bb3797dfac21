"""Stable names for types, constants, global variables and functions."""

from functools import cache

from spvtables._binary.tables.known import OP
from spvtables._binary.tables.spellings import name_of
from spvtables._binary.words.strings import read_string
from spvtables._compare.side import Side
from spvtables._compare.stable.register import Register, digest, tagged
from spvtables._compare.stable.stems import fit, literals_of, operation_name, stated_name
from spvtables._disassembler.names import suggestion
from spvtables._generated.roles import DEBUG, VARIABLES

_LONGEST_EXCERPT = 24


def name_declarations(side: Side, register: Register) -> None:
    _Declarations(side).name(register)


class _Declarations:
    def __init__(self, side: Side) -> None:
        self._side = side
        self._stems: dict[int, str] = {}
        self._contents: dict[int, int] = {}
        self._decorations = cache(self._digest_decorations)

    def name(self, register: Register) -> None:
        side = self._side
        for id in [*side.declared, *side.functions]:
            self._stems[id] = stated_name(side, id) or self._stem(id)
            self._contents[id] = digest(self._definition(id), self._decorations(id))
        details = (self._definition, self._decorations, self._outline)
        register.give(self._stems, details, tag_all=False)

    def _stem(self, id: int) -> str:
        """The disassembler's name, where that holds no id's number."""
        side = self._side
        if id not in side.position:
            return "undefined"
        words, opcode = side.words[side.position[id]], side.opcode_of(id)
        if side.snapshot.anatomy(words).problem:
            return operation_name(side, words)
        if opcode in (OP.String, OP.ExtInstImport):
            return fit("_" + read_string(words[2:]).partition("\n")[0][:_LONGEST_EXCERPT])
        if opcode in VARIABLES and self._decorations(id):
            # A block that gains a member is still the same variable.
            return tagged(name_of("StorageClass", words[3]).lower(), digest(self._decorations(id)))
        if opcode != OP.TypeStruct:
            suggested = suggestion(words, side.snapshot.context(words), self._stem_of)
            if suggested and not suggested.isdigit():
                return fit(suggested)
        operands = map(self._stem_of, side.operands_of(id))
        content = digest(literals_of(side, side.position[id]), *operands)
        return tagged(operation_name(side, words).removeprefix("type"), content)

    def _stem_of(self, id: int) -> str:
        return self._stems.get(id, "forward")

    def _definition(self, id: int) -> object:
        side = self._side
        if id not in side.position:
            return ()
        operands = side.operands_of(id)
        described = [(self._stem_of(each), self._contents.get(each)) for each in operands]
        return literals_of(side, side.position[id]), described

    def _digest_decorations(self, id: int) -> list[tuple[int, ...]]:
        side = self._side
        notes = (
            note for note in side.notes.get(id, ()) if side.words[note][0] & 0xFFFF not in DEBUG
        )
        # Without its length, since an entry point's list of variables may grow.
        return sorted(literals_of(side, note)[1:] for note in notes)

    def _outline(self, id: int) -> object:
        """Which instructions a function holds, less their number and order, which change more."""
        body = self._side.functions.get(id)
        return sorted({self._side.words[at][0] & 0xFFFF for at in body.indices}) if body else ()
