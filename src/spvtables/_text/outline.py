"""The disassembler's first pass: where instructions start, and where ids are defined."""

from __future__ import annotations

from spvtables._binary import framing
from spvtables._binary.context import Source, lead_of
from spvtables._binary.walker import OVERLOOKED, walk

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterator, Sequence


class Outline:
    """`marked` lists the starts of the opcodes asked for; `redefinitions` of repeated results."""

    def __init__(self, words: Sequence[int], marked_opcodes: Container[int]) -> None:
        marked: list[int] = []
        definitions: dict[int, int] = {}
        kinds: dict[int, tuple[int, int, bool]] = {}
        results = count = 0
        at, end = framing.HEADER_WORDS, len(words)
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
            at += count
        if at > end:
            raise framing.overrun(words, at - count)
        framing.check_padding(words, at)

        self.words = words
        self.heads = kinds.keys()
        self.end = at
        self.marked = marked
        self.definitions = definitions
        self.literals: dict[int, str] = {}
        self.padding = end - at
        self.redefinitions: list[int] = []
        if len(definitions) < results:
            self._keep_first_definitions()
        self.context = Source(words, definitions).context

    def starts(self) -> Iterator[int]:
        at = framing.HEADER_WORDS
        while at < self.end:
            yield at
            at += self.words[at] >> 16

    def words_at(self, at: int) -> list[int]:
        return [*self.words[at : at + (self.words[at] >> 16)]]

    def is_well_formed(self, at: int) -> bool:
        """Unknown content counts as well formed."""
        problem = walk(self.words_at(at), self.context(at))[1]
        return problem is None or problem == OVERLOOKED or problem.startswith("unknown")

    def _keep_first_definitions(self) -> None:
        self.definitions.clear()
        for at in self.starts():
            lead = lead_of(self.words[at])
            if lead and self.definitions.setdefault(self.words[at + lead], at) != at:
                self.redefinitions.append(at)
