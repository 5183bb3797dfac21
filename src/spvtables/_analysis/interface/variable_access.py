"""What code does with global variables: whether it reads or writes them, and which members.

First the pointers and handles that come from the variables are followed forwards, through access
chains, copies and calls. Then what is done with each flows back to where it came from. Each id is
visited once however many variables reach it. Where a pointer may come from several variables, all
of them count as used.
"""

from collections import defaultdict
from collections.abc import Container, Iterable
from functools import cached_property

from spvtables._analysis.control.bodies import Bodies
from spvtables._analysis.ids.access_chains import CHAINS, walked_type
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.operands.context import lead_of
from spvtables._binary.tables.known import OP, STORAGE
from spvtables._binary.tables.sets import NON_SEMANTIC_PREFIX
from spvtables._generated.groups import READS_MEMORY, WRITES_MEMORY
from spvtables._generated.roles import EXTENDED, VARIABLES

READ, WRITE = 1, 2

# Member indices, with no step for arrays. The empty path is the whole.
Path = tuple[int, ...]
# An id, and whether it only points to where the pointer or handle of interest is kept.
_Node = tuple[int, bool]

_COPIES = OP(
    """CopyObject CopyLogical Phi Select SampledImage Image CompositeConstruct CompositeExtract
    CompositeInsert ConditionalCopyObjectINTEL"""
)
_CASTS = OP("Bitcast RawAccessChainNV PtrCastToGeneric GenericCastToPtr GenericCastToPtrExplicit")
_TEXEL_POINTERS = OP("ImageTexelPointer UntypedImageTexelPointerEXT")
_LENGTHS = OP("ArrayLength UntypedArrayLengthKHR")
_MEMORY_COPIES = OP("CopyMemory CopyMemorySized")
_QUERIES = OP("""ImageQueryFormat ImageQueryOrder ImageQuerySize ImageQuerySizeLod ImageQueryLod
    ImageQueryLevels ImageQuerySamples TensorQuerySizeARM PtrEqual PtrNotEqual PtrDiff
    UntypedPrefetchKHR""")
# Any other instruction reads. Anything may be done with a pointer that becomes a number.
_EFFECTS = {
    **dict.fromkeys(_QUERIES, 0),
    **{opcode: WRITE | READ * (opcode in READS_MEMORY) for opcode in WRITES_MEMORY},
    OP.ConvertPtrToU: READ | WRITE,
}
# Beyond these, a path is cut short, and a pointer that is no variable counts as used whole.
_LONGEST_PATH = 32
_MOST_PATHS = 256


class Access:
    """What the code of `functions` does with `variables`. `implied` adds (variable, effect) pairs."""

    def __init__(
        self,
        snapshot: Snapshot,
        variables: Iterable[int],
        functions: Container[int],
        implied: Iterable[tuple[int, int]] = (),
    ) -> None:
        self._snapshot = snapshot
        self._bodies = snapshot.derived(Bodies)
        self._roots = {id: (id, self._keeps_handle(id)) for id in variables}
        self._sources: dict[_Node, list[tuple[_Node, Path | None]]] = {
            node: [] for node in self._roots.values()
        }
        self._waiting = list(self._sources)
        self._deeds: list[tuple[_Node, int, Path]] = [
            (self._roots[id], effect, ()) for id, effect in implied if id in self._roots
        ]
        # For each call, the parameters to which each argument goes.
        self._passed: dict[int, defaultdict[int, list[int]]] = {}
        self._holders: dict[int, int] = {}
        self._ids_in: dict[int, set[int]] = {}
        mentions = self._mentions(functions) if self._roots else {}
        while self._waiting:
            node = self._waiting.pop()
            for index in dict.fromkeys(mentions.get(node[0], ())):
                if self._is_used_at(node[0], index):
                    self._follow(node, snapshot.words[index], self._bodies.function_at[index])
        self._effects = dict.fromkeys(self._sources, 0)
        self._paths: dict[_Node, set[Path]] = {node: set() for node in self._sources}
        self._flow_back()

    def effects(self, variable: int) -> int:
        """`READ`, `WRITE`, both or neither."""
        return self._effects[self._roots[variable]]

    def paths(self, variable: int) -> tuple[Path, ...]:
        """The parts that are used, in order. None of them lies inside another."""
        outermost: list[Path] = []
        for path in sorted(self._paths[self._roots[variable]]):
            if not outermost or path[: len(outermost[-1])] != outermost[-1]:
                outermost.append(path)
        return tuple(outermost)

    def _mentions(self, functions: Container[int]) -> dict[int, list[int]]:
        """Where each word occurs in the code. Telling ids from numbers first would take longer."""
        found: defaultdict[int, list[int]] = defaultdict(list)
        for body in self._bodies.all:
            if body.id in functions:
                for index, words in enumerate(
                    self._snapshot.words[body.start : body.stop], body.start
                ):
                    for word in words[1:]:
                        found[word].append(index)
        return found

    def _is_used_at(self, id: int, index: int) -> bool:
        if index not in self._ids_in:
            words = self._snapshot.words[index]
            self._ids_in[index] = {words[place] for place in self._snapshot.anatomy(words).ids}
        return id in self._ids_in[index]

    def _keeps_handle(self, variable: int) -> bool:
        """Loading an image or a sampler does not yet read it."""
        return self._snapshot.types.of_value(variable).storage_class in (
            STORAGE.UniformConstant,
            STORAGE.TileAttachmentQCOM,
        )

    def _link(self, source: _Node, target: _Node, path: Path | None = ()) -> None:
        """A `path` of None means that the target's members are not the source's."""
        if target not in self._sources:
            self._sources[target] = []
            self._waiting.append(target)
        self._sources[target].append((source, path))

    def _follow(self, node: _Node, words: Words, function: int) -> None:
        id, is_kept = node
        opcode = words[0] & 0xFFFF
        result = words[2] if lead_of(words[0]) > 1 else 0
        if opcode in CHAINS:
            self._link(node, (result, is_kept), () if is_kept else self._members_chosen(words))
        elif opcode in _COPIES or opcode in _CASTS:
            self._link(node, (result, is_kept), () if opcode in _COPIES else None)
        elif opcode == OP.FunctionCall:
            self._follow_call(node, words)
        elif opcode == OP.ReturnValue:
            # A function's id stands for what it returns.
            self._link(node, (function, is_kept))
        elif opcode == OP.Store and words[2:3] == (id,):
            self._keep(node, words[1])
        elif opcode in VARIABLES:
            self._keep(node, result)
        elif is_kept and (opcode == OP.Load or opcode in _TEXEL_POINTERS):
            self._link(node, (result, False))
        elif opcode in _MEMORY_COPIES and is_kept:
            self._keep((id, True), words[1])
        elif opcode in _MEMORY_COPIES:
            self._deeds.append((node, WRITE * (words[1] == id) | READ * (id in words[2:3]), ()))
        elif opcode in _LENGTHS:
            self._deeds.append((node, 0, words[-1:]))
        elif id in self._bodies.by_id or (is_kept and opcode == OP.Store):
            return  # The function or the holder is named, not what it stands for.
        elif (effect := self._effect(words)) is not None:
            self._deeds.append((node, effect, ()))

    def _effect(self, words: Words) -> int | None:
        if words[0] & 0xFFFF not in EXTENDED:
            return _EFFECTS.get(words[0] & 0xFFFF, READ)
        name = str(self._snapshot.context(words))
        if name.startswith(NON_SEMANTIC_PREFIX):
            return None
        # In GLSL's set only Modf and Frexp take a pointer after their first operand, and write it.
        is_glsl = name == "GLSL.std.450"
        writes = len(words) > 6 and self._snapshot.types.of_value(words[6]).is_pointer
        return WRITE if is_glsl and writes else READ

    def _follow_call(self, node: _Node, words: Words) -> None:
        if words[3:4] == node[:1]:
            self._link(node, (words[2], node[1]))
        elif (
            callee := self._bodies.by_id.get(words[3] if len(words) > 3 else 0)
        ) and callee.labels:
            if id(words) not in self._passed:
                passed = self._passed[id(words)] = defaultdict(list)
                for argument, parameter in zip(
                    words[4:], self._parameters[callee.id], strict=False
                ):
                    passed[argument].append(parameter)
            for parameter in self._passed[id(words)][node[0]]:
                self._link(node, (parameter, node[1]))
        else:
            self._deeds.append((node, READ | WRITE, ()))  # Its code is in another module.

    @cached_property
    def _parameters(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {id: [] for id in self._bodies.by_id}
        for index in self._snapshot.indices(OP.FunctionParameter):
            if function := self._bodies.function_at[index]:
                found[function] += self._snapshot.words[index][2:3]
        return found

    def _keep(self, node: _Node, pointer: int) -> None:
        """The node is stored, so whatever is loaded from the same variable may be it."""
        passed: dict[int, None] = {}
        while pointer not in self._holders and pointer not in passed:
            passed[pointer] = None
            words = self._snapshot.definitions[pointer]
            places = CHAINS.get(words[0] & 0xFFFF)
            pointer = words[places.base] if places and places.base < len(words) else pointer
        holder = self._holders.get(pointer, pointer)
        self._holders.update(dict.fromkeys(passed, holder))
        if self._snapshot.definitions[holder][0] & 0xFFFF in VARIABLES:
            self._link(node, (holder, True))
        else:
            self._deeds.append((node, READ | WRITE, ()))  # It is lost from sight.

    def _members_chosen(self, chain: Words) -> Path | None:
        places, types = CHAINS[chain[0] & 0xFFFF], self._snapshot.types
        if places.base >= len(chain):
            return None
        # An untyped chain names members only if it takes the variable for its declared type.
        declared = self._snapshot.definitions[chain[places.base]][4:5]
        if places.base_type and declared != (chain[places.base_type],):
            return None
        type = walked_type(types, chain)
        path = []
        for index in chain[places.first_index :]:
            if not type.is_struct:
                type = type.element
                continue
            member = types.fixed_integer(index)
            if member is None or not 0 <= member < len(type.member_ids):
                break
            path.append(member)
            type = type.members[member]
        return tuple(path)

    def _flow_back(self) -> None:
        waiting, roots = self._deeds, set(self._roots.values())
        while waiting:
            node, effect, path = waiting.pop()
            paths = self._paths[node]
            if () in paths or (len(paths) >= _MOST_PATHS and node not in roots):
                path = ()
            if path not in paths or effect & ~self._effects[node]:
                paths.add(path)
                self._effects[node] |= effect
                waiting += [
                    (source, effect, () if step is None else (step + path)[:_LONGEST_PATH])
                    for source, step in self._sources[node]
                ]
