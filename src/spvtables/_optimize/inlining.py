"""Puts a function's code in the place of its call, if it has no other call or is small."""

from collections.abc import Container
from typing import NamedTuple

from spvtables._analysis.control.constructs import CONTINUE
from spvtables._binary.tables.known import DECORATION, OP, Known, KnownBits
from spvtables._ir.declarations import NO_TYPE, Variable
from spvtables._ir.functions import Block, Function
from spvtables._ir.nodes import NOWHERE, Node
from spvtables._ir.surgery import branch, clone_blocks, erase_function, set_incoming, split_before
from spvtables._optimize import debug
from spvtables._optimize.calls import calls_of, is_only_called, size_of
from spvtables._optimize.context import Context, has_own_float_controls, is_marked_unsteady
from spvtables._optimize.effects import substitute
from spvtables._optimize.handles import remake_handles
from spvtables._optimize.pointers import OWN_STORAGE
from spvtables._optimize.returns import RETURNS, move_returns_out

_DONT_INLINE = KnownBits("FunctionControl").DontInline
_BY_VALUE = Known("FunctionParameterAttribute").ByVal
# How many instructions the further copies of one function may add.
_MOST_GROWTH = 100
# SPIR-V allows constructs to be nested 1023 deep.
_MOST_DEPTH = 1000


class _Site(NamedTuple):
    """Where a call stands."""

    depth: int = 0
    is_in_continue: bool = False


class _Callee(NamedTuple):
    """`is_wrapped` says that its returns must become the breaks of a switch around it."""

    is_wrapped: bool
    may_not_return: bool
    depth: int


class Inliner:
    """With `only_single`, it leaves each function that would have to be copied."""

    def __init__(self, context: Context, recursive: Container[Function], only_single: bool) -> None:
        self._context = context
        self._recursive = recursive
        self._only_single = only_single
        self._callees: dict[Function, _Callee | None] = {}
        # The functions whose last call has gone. Their code is erased.
        self.emptied: set[Function] = set()

    def run(self, function: Function) -> bool:
        calls = [node for node in function.instructions if node.opcode == OP.FunctionCall]
        waiting = [(call, self._site(call, _Site())) for call in calls]
        following = dict(zip(function.blocks, [*function.blocks[1:], None], strict=True))
        changed = False
        # The last call first, so that splitting a block moves each instruction only once.
        while waiting:
            call, site = waiting.pop()
            if callee := self._callee_at(call, site):
                waiting += self._inline(call, callee, site, following)
                changed = True
        if changed:
            blocks = function.blocks[:1]
            while after := following[blocks[-1]]:
                blocks.append(after)
            function.blocks = blocks
            remake_handles(function)
        return changed

    def _site(self, call: Node, outer: _Site) -> _Site:
        assert call.block is not None
        control = call.block.function.control
        construct = control.constructs.innermost.get(call.block) if control.merges else None
        if construct is None:
            return outer
        loop = construct.loop
        while loop and loop.kind != CONTINUE and loop.continue_target is not loop.header:
            loop = loop.parent and loop.parent.loop
        return _Site(outer.depth + construct.depth, outer.is_in_continue or loop is not None)

    def _callee_at(self, call: Node, site: _Site) -> _Callee | None:
        function = call.operands[0]
        if function not in self._callees:
            found = self._study(function) if function.blocks else None
            self._callees[function] = found if found and self._is_worth_it(function) else None
        callee = self._callees[function]
        if callee is None or site.depth + callee.depth > _MOST_DEPTH:
            return None
        assert call.block is not None
        # A loop's header cannot be split, and a continue construct must lead back to it.
        if len(call.block.merge_targets) == 2 and (callee.is_wrapped or function.blocks[1:]):
            return None
        return None if site.is_in_continue and callee.may_not_return else callee

    def _is_worth_it(self, function: Function) -> bool:
        if function in self._recursive or function.operands[0] & _DONT_INLINE:
            return False
        calls, can_go = len(calls_of(function)), is_only_called(function)
        if self._only_single or (calls == 1 and can_go):
            return calls == 1 and can_go
        # A copy has no first label and no last return, and takes the place of its call.
        size = size_of(function)
        growth = calls * (size - 3) - can_go * (size + 2 + len(function.parameters))
        if growth > max(0, min(_MOST_GROWTH, self._context.saved)):
            return False
        self._context.saved -= growth
        return True

    def _study(self, function: Function) -> _Callee | None:
        if function.preamble or any(map(_asks_for_more, function.parameters)):
            return None
        if has_own_float_controls(function):
            return None
        is_data = function.type.is_void or self._context.can_compute_with(function.type)
        if is_data and function.control.merges and self._pays_for_longer_returns(function):
            move_returns_out(function, self._context)
        control = function.control
        ends = [block for block, targets in control.successors.items() if not targets]
        returns = [block for block in ends if block.terminator.opcode in RETURNS]
        is_wrapped, depth = not returns, 0
        if control.merges:
            innermost = control.constructs.innermost
            around = [innermost[block] for block in returns if block in innermost]
            # From there, no one branch could reach the code after the call.
            if any(construct.breakable for construct in around):
                return None
            is_wrapped = len(returns) != 1 or not around or around[0].parent is not None
            depth = max(construct.depth for construct in innermost.values())
        elif len(returns) > 1:
            is_wrapped = True
        if is_wrapped and not is_data:
            return None
        return _Callee(is_wrapped, len(returns) < len(ends), depth + is_wrapped)

    def _pays_for_longer_returns(self, function: Function) -> bool:
        """Whether it has one call and, even when tidied, keeps that caller's variables in memory."""
        if self._only_single or len(calls_of(function)) != 1 or not is_only_called(function):
            return False
        used = [each for node in function.instructions for each in node.inputs if not each.block]
        return any(e.type.storage_class in OWN_STORAGE for e in used) and self._is_worth_it(
            function
        )

    def _inline(
        self, call: Node, callee: _Callee, site: _Site, following: dict[Block, Block | None]
    ) -> list[tuple[Node, _Site]]:
        """Gives the calls that come with the code."""
        function, *arguments = call.operands
        block = call.block
        assert block is not None
        copies = dict(zip(function.parameters, arguments, strict=True))
        for parameter, argument in copies.items():
            if mark := parameter.decoration(DECORATION.NonUniform):
                copy = call.insert_before(Node(OP.CopyObject, argument.type, [argument]))
                copies[parameter], copy.decorations = copy, (mark,)
        blocks = clone_blocks(function.blocks, block.function, copies)
        inner = site._replace(depth=site.depth + callee.is_wrapped)
        calls = [
            (copies[node], self._site(node, inner))
            for node in function.instructions
            if node.opcode == OP.FunctionCall
        ]
        self._settle(blocks, call)
        if callee.is_wrapped or blocks[1:]:
            tail = split_before(call)
            result = self._connect(block, blocks, call, callee.is_wrapped)
            order = [block, *blocks, tail]
            following.update(zip(order, [*order[1:], following[block]], strict=True))
        else:
            *code, last = blocks[0].instructions
            for node in code:
                block.insert(node, call)
            result = last.operands[0] if last.operands else None
            last.erase()
        call.set_operands(())
        if result:
            substitute(call, result)
        else:
            # Even a call that gives nothing has an id, which debug information may name.
            for user in list(call.users):
                user.erase()
            call.erase()
        is_called = any(user.opcode == OP.FunctionCall for user in function.users)
        if not is_called and is_only_called(function):
            erase_function(function)
            self.emptied.add(function)
        return calls

    def _settle(self, blocks: list[Block], call: Node) -> None:
        """Makes the copied code fit for another function."""
        places = debug.InlinedPlaces(call, self._context.program)
        entry = blocks[0].function.blocks[0]
        for block in blocks:
            block.place = NOWHERE
            for node in block.instructions:
                if node.place is not NOWHERE or call.place.scope:
                    node.place = places[node.place]
                if node.name == debug.DEFINITION:
                    node.erase()
                elif node.name == debug.DECLARE:
                    debug.redeclare(node)
                elif isinstance(node, Variable):
                    # The call may run many times, and each time the variable starts afresh.
                    if initializer := node.initializer:
                        node.insert_before(Node(OP.Store, NO_TYPE, [node, initializer]))
                        node.set_operands(node.operands[:-1])
                    entry.insert(node, entry.first)

    def _connect(self, head: Block, blocks: list[Block], call: Node, wrap: bool) -> Node | None:
        """Leads `head` into the blocks, and their returns to the call. Gives the result."""
        program, tail = self._context.program, call.block
        assert tail is not None
        jump = branch(head, blocks[0])
        if wrap and self._context.is_structured:
            jump.insert_before(Node(OP.SelectionMerge, NO_TYPE, [tail, 0]))
            jump.become(OP.Switch, [program.scalar(program.type(OP.TypeInt, 32, 0), 0), blocks[0]])
        results: list[tuple[Node, Block]] = []
        for block in blocks:
            if block.terminator.opcode in RETURNS:
                results += [(value, block) for value in block.terminator.operands]
                branch(block, tail)
        if call.type.is_void:
            return None
        if not results:
            return program.undefined(call.type)
        if not wrap:
            return results[0][0]
        phi = tail.insert(Node(OP.Phi, call.type), call)
        set_incoming(phi, results)
        return phi


def _asks_for_more(parameter: Node) -> bool:
    """Whether the parameter is more than another name for its argument."""
    attributes = [n for n in parameter.decorations if n.kind == DECORATION.FuncParamAttr]
    return is_marked_unsteady(parameter) or any(n.operands == [_BY_VALUE] for n in attributes)
