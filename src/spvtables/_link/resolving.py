"""Finds the definition that each import stands for."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from spvtables._analysis.ids.linkage import LINKAGE, Symbol
from spvtables._core.errors import printable, suggestion
from spvtables._ir.nodes import Node
from spvtables._link.merging import Merger
from spvtables._link.parts import Part, listed

_LONGEST_NAME = 200
# Looking for a similar name reads every export.
_MOST_HINTS = 3


class _Claim(NamedTuple):
    part: Part
    node: Node
    symbol: Symbol

    @property
    def title(self) -> str:
        return f"'{printable(self.symbol.name, _LONGEST_NAME)}'"


class Resolution:
    """`replacements` gives, for an import or a repeated weak definition, what takes its place.

    Imports of one name that nothing defines become one. `exports` holds the definitions that stay,
    and `repeated` a message for each name that several of them have.
    """

    def __init__(self, parts: Sequence[Part], merger: Merger) -> None:
        self._parts, self._merger = parts, merger
        self.replacements: dict[Node, Node] = {}
        self.exports: list[Node] = []
        self.repeated: list[str] = []
        self._exported: list[str] = []
        self._missing: list[_Claim] = []
        # A fault counts only if its node is needed.
        self._faults: dict[Node, str] = {}
        by_name: dict[str, list[_Claim]] = {}
        for part in parts:
            for node, symbol in part.symbols.items():
                by_name.setdefault(symbol.name, []).append(_Claim(part, node, symbol))
        for claims in by_name.values():
            self._resolve(claims)

    def faults(self, needed: Container[Node], *, may_be_missing: bool) -> list[str]:
        found = [message for node, message in self._faults.items() if node in needed]
        missing = [each for each in self._missing if each.node in needed and not may_be_missing]
        return found + [self._lack(each, at < _MOST_HINTS) for at, each in enumerate(missing)]

    def _resolve(self, claims: list[_Claim]) -> None:
        imports = [each for each in claims if each.symbol.is_import]
        strong = [each for each in claims if each.symbol.linkage == LINKAGE.Export]
        weak = [c for c in claims if c.symbol.linkage not in (LINKAGE.Export, LINKAGE.Import)]
        chosen = (strong or weak or imports)[0]
        if chosen.symbol.is_import:
            self._missing += [each for each in imports if not each.symbol.is_built_in]
        else:
            self.exports += [each.node for each in strong or [chosen]]
            self._exported.append(chosen.symbol.name)
        if len(strong) > 1:
            self._note_repeated(strong, imports)
            return
        for claim in (*weak, *imports):
            if claim is chosen:
                continue
            if self._merger.alike(chosen.node, claim.node):
                self.replacements[claim.node] = chosen.node
            elif not claim.symbol.is_built_in:
                self._faults[claim.node] = _mismatch(claim, chosen)

    def _note_repeated(self, strong: list[_Claim], imports: list[_Claim]) -> None:
        owners = listed([each.part.name for each in strong])
        twice = f"{strong[0].title} is defined more than once, by {owners}"
        self.repeated.append(twice)
        self._faults.update({c.node: f"{twice}, and {c.part.name} imports it" for c in imports})

    def _lack(self, claim: _Claim, with_hint: bool) -> str:
        others = [part.name for part in self._parts if part is not claim.part]
        fault = (
            f"which is not exported by {listed(others, 'or')}"
            if others
            else "but there is no other module"
        )
        hint = suggestion(claim.symbol.name, self._exported) if with_hint else ""
        return f"{claim.part.name} imports {claim.title}, {fault}{printable(hint)}"


def _mismatch(claim: _Claim, chosen: _Claim) -> str:
    wanted, offered = (each.part.type_text(each.node) for each in (claim, chosen))
    verbs = ["imports" if each.symbol.is_import else "exports" for each in (claim, chosen)]
    if offered == wanted:
        offered += " with other members, decorations or lengths inside"
    return (
        f"{claim.part.name} {verbs[0]} {claim.title} as {wanted}, "
        f"but {chosen.part.name} {verbs[1]} it as {offered}"
    )
