"""The names that `choose_names` would give, kept up to date at a small cost for each edit.

An id *claims* a name through the first instruction that suggests one. Of the rivals for `x`, the
first gets it, and the others `x_0`, `x_1` and so on. A name therefore follows from a rank, and is
worked out when it is asked for. Only where `x_1` is itself claimed are the rivals' turns replayed.
"""

from __future__ import annotations

from bisect import bisect_left, insort
from collections import defaultdict
from functools import partial

from spvtables._binary.container.index import by_result
from spvtables._binary.operands.context import anchor_of, find_context
from spvtables._binary.operands.walker import names_nothing
from spvtables._disassembler import names
from spvtables._generated import opcodes
from spvtables._generated.choices import BUILT_IN
from spvtables._generated.roles import BUILT_IN_NAMES

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from spvtables._binary.instruction import Instruction
    from spvtables._binary.module import Module
    from spvtables._binary.operands.context import Context


def by_named_id(instruction: Instruction) -> Sequence[int]:
    """The target of an OpName, or of a decoration with a built-in that has a friendly name."""
    if instruction._number == opcodes.OpName:
        return instruction.words[1:2]
    if instruction._number == opcodes.OpDecorate and len(words := instruction.words) == 4:
        return words[1:2] if words[2] == BUILT_IN and words[3] in BUILT_IN_NAMES else ()
    return ()


class Claims:
    def __init__(self, module: Module) -> None:
        self._items = module._items
        self._definitions = module._index(by_result)
        self._annotations = module._index(by_named_id)
        # id -> (the name that it claims, the instruction that suggests it)
        self._claims: dict[int, tuple[str, Instruction]] = {}
        # name -> the ids that claim it, in the module's order
        self._rivals: dict[str, list[int]] = {}
        # "x" -> the claimed names such as "x_1"
        self._suffixed: defaultdict[str, set[str]] = defaultdict(set)
        self._replayed: dict[str, dict[int, str]] = {}
        # The name of a type or a constant quotes those of other ids, and must change with them.
        self._quoters: defaultdict[int, set[int]] = defaultdict(set)
        self._quoted_as: dict[int, str] = {}
        self._quoted_rivals: defaultdict[str, set[int]] = defaultdict(set)
        self._maybe_renamed: set[int] = set()
        naming = (each for each in module if each._number in names.NAMING_OPCODES)
        self.revise({id for each in naming for id in by_result(each) or by_named_id(each)})

    def get(self, id: int) -> str | None:
        if id not in self._claims:
            return None
        name = self._claims[id][0]
        rivals, root = self._rivals[name], self._root_of(name)
        if root != name or (len(rivals) > 1 and self._suffixed.get(name)):
            return self._replay(root)[id]
        if rivals[0] == id:
            return name
        return f"{name}_{bisect_left(rivals, self._turn_of(id), key=self._turn_of) - 1}"

    def revise(self, edited: set[int]) -> None:
        """Takes in that the definitions or the annotations of these ids have changed."""
        due = edited | self._quoters_of(edited)
        while due:
            for id in due & self._claims.keys():
                self._withdraw(id)
            sources = {id: source for id in due if (source := self._source_of(id))}
            for id in sorted(sources, key=lambda id: self._position(sources[id])):
                self._claim(id, sources[id])
            quoted = (due | self._maybe_renamed) & self._quoted_as.keys()
            renamed = {id for id in quoted if self._quoted_as[id] != self._text_of(id)}
            self._quoted_as.update({id: self._text_of(id) for id in renamed})
            self._maybe_renamed = set()
            # A name such as "7" makes a rival of the id 7, which otherwise needs no claim.
            claimed = (self._claims[id][0] for id in due if id in self._claims)
            numbers = {int(name) for name in claimed if name.isdigit()}
            due = self._quoters_of(renamed) | (numbers - due - self._claims.keys())

    def _quoters_of(self, ids: Iterable[int]) -> set[int]:
        return {quoter for id in ids for quoter in self._quoters.get(id, ())}

    def _text_of(self, id: int) -> str:
        return self.get(id) or str(id)

    def _position(self, instruction: Instruction) -> int:
        return self._items.position(self._items.place_of(instruction))

    def _turn_of(self, id: int) -> int:
        return self._position(self._claims[id][1])

    def _source_of(self, id: int) -> Instruction | None:
        """The first annotation that names the id, unless its definition comes before that."""
        annotations = (each for each in self._annotations.get(id) if not each.problem)
        annotation, definition = next(annotations, None), self._definitions.first(id)
        source = min(filter(None, (annotation, definition)), key=self._position, default=None)
        if annotation and source and source is not annotation:
            return annotation if names.yields_to_annotations(source.words) else source
        return source

    def _claim(self, id: int, source: Instruction) -> None:
        words, turn = source.words, self._position(source)
        context = self._context(id, words, turn)
        if names_nothing(words, context):
            return
        name = names.suggestion(words, context, partial(self._quote, id, turn))
        if name is None:
            return
        name = names.within_limit(name, id)
        self._claims[id] = name, source
        rivals = self._rivals.setdefault(name, [])
        if rivals and self._turn_of(rivals[-1]) > turn:
            insort(rivals, id, key=self._turn_of)
        else:
            rivals.append(id)
        if stem := _stem_of(name):
            self._suffixed[stem].add(name)
        if id in self._quoted_as:
            self._quoted_rivals[name].add(id)
        self._disturb(name)

    def _withdraw(self, id: int) -> None:
        name, _ = self._claims.pop(id)
        self._disturb(name)
        self._quoted_rivals[name].discard(id)
        self._rivals[name].remove(id)
        if not self._rivals[name]:
            del self._rivals[name], self._quoted_rivals[name]
            self._suffixed[_stem_of(name)].discard(name)

    def _context(self, id: int, words: Sequence[int], turn: int) -> Context:
        """As the module has it now. An instruction's own is that of the time when it was made."""

        def earlier_definition(other: int) -> Sequence[int] | None:
            self._quoters[other].add(id)
            found = self._definitions.first(other)
            return found.words if found and self._position(found) < turn else None

        anchor = anchor_of(words)
        return find_context(words[0] & 0xFFFF, anchor, earlier_definition) if anchor else None

    def _quote(self, quoter: int, turn: int, id: int) -> str:
        self._quoters[id].add(quoter)
        text = self._text_of(id)
        self._quoted_as.setdefault(id, text)
        if id not in self._claims:
            return text
        self._quoted_rivals[self._claims[id][0]].add(id)
        return text if self._turn_of(id) < turn else str(id)

    def _disturb(self, name: str) -> None:
        """A claim to `name` has just come or is about to go, which may rename its rivals."""
        root = self._root_of(name)
        if len(self._rivals[root]) > 1:
            for each in self._family(root):
                self._replayed.pop(each, None)
                self._maybe_renamed.update(self._quoted_rivals.get(each, ()))

    def _root_of(self, name: str) -> str:
        """The shortest contested name whose losers could end up with `name`; else `name`."""
        root = name
        while (name := _stem_of(name)) in self._rivals:
            if len(self._rivals[name]) > 1:
                root = name
        return root

    def _family(self, root: str) -> list[str]:
        family = [root]
        for name in family:
            family += self._suffixed.get(name, ())
        return family

    def _replay(self, root: str) -> dict[int, str]:
        if root not in self._replayed:
            ids = [id for name in self._family(root) for id in self._rivals[name]]
            suffixes: dict[str, int] = {}
            self._replayed[root] = {
                id: names.take_free(self._claims[id][0], suffixes)
                for id in sorted(ids, key=self._turn_of)
            }
        return self._replayed[root]


def _stem_of(name: str) -> str:
    """The name without its numeric suffix; empty if it has none."""
    stem, _, suffix = name.rpartition("_")
    return stem if suffix.isdigit() else ""
