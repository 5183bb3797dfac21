"""Operators, conversions and subscripts: what each computes, and what each refuses."""

import math
import pickle
from types import SimpleNamespace

import numpy
import pytest

import spvtables as spv
from spvtables import Id, Op, edit, ops
from spvtables._generated import builder_functions
from tests.support import EXAMPLE_SHADERS

FLOATS = numpy.float32([1.5, -2, 0.25, 4, 3, -1, 2, 0.5, 5])


def inputs(b):
    data = b.storage_buffer(b.f32, binding=0)
    x, y, z, w, *rest = (data[n] for n in range(len(FLOATS)))
    given = SimpleNamespace(b=b, data=data, x=x, y=y, v=b.vec3(x, y, z), u=b.u32(w), i=b.i32(y))
    given.m, given.flag = b.mat2(*rest[:4]), x > 0
    return {**vars(given), "numpy": numpy, "math": math, "spv": spv}


def computed(text):
    """The floats that an expression gives, and its type."""
    b = spv.Builder()
    results = b.storage_buffer(b.f32, binding=1)
    with b.compute():
        value = eval(text, inputs(b))
        parts = [value]
        while any(hasattr(each, "x") or "mat" in repr(each) for each in parts):
            parts = [part for each in parts for part in each]
        for number, part in enumerate(parts):
            results[number] = b.f32(part)
    done = spv.run(b.finish(), {(0, 0): FLOATS, (0, 1): numpy.zeros(len(parts), "f")})
    return repr(value).split(": ")[1][:-1], done[0, 1].tolist()


# x is 1.5, y and i are -2, u is 4, v is (1.5, -2, 0.25), and m has the columns (3, -1) and (2, 0.5).
RESULTS = {
    "7 / i": ("int", [-3]),
    "7 // i": ("int", [-4]),
    "7 % i": ("int", [-1]),
    "divmod(x, y)[1]": ("float", [-0.5]),
    "i >> 1": ("int", [-1]),
    "b.u32(i) >> 28": ("uint", [15]),
    "i << u": ("int", [-32]),
    "b.ivec2(1, 2) << u": ("ivec2", [16, 32]),
    "y ** 3": ("float", [-8]),
    "y ** -2.0": ("float", [0.25]),
    "4 ** x": ("float", [8]),
    "i ** 0": ("int", [1]),
    "numpy.float32(2) * x": ("float", [3]),
    "numpy.int64(5) > u": ("bool", [1]),
    "numpy.array([1, 2, 4]) * v": ("vec3", [1.5, -4, 1]),
    "sum([x, y])": ("float", [-0.5]),
    "2 * v": ("vec3", [3, -4, 0.5]),
    "1 - v": ("vec3", [-0.5, 3, 0.75]),
    "v + (1, x, 0)": ("vec3", [2.5, -0.5, 0.25]),
    "b.ivec2(1, 2) * i": ("ivec2", [-2, -4]),
    "v > 0": ("bvec3", [1, 0, 1]),
    "b.all(v > 0) | b.any(v > 1)": ("bool", [1]),
    "flag ^ ~flag": ("bool", [1]),
    "b.f32(math.nan) != x": ("bool", [1]),
    "v.zyx": ("vec3", [0.25, -2, 1.5]),
    "v.rrgg": ("vec4", [1.5, 1.5, -2, -2]),
    "v[1:]": ("vec2", [-2, 0.25]),
    "v[u - 2]": ("float", [0.25]),
    "m[u - 3].x": ("float", [2]),
    "b.constant(b.array(b.f32, 5), range(10, 15))[u]": ("float", [14]),
    "v @ v": ("float", [6.3125]),
    "b.dot(b.ivec2(i, 3), (1, 2))": ("int", [4]),
    "m @ v.xy": ("vec2", [0.5, -2.5]),
    "m * v.xy": ("vec2", [0.5, -2.5]),
    "v.xy @ m": ("vec2", [6.5, 2]),
    "m @ m": ("mat2", [7, -3.5, 7, -1.75]),
    "2 * m - m / 2": ("mat2", [4.5, -1.5, 3, 0.75]),
    "-m": ("mat2", [-3, 1, -2, -0.5]),
    "b.outer_product(v.xy, (1, 2, 0)) @ v": ("vec2", [-3.75, 5]),
    "b.transpose(b.outer_product(v.xy, (1, 2, 0)))": ("mat2x3", [1.5, 3, 0, -2, -4, 0]),
    "b.mat2(x)": ("mat2", [1.5, 0, 0, 1.5]),
    "b.mat2(b.mat3(v, v * 2, (0, 0, 1)))": ("mat2", [1.5, -2, 3, -4]),
    "b.vec4(v.xy, i, 1)": ("vec4", [1.5, -2, -2, 1]),
    "b.ivec2(v)": ("ivec2", [1, -2]),
    "b.vec2(u)": ("vec2", [4, 4]),
    "b.bvec2(v.xy - x)": ("bvec2", [0, 1]),
    "b.f16(x) * 2": ("float16_t", [3]),
    "b.bitcast(b.u32, x) >> 22": ("uint", [255]),
    "b.select(v > 0, 1, 0)": ("ivec3", [1, 0, 1]),
    "b.select(flag, v, 0)": ("vec3", [1.5, -2, 0.25]),
    "b.select(~flag, m, -m)": ("mat2", [-3, 1, -2, -0.5]),
    "b.clamp(v, 0, 1)": ("vec3", [1, 0, 0.25]),
    "b.max(i, 1)": ("int", [1]),
    "b.max(b.u32(i), 1) >> 31": ("uint", [1]),
    "b.sqrt(4)": ("float", [2]),
    "b.length(b.vec2(3, u))": ("float", [5]),
    "b.ldexp(v, 1)": ("vec3", [3, -4, 0.5]),
    "b.modf(x)[0]": ("float", [0.5]),
    "b.frexp(x)[1]": ("int", [1]),
    "b.find_lsb(u - 4)": ("int", [-1]),
    "b.bitfield_extract(i, 0, 2)": ("int", [-2]),
    "b.unpack_half2x16(b.pack_half2x16((x, y)))": ("vec2", [1.5, -2]),
    "b.subgroup_exclusive_add(x) + b.subgroup_inclusive_add(y)": ("float", [-2]),
    "b.array_length(data)": ("uint", [9]),
    "b.f32(1) == b.f32(1.0)": ("bool", [1]),
}


@pytest.mark.parametrize("text", RESULTS)
def test_what_an_expression_gives(text):
    assert computed(text) == RESULTS[text]


REFUSALS = {
    "1 if x else 0": r"with b\.if_",
    "flag and flag": r"& \| ~",
    "not flag": r"& \| ~",
    "0 < x < 1": r"\(a < x\) & \(x < c\)",
    "max(x, 0)": r"b\.max",
    "x in (1, 2)": r"b\.if_",
    "range(u)": r"b\.for_range",
    "int(x)": r"b\.i32",
    "[1, 2][u]": r"b\.constant",
    "float(x)": r"b\.f32",
    "math.sqrt(x)": r"b\.sqrt",
    "round(x)": r"b\.round_even",
    "math.floor(x)": r"b\.floor",
    "numpy.sqrt(x)": r"b\.sqrt",
    "numpy.add(x, 1)": "numpy's functions",
    "numpy.maximum(numpy.float32(0), x)": r"b\.max",
    "numpy.where(flag, x, y)": r"b\.select",
    "numpy.array([x, y])": "known only when the shader runs",
    "list(data)": r"b\.array_length",
    "x + u": r"convert the uint with b\.f32\(\)",
    "u < i": r"convert the uint with b\.i32\(\)",
    "v * b.ivec3(1)": r"convert the ivec3 with b\.vec3\(\)",
    "v + v.xy": "one shape",
    "u + -1": "does not fit",
    "i * 0.5": "0.5 does not fit an int",
    "b.u8(u) + 256": "does not fit",
    "b.f16(x) * 1e6": "does not fit",
    "b.f16(x) + 1e-12": "where it is 0",
    "x + True": "write 1 or 0",
    "flag & True": "Python bool",
    "b.select(x.id < 2, x, y)": "Python bool",
    "b.select(x, x, y)": "needs a bool first",
    "x & y": "in brackets",
    "flag + flag": r"b\.u32",
    "~x": "does not take a float",
    "u << 32": "from 0 to 31",
    "u // 0": "divisor",
    "i ** -1": "Python int from 0 up",
    "v @ m": "as many columns",
    "m < m": "the columns",
    "v.w": "from 0 to 2, not 3",
    "v.xyw": "from 0 to 2, not 3",
    "v[-1]": "from 0 to 2, not -1",
    "v[b.u32(3)]": "from 0 to 2, not 3",
    "b.OpAccessChain(b.access(data, 0, 0).type, data, b.u32(0), b.i32(-1))": "from 0 up, not -1",
    "data[x]": "must be an integer",
    "x.y": "no member",
    "data + 1": r"load\(\) it first",
    "b.sqrt(u)": r"takes floats, not a uint; .*b\.f32",
    "b.vec4(v)": "takes 4 components, not 3",
    "b.f32(v)": "takes 1 component, not 3",
    "b.mat3(m)": "at least as large",
    "b.atomic_or(data[0], 1)": "use an integer",
    "b.atomic_add(x + 1, 1)": "needs a pointer",
    "setattr(x * v, 'x', 1)": "never changes",
    "x * (y.id * 2)": r"b\.value\(id\)",
    "x * (y.id * 0.5 + 1)": r"b\.value\(id\)",
    "x * (y.id * numpy.float32(2))": r"b\.value\(id\)",
    "data[u.id + 1]": r"b\.value\(id\)",
    "b.store(data[0], -x.id)": r"b\.value\(id\)",
    "b.OpConstant(b.u32, 2 * u.id)": r"b\.value\(id\)",
    "b.for_range(u.id - 1).__enter__()": r"b\.value\(id\)",
    "b.if_(x == y.id).__enter__()": "Python bool",
    "b.if_(numpy.True_).__enter__()": "Python bool",
    "b.while_(lambda: u.id < 3).__enter__()": "Python bool",
    "b.for_range(257, type=b.u8).__enter__()": "would need 256",
    "b.for_range(u, -2, -1).__enter__()": "would need -1",
    "x + spv.Builder().f32(1)": "another Builder",
    "b.variable(spv.Builder().f32)": "another Builder",
}


@pytest.mark.parametrize("text", REFUSALS)
def test_what_is_refused_says_what_to_write(text):
    b = spv.Builder()
    with b.compute():
        names = inputs(b)
        with pytest.raises(spv.EditError, match=REFUSALS[text]):
            eval(text, names)
    assert spv.validate(b.finish()).ok


def test_every_generated_function_builds_each_of_its_instructions():
    b = spv.Builder()
    functions = [f for f in vars(builder_functions).values() if isinstance(f, tuple)]
    scalars = {"float": b.f32, "int": b.i32, "uint": b.u32, "bool": b.bool}
    special = {"cross": b.vec3, "determinant": b.mat2, "inverse": b.mat2}
    with b.fragment() as main:
        for function in functions:
            for kind, number in function.overloads.items():
                shared = special.get(function.name, b.vector(scalars[kind], 2))(1)
                given = {"T": shared, "bool": b.bool(True)}
                result = getattr(b, function.name)(*(given.get(e, 1) for e in function.parameters))
                made = b._emitter.module.definition(result)
                assert (made.operands[1] if function.is_extended else made.opcode) == number
    for mode in (spv.ExecutionMode.RequireFullQuadsKHR, spv.ExecutionMode.QuadDerivativesKHR):
        b.OpExecutionMode(main, mode)
    assert len(functions) > 100 and b.finish()


def particles(program):
    b = spv.Builder()
    pair = b.struct({"place": b.vec2, "id": b.u32, "value": b.f32})
    data = b.storage_buffer(pair, binding=0)
    with b.compute():
        program(b, data)
    given = numpy.array([((1, 2), 3, 4), ((5, 6), 7, 8)], "2f,u4,f")
    done = spv.run(b.finish(), {(0, 0): given.tobytes()})[0, 0]
    return [(*p.tolist(), n, v) for p, n, v in numpy.frombuffer(done, given.dtype).tolist()]


def test_a_subscript_reads_at_once():
    def swap(b, data):
        first = data[0]
        data[0], data[1] = data[1], first
        data[0].value = first.place.y

    assert particles(swap) == [(5, 6, 7, 2), (1, 2, 3, 4)]


def test_a_part_in_memory_can_be_assigned():
    def assign(b, data):
        data[0].place.yx = data[1].place
        data[1].place.x += 10
        data[1]["id"] <<= 1
        data[0].place[b.local_index + 1] *= b.f32(b.atomic_add(data[0]["id"], 1)) - 1

    def by_pointer(b, data):
        first = b.access(data, 0, 0)
        first.place = 0
        first.value += 1

    assert particles(by_pointer) == [(0, 0, 3, 5), (5, 6, 7, 8)]
    assert particles(assign) == [(6, 10, 4, 4), (15, 6, 14, 8)]


def test_a_part_of_a_carried_value_can_be_assigned():
    def change(b, data):
        first, place = b.carry(data[0]), b.carry(data[0].place)
        with b.for_range(2) as i:
            place[i] += 10
            place.yx = place
        first.place = place
        data[1] = first

    assert particles(change) == [(1, 2, 3, 4), (21, 2, 3, 4)]


def test_assigning_to_a_value_that_was_kept_is_refused():
    def ambiguous(b, data):
        first = data[0]
        first.value = 1

    with pytest.raises(spv.EditError, match=r"b\.access.*b\.carry"):
        particles(ambiguous)


def test_only_the_part_that_is_named_is_read():
    b = spv.Builder()
    tile = b.workgroup_memory(b.vec2, 4, 4)
    with b.compute(4):
        i = b.local_index
        tile[0][i].x = 1
        tile[0][i].y = tile[0][b.min(i, 3)].x
    module = b.finish()
    assert [each.type for each in module.find(Op.Load)] == [b.u32, b.f32]
    spv.run(module)


def test_adding_in_place_cannot_lose_the_earlier_rounds():
    b = spv.Builder()
    with b.compute():
        total = b.f32(0)
        total += b.f32(b.local_index)
        with b.for_range(4) as i:
            i += 1
            with pytest.raises(spv.EditError, match=r"b\.carry"):
                total += 1
        pointer = b.variable(b.f32)
        with pytest.raises(spv.EditError, match=r"pointer\.value \+="):
            pointer += 1


def test_a_value_of_an_undone_block_is_refused():
    b = spv.Builder()
    with b.compute():
        with pytest.raises(KeyError), b.if_(b.local_index > 0):
            double, two = b.f64, b.f32(2)
            kept = two.id
            raise KeyError
        seven = b.f64(b.f32(7))
        for use in (lambda: two + 1, lambda: two.id, lambda: b.variable(double)):
            with pytest.raises(spv.EditError, match="undone"):
                use()
        with pytest.raises(spv.EditError, match="must be a value"):
            seven + kept


def test_a_value_serves_only_where_it_exists():
    b = spv.Builder()
    with b.compute():
        outer = b.local_index
        with b.if_(outer > 0):
            inner, constant, variable = outer + 1, b.u32(9), b.variable(b.u32)
        with b.else_(), pytest.raises(spv.EditError, match="has ended"):
            inner + 1
        with b.for_range(outer) as i:
            variable.value = constant + outer
        with pytest.raises(spv.EditError, match="has ended"):
            variable.value = i
        with b.function(b.void), pytest.raises(spv.EditError, match="another function"):
            outer + 1
    b.finish()


def test_a_value_does_not_outlive_renumbering():
    b = spv.Builder()
    b.f32, b.new_id()
    two, _ = b.f32(2), b.f32(7)
    edit.compact_ids(b.finish())
    with b.compute(), pytest.raises(spv.EditError, match="rebuilt"):
        two + 1


def test_the_library_takes_a_value_for_an_id():
    module = spv.load(EXAMPLE_SHADERS / "scale.spv")
    (product,) = module.find(Op.FMul)
    b = spv.Builder(module)
    with b.after(product):
        total = b.value(product.result) + 1
    assert not isinstance(total, int) and type(total.id) is Id
    assert total == total.id == total and total != product.result and {total.id: 1}[total] == 1
    assert (total.builder, total.type, repr(total)) == (b, b.f32, f"<Value %{total.id}: float>")
    edit.replace_uses(module, product.result, total, exclude=[total])
    edit.set_decoration(module, total, spv.Decoration.NoContraction)
    edit.add_instruction(module, spv.Instruction(Op.Name, (total, "total")))
    assert (module.name_of(total), len(module.decorations(total))) == ("total", 1)
    assert (module.definition(total).opcode, module.type_of(total)) == (Op.FAdd, b.f32)
    store = ops.Store(module.uses(total)[-1])
    assert store.replace(object=total).operands[1] == total
    assert product.map_ids(lambda _: total).ids == (total.id,) * 3
    again, same = pickle.loads(pickle.dumps((b, total)))
    assert (same.builder, same.id) == (again, total.id)


def test_arithmetic_on_a_specialisation_constant_is_one():
    b = spv.Builder()
    size = b.spec_constant(b.u32, 2, spec_id=0)
    tile, result = b.workgroup_memory(b.u32, size * 2 + 1), b.storage_buffer(b.u32, binding=0)
    with b.compute():
        tile[size * 2] = size << 1
        result[0] = tile[size * 2]
    done = spv.run(b.finish(), {(0, 0): numpy.zeros(1, "u4")}, spec_constants={0: 8})
    assert done[0, 0].tolist() == [16]


ATOMICS = {"add": 9, "sub": 3, "min": 3, "max": 6, "and": 2, "or": 7, "xor": 5, "exchange": 3}


def test_atomics():
    b = spv.Builder()
    cells, signed = b.storage_buffer(b.u32, binding=0), b.workgroup_memory(b.i32)
    with b.compute():
        before = [getattr(b, f"atomic_{e}")(cells[n], 3) for n, e in enumerate(ATOMICS)]
        b.atomic_compare_exchange(cells[8], 6, 1), b.atomic_compare_exchange(cells[9], 1, 6 + 1)
        b.atomic_store(signed, 1), b.atomic_min(signed, -1)
        cells[10] = sum(before) + b.u32(b.atomic_load(signed))
    done = spv.run(b.finish(), {(0, 0): numpy.full(11, 6, "u4")})
    assert done[0, 0].tolist() == [*ATOMICS.values(), 1, 6, 47]


def test_images():
    b = spv.Builder()
    source, sampler = b.image(b.f32, binding=0), b.sampler(binding=1)
    target = b.image(b.f32, binding=2, format=spv.ImageFormat.Rgba32f)
    with b.compute(2, 2):
        at = b.global_id.xy
        sampled = b.texture(source, (b.vec2(at) + 0.5) / 2, sampler=sampler)
        b.image_store(target, at, sampled + b.image_load(source, at.yx) + b.image_load(target, at))
    pixels = numpy.arange(16, dtype="f").reshape(2, 2, 4)
    resources = {(0, 0): pixels, (0, 1): spv.Sampler(), (0, 2): numpy.ones_like(pixels)}
    expected = pixels + pixels.transpose(1, 0, 2) + 1
    assert spv.run(b.finish(), resources)[0, 2].tolist() == expected.tolist()


def test_no_part_hides_a_name_of_another():
    names = [name for part in spv.Builder.__bases__ for name in dir(part) if name[0] != "_"]
    assert len(names) == len(set(names))


@pytest.mark.parametrize("type", ["i32", "u32"])
def test_a_step_that_turns_out_to_be_0_gives_no_round(type):
    b = spv.Builder()
    data = b.storage_buffer(getattr(b, type), binding=0)
    with b.compute(), b.for_range(0, 5, data[0]):
        data[0] = 1
    assert spv.run(b.finish(), {(0, 0): bytes(4)}, max_steps=9)[0, 0] == bytes(4)
