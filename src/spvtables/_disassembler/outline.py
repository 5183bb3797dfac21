"""The disassembler's first pass: where instructions start, and where ids are defined."""

from __future__ import annotations

from spvtables._binary import framing
from spvtables._binary.context import Source, lead_of
from spvtables._binary.walker import is_malformed

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterator, Sequence


class Outline:
    """`marked` lists the starts of the opcodes asked for; `redefinitions` of repeated results.

    `definitions` gives the start of an id's first definition. It is a list, with 0 for none,
    where all ids are below a bound that the module's length justifies.
    """

    def __init__(self, words: Sequence[int], marked_opcodes: Container[int]) -> None:
        self.words = words
        self.literals: dict[int, str] = {}
        self.redefinitions: list[int] = []
        self.definitions: list[int] | dict[int, int] = {}
        results = None
        if words[3] <= len(words):
            self.definitions = [0] * words[3]
            results = self._survey(marked_opcodes)
        if results is None:
            self.definitions = {}
            results = self._survey(marked_opcodes)
        if results is None or self.end > len(words):
            raise framing.overrun(words, max(self.starts()))
        framing.check_padding(words, self.end)
        self.padding = len(words) - self.end
        unused = self.definitions.count(0) if isinstance(self.definitions, list) else 0
        if len(self.definitions) - unused < results:
            self._keep_first_definitions()
        self.context = Source(words, self.definition_of).context

    def _survey(self, marked_opcodes: Container[int]) -> int | None:
        """The number of results; None if one lies outside the list, or past the end."""
        words, definitions = self.words, self.definitions
        marked: list[int] = []
        kinds: dict[int, tuple[int, int, bool]] = {}
        self.marked, self.heads = marked, kinds.keys()
        at, end, results = framing.HEADER_WORDS, len(words), 0
        try:
            while at < end:
                head = words[at]
                if head not in kinds:
                    if not framing.can_start_instruction(head):
                        break
                    kinds[head] = (head >> 16, lead_of(head), head & 0xFFFF in marked_opcodes)
                count, lead, is_marked = kinds[head]
                if lead:
                    definitions[words[at + lead]] = at
                    results += 1
                if is_marked:
                    marked.append(at)
                at += count
        except IndexError:
            self.end = end
            return None
        self.end = at
        return results

    def definition_of(self, id: int) -> int:
        try:
            return self.definitions[id]
        except LookupError:
            return 0

    def starts(self) -> Iterator[int]:
        at = framing.HEADER_WORDS
        while at < min(self.end, len(self.words)):
            yield at
            at += self.words[at] >> 16

    def words_at(self, at: int) -> list[int]:
        return [*self.words[at : at + (self.words[at] >> 16)]]

    def is_well_formed(self, at: int) -> bool:
        """Unknown content counts as well formed."""
        return not is_malformed(self.words_at(at), self.context(at))

    def _keep_first_definitions(self) -> None:
        first: dict[int, int] = {}
        self.definitions = first
        for at in self.starts():
            lead = lead_of(self.words[at])
            if lead and first.setdefault(self.words[at + lead], at) != at:
                self.redefinitions.append(at)
