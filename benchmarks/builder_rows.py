"""Building, and the growth of loops of edits."""

from collections.abc import Callable, Iterator
from functools import partial

import spvtables as spv
from benchmarks.measuring import Bench, Clock, Row, best_pair, timed
from spvtables import Decoration, Op, edit

INSTRUCTIONS = 100_000
SITES, GROWTH, ROUNDS = 500, 4, 3


def build(*, check: bool, **finishing: bool) -> spv.Module:
    """Loads, arithmetic, comparisons and stores, in the proportions of an ordinary shader."""
    b = spv.Builder(version=(1, 3), check=check)
    f32, truth = b.OpTypeFloat(32), b.OpTypeBool()
    vec4 = b.OpTypeVector(f32, 4)
    data = b.storage_buffer(vec4, binding=0)
    pointer = b.OpTypePointer(spv.StorageClass.StorageBuffer, vec4)
    numbers = [b.constant(b.OpTypeInt(32, 0), number) for number in range(256)]
    with b.entry_point(spv.ExecutionModel.GLCompute):
        for step in range(INSTRUCTIONS // 10):
            cell = b.OpAccessChain(pointer, data, numbers[0], numbers[step % len(numbers)])
            vector = b.OpLoad(vec4, cell)
            x, y = b.OpCompositeExtract(f32, vector, 0), b.OpCompositeExtract(f32, vector, 1)
            root = b.ext(spv.ext.glsl_std_450.Op.Sqrt, f32, b.OpFMul(f32, x, y))
            least = b.OpSelect(f32, b.OpFOrdLessThan(truth, root, x), root, x)
            b.OpStore(cell, b.OpVectorTimesScalar(vec4, vector, least))
    return b.finish(**finishing)


def build_with_operators() -> spv.Module:
    """The same instructions as users write them, with every default."""
    b = spv.Builder()
    data = b.storage_buffer(b.vec4, binding=0)
    with b.compute():
        for step in range(INSTRUCTIONS // 10):
            cell = b.access(data, 0, step % 256)
            vector = b.load(cell)
            x = vector.x
            root = b.sqrt(x * vector.y)
            b.store(cell, vector * b.select(root < x, root, x))
    return b.finish()


def checked(bench: Bench) -> Iterator[Row]:
    clocks = (
        timed(partial(build, check=each, declare=False, validate=False)) for each in (True, False)
    )
    ours, theirs = best_pair(ROUNDS, *clocks)
    title = f"`Builder(check=True)`, {INSTRUCTIONS:,} instructions"
    yield Row(title, "without `check`", ours, theirs, "ms", 2.0, 1.5)


def defaults(bench: Bench) -> Iterator[Row]:
    """Against the checked `Op` methods, without declaring and validating."""
    bare = timed(lambda: build(check=True, declare=False, validate=False))
    ours, theirs = best_pair(ROUNDS, timed(build_with_operators), bare)
    title = f"`Builder()` with operators and every default, {INSTRUCTIONS:,} instructions"
    yield Row(title, "the `Op` methods alone", ours, theirs, "ms", 1.5)


def _cases(count: int) -> spv.Module:
    """A switch with that many cases, which ends in a phi."""
    b = spv.Builder()
    with b.compute():
        total = b.carry(b.local_index)
        with b.switch(total):
            for number in range(count):
                with b.case(number):
                    total += 1
    return spv.decode(spv.encode(b.finish()))


def _branch_in_each_case(module: spv.Module) -> None:
    b = spv.Builder(module)
    for site in module.find(Op.IAdd):
        with b.after(site), b.if_(b.value(site.result) > 1):
            b.OpNop()
    b.finish()


def cases(bench: Bench) -> Iterator[Row]:
    modules = _cases(GROWTH * SITES), _cases(SITES)
    clocks = (timed(lambda each=each: _branch_in_each_case(each.copy())) for each in modules)
    more, fewer = best_pair(ROUNDS, *clocks)
    work = f"An `if_` in each of {GROWTH * SITES:,} cases of a switch"
    yield Row(work, f"{SITES:,} cases", more, fewer, "ms", 8.0, 5.0)


def _many(count: int) -> spv.Module:
    """That many members, specialisation constants, entry points, grouped resources and values."""
    numbers = range(count)
    lines = [f'OpEntryPoint GLCompute %main "e{n}"' for n in numbers]
    lines += [f'OpMemberName %struct {n} "m{n}"' for n in numbers]
    lines += [f"OpDecorate %c{n} SpecId {n} OpDecorate %v{n} Binding {n}" for n in numbers]
    lines += ["OpDecorate %group DescriptorSet 0 %group = OpDecorationGroup OpGroupDecorate %group"]
    lines += [f"%v{n}" for n in numbers]
    lines += ["%void = OpTypeVoid %fn = OpTypeFunction %void %int = OpTypeInt 32 0"]
    lines += [f"%struct = OpTypeStruct{' %int' * count} %ptr = OpTypePointer Uniform %int"]
    lines += [f"%c{n} = OpSpecConstant %int 0 %v{n} = OpVariable %ptr Uniform" for n in numbers]
    lines += ["%main = OpFunction %void None %fn %entry = OpLabel"]
    lines += [f"%x{n} = OpCopyObject %int %c0" for n in numbers]
    return spv.decode(spv.assemble("\n".join([*lines, "OpReturn OpFunctionEnd"])))


def _members(module: spv.Module, count: int) -> None:
    struct = module.find(Op.TypeStruct)[0].result
    for member in range(count):
        module.name_of(struct, member=member)
        edit.set_decoration(module, struct, Decoration.Offset, 4 * member, member=member)


def _spec_constants(module: spv.Module, count: int) -> None:
    for spec_id in range(count):
        edit.set_spec_constant(module, spec_id, 1)


def _entry_points(module: spv.Module, count: int) -> None:
    for number in range(count):
        edit.rename_entry_point(module, f"e{number}", f"f{number}")


def _grouped_bindings(module: spv.Module, count: int) -> None:
    for binding in range(count):
        edit.remap_bindings(module, {(0, binding): (1, binding)})


def _builders(module: spv.Module, count: int) -> None:
    for site in module.find(Op.CopyObject):
        b = spv.Builder(module, check=False)
        with b.after(site):
            b.variable(site.type, site.result)
        b.finish(declare=False, validate=False)


def _branches(module: spv.Module, count: int) -> None:
    b = spv.Builder(module, check=False)
    always = b.constant(b.OpTypeBool(), True)
    for site in module.find(Op.CopyObject):
        with b.after(site), b.if_(always):
            b.OpNop()
    b.finish(declare=False, validate=False)


LOOPS: dict[str, Callable[[spv.Module, int], None]] = {
    "`name_of` and `set_decoration` on": _members,
    "`set_spec_constant` on": _spec_constants,
    "`rename_entry_point` on": _entry_points,
    "`remap_bindings` in one group, on": _grouped_bindings,
    "A new `Builder` and `finish` at": _builders,
    "An `if_` in one block, at": _branches,
}


def _clock(loop: Callable[[spv.Module, int], None], count: int) -> Clock:
    module = _many(count)
    return timed(lambda: loop(module.copy(), count))


def growth(bench: Bench) -> Iterator[Row]:
    """Linear work gives a ratio of 4, and quadratic work one of 16."""
    for title, loop in LOOPS.items():
        more, fewer = best_pair(ROUNDS, _clock(loop, GROWTH * SITES), _clock(loop, SITES))
        work = f"{title} {GROWTH * SITES:,} places"
        yield Row(work, f"{SITES:,} places", more, fewer, "ms", 8.0, 5.0)


GROUPS = (checked, defaults, growth, cases)
