"""Seeded compute shaders in GLSL that have no fault, and give the same bytes on every device.

    program = RandomProgram(seed)
    code = compile_glsl(program.source)
    spv.run(code, program.buffers(code), groups=program.groups, subgroup_size=SUBGROUP_SIZE)

Those made `with_subgroups` depend on that size, and on invocations meeting again after a branch.
"""

import random
from contextlib import contextmanager

import numpy

import spvtables as spv
from spvtables._diff.behaviour.fields import fields_of
from tests.support.random_expressions import UINT, Expressions, Place, Type, tamed, taming_functions

SUBGROUP_SIZE = 8
_EXTENSIONS = (
    """EXT_shader_explicit_arithmetic_types EXT_scalar_block_layout EXT_shader_atomic_int64
    EXT_shader_subgroup_extended_types_int8 EXT_shader_subgroup_extended_types_int16
    EXT_shader_subgroup_extended_types_int64 EXT_shader_subgroup_extended_types_float16
    KHR_shader_subgroup_arithmetic KHR_shader_subgroup_ballot KHR_shader_subgroup_clustered
    KHR_shader_subgroup_quad KHR_shader_subgroup_rotate KHR_shader_subgroup_shuffle
    KHR_shader_subgroup_shuffle_relative KHR_shader_subgroup_vote""".split()
)
# Each of these gives the same in any order, so long as a cell sees only one of them.
_ATOMICS = ("Add", "Min", "Max", "And", "Or", "Xor")
_SHARED_ITEMS = 5
_NOTES = """void note(uint x) { sum = (sum ^ x) * 16777619u + (sum >> 13); }
void note(ivec2 x) { note(x.x + 77 * x.y); }
void note(ivec3 x) { note(x.x + 77 * x.y + 1001 * x.z); }
void note(ivec4 x) { note(x.xy + 4099 * x.zw); }"""
# A driver takes far longer to compile a program than anything else does, so they are short.
_STATEMENTS = 10


class RandomProgram:
    def __init__(self, seed, *, with_subgroups=True):
        self._seed, self._with_subgroups = seed, with_subgroups
        choose = self._random = random.Random(seed)
        self._make = Expressions(choose)
        local = choose.choice([(8, 1, 1), (16, 1, 1), (24, 1, 1), (8, 3, 1), (8, 2, 2), (13, 1, 1)])
        self._lanes = local[0] * local[1] * local[2]
        self.groups = choose.choice([(1, 1, 1), (3, 1, 1), (2, 2, 1)])
        self._lines, self._names, self._functions = [], 0, []
        self._lines += ["#version 460", *(f"#extension GL_{x} : require" for x in _EXTENSIONS)]
        self._say(
            "layout(local_size_x = {}, local_size_y = {}, local_size_z = {}) in;".format(*local)
        )
        self._say(taming_functions())
        self._declare_memory()
        for _ in range(choose.randint(0, 2)):
            self._left = _STATEMENTS // 3
            self._function()
        self._left = _STATEMENTS
        self._main()
        self.source = "\n".join(self._lines) + "\n"

    def buffers(self, code):
        """Seeded bytes for each buffer of the compiled source, by set and binding."""
        rng, found = numpy.random.default_rng(self._seed), {}
        length = max(self._lanes * int(numpy.prod(self.groups)), _SHARED_ITEMS)
        for each in spv.reflect(spv.decode(code)).resources:
            layout = spv.HostLayout(each.type)
            size = layout.size_for(length if layout.stride else 0)
            data = rng.integers(256, size=size, dtype=numpy.uint8)
            for field in fields_of(each.type, length):
                if field.dtype.kind == "f":
                    field.view(data)[...] = rng.integers(-8, 8, field.shape)
            found[each.set, each.binding] = data.tobytes()
        return found

    def _say(self, line):
        self._lines.append(line)

    def _name(self, letter):
        self._names += 1
        return f"{letter}{self._names}"

    @contextmanager
    def _block(self, head, tail="}"):
        known = len(self._make.places)
        self._say(f"{head} {{")
        yield
        self._say(tail)
        del self._make.places[known:]

    def _struct(self, inner=None):
        """Its name, and its places."""
        choose, name, members, places = self._random, self._name("S"), [], []
        for at in range(choose.randint(2, 3)):
            member, type, roll = self._name("m"), self._make.any_type(), choose.random()
            spelled, parts = type, [Place("", type)]
            if inner and at == 1:
                spelled, parts = inner
            elif roll > 0.75 and at == 0:
                columns, rows = choose.randint(2, 3), choose.randint(2, 4)
                width = choose.choice([16, 32, 32, 64])
                spelled = f"f{width}mat{columns}x{rows}"
                parts = [Place("[{}]", Type("float", width, rows), (columns,))]
            count = choose.choice([None, None, 2]) if inner or spelled is type else None
            if inner and at == 1:
                self._inner_path = f".{member}" + "[1]" * bool(count)
            members.append(f"{spelled} {member}{f'[{count}]' if count else ''};")
            places += _inside(f".{member}" + "[{}]" * bool(count), parts, *[count] * bool(count))
        self._say(f"struct {name} {{ {' '.join(members)} }};")
        return name, places

    def _declare_memory(self):
        choose, n = self._random, self._lanes
        self._inner = self._struct()
        self._item, self._parts = self._struct(self._inner)
        for binding, text in enumerate(
            [
                f"readonly buffer Sources {{ {self._item} sources[]; }}",
                f"uniform Look {{ {self._item} look; }}",
                f"buffer Copies {{ {self._item} copies[]; }}",
            ]
        ):
            rules = choose.choice(["std140", "scalar"] + ["std430"] * ("buffer" in text))
            order = choose.choice(["row_major", "column_major"])
            self._say(f"layout(binding = {binding}, {rules}, {order}) {text};")
        self._say("layout(binding = 3) buffer Sums { uint sums[]; };")
        self._say(
            "layout(binding = 4) buffer Cells { uint64_t wide[6]; int narrow[6]; uint own[]; };"
        )
        self._shared = self._make.any_type()
        self._say(f"shared {self._shared} tile[{n}]; shared uint tally[6];")
        self._say(
            "layout(constant_id = 0) const uint SALT = 77u; const uint PEPPER = SALT * 3u + 1u;"
        )
        self._say("uint sum, me;")
        self._say(_NOTES)
        readable = _inside("sources[{}]", self._parts, _SHARED_ITEMS) + _inside("look", self._parts)
        readable += _inside("sources[me]", self._parts)
        readable = choose.sample(readable, min(len(readable), 5))
        readable += [
            Place(x, UINT) for x in ("sum", "sum", "me", "PEPPER", "gl_LocalInvocationID.x")
        ]
        self._make.places += [each._replace(is_writable=False) for each in readable]

    def _function(self):
        choose, make, name = self._random, self._make, self._name("f")
        result, in_step = make.any_type(), choose.random() < 0.5
        parameters = [(choose.choice(["in", "inout"]), make.any_type()) for _ in range(2)]
        named = [(way, type, self._name("p")) for way, type in parameters]
        make.in_step = in_step
        with self._block(f"{result} {name}({', '.join('{} {} {}'.format(*x) for x in named)})"):
            make.places += [Place(each, type) for _, type, each in named]
            self._statements(2, [lambda: f"return {make.value(result, 1)};"])
            self._say(f"return {make.value(result, 1)};")
        make.in_step = True
        self._functions.append((name, result, parameters, in_step))

    def _main(self):
        choose, make = self._random, self._make
        with self._block("void main()"):
            self._say("uint lane = gl_LocalInvocationIndex;")
            self._say(
                f"me = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * {self._lanes}u + lane;"
            )
            self._say("sum = sums[me];")
            self._say(f"{self._inner[0]} mine = sources[me]{self._inner_path};")
            make.places += (own := _inside("mine", self._inner[1]))
            self._statements(3, [])
            choose.choice([self._exchange, self._tally])()
            self._move()
            self._store()
            self._say("sums[me] = sum;")
            self._left = max(self._left, 2)
            self._statements(1, [lambda: "return;"])
            self._note(choose.choice(own))
            self._say("sums[me] = sum;")

    def _exchange(self):
        make, round = self._make, self._name("r")
        with self._block(f"for (uint {round} = 0u; {round} <= gl_WorkGroupID.x; {round}++)"):
            self._say(f"tile[lane] = {make.value(self._shared)}; barrier();")
            self._note(Place("tile[{}]", self._shared, (self._lanes,)))
            self._say("barrier();")

    def _tally(self):
        at = self._random.randrange(len(_ATOMICS))
        self._say(f"if (lane == 0u) tally[{at}] = 1000u; barrier();")
        update = f"atomic{_ATOMICS[at]}(tally[{at}], {self._make.value(UINT)});"
        self._say(f"if ({self._make.condition()}) {update}")
        self._say(f"barrier(); note(tally[{at}]); barrier();")

    def _move(self):
        if self._with_subgroups and not self._lanes % SUBGROUP_SIZE:
            type = self._make.any_type()
            self._declare(type, self._make.of_subgroup(type, is_whole=True))

    def _note(self, place):
        text, type = self._make.spelled(place), place.type
        if type.width == 64 and type.kind != "float":
            text = f"{text} ^ ({text} >> 32)"
        words = Type("int", 32, type.size)
        self._say(f"note({words}({text}));")

    def _declare(self, type, value):
        place = Place(self._name("v"), type)
        self._say(f"{type} {place.path} = {value};")
        self._make.places.append(place)
        self._note(place)

    def _statements(self, depth, jumps):
        """`jumps` give the statements that may leave this block."""
        simple = [self._assign, self._assign, self._variable, self._array, self._call, self._store]
        simple += [
            self._atomic,
            *[self._subgroup] * 2 * (self._with_subgroups and self._make.in_step),
        ]
        for _ in range(self._random.randint(2, 3)):
            roll = self._random.random()
            self._left -= 1
            if self._left < 0:
                return self._say(f"note({self._random.getrandbits(16)}u);")
            if depth and roll < 0.15 * (depth + 1):
                self._random.choice([self._if, self._loop, self._switch])(depth - 1, jumps)
            elif jumps and roll > 0.8:
                self._say(f"if ({self._make.condition()}) {self._random.choice(jumps)()}")
            else:
                self._random.choice(simple)()

    def _assign(self):
        make = self._make
        place = self._random.choice([each for each in make.places if each.is_writable])
        target, type = make.spelled(place), place.type
        if type.size > 1 and (roll := self._random.random()) < 0.6:
            two = "." + "".join(self._random.sample("xyzw"[: type.size], 2))
            target += two if roll < 0.3 else f"[{make.below(type.size, 0)}]"
            type = type._replace(size=2 if roll < 0.3 else 1)
        self._say(f"{target} = {make.value(type)};")
        self._note(place)

    def _variable(self):
        type = self._make.any_type()
        self._declare(type, self._make.value(type))

    def _subgroup(self):
        type = self._make.any_type()
        self._declare(type, self._make.of_subgroup(type, is_whole=False))

    def _array(self):
        type, name, count = self._make.any_type(), self._name("a"), self._random.randint(2, 4)
        items = ", ".join(self._make.value(type, 0) for _ in range(count))
        self._say(f"{type} {name}[{count}] = {{{items}}};")
        self._make.places += [Place(name + "[{}]", type, (count,))] * 2

    def _call(self):
        make = self._make
        callable = [each for each in self._functions if make.in_step or not each[3]]
        if not callable:
            return self._assign()
        name, result, parameters, _ = self._random.choice(callable)
        places = [Place(self._name("x"), type) for _, type in parameters]
        for each in places:
            self._say(f"{each.type} {each.path} = {make.value(each.type, 0)};")
        self._declare(result, f"{name}({', '.join(each.path for each in places)})")
        make.places += places
        self._note(self._random.choice(places))

    def _store(self):
        make = self._make
        place = self._random.choice(_inside("copies[me]", self._parts))
        value = make.value(place.type)
        # Devices differ in the sign of a zero, so none is stored.
        value = (
            f"{tamed(place.type, value)} + {place.type}(0.5)"
            if place.type.kind == "float"
            else value
        )
        self._say(f"{make.spelled(place)} = {value};")
        if self._random.random() < 0.1:
            self._say(f"copies[me] = sources[{make.below(_SHARED_ITEMS)}];")

    def _atomic(self):
        choose, value = self._random, self._make.value
        at = choose.randrange(len(_ATOMICS))
        forms = [
            f"atomic{_ATOMICS[at]}(wide[{at}], {value(Type('uint', 64))});",
            f"atomic{_ATOMICS[at]}(narrow[{at}], {value(Type('int', 32))});",
            f"note(atomic{choose.choice([*_ATOMICS, 'Exchange'])}(own[me], {value(UINT)}));",
            f"note(atomicCompSwap(own[me], own[me] ^ {self._make.below(2)}, {value(UINT)}));",
        ]
        self._say(choose.choice(forms))

    def _if(self, depth, jumps):
        with self._block(f"if ({self._make.condition()})"):
            self._statements(depth, jumps)
        if self._random.random() < 0.5:
            with self._block("else"):
                self._statements(depth, jumps)

    def _loop(self, depth, jumps):
        i, end = self._name("i"), self._name("n")
        self._say(f"uint {i} = 0u, {end} = {self._make.below(4)};")
        head, tail = self._random.choice(
            [
                (f"for (; {i} < {end}; {i}++)", "}"),
                (f"while ({i}++ < {end} && {self._make.condition(0)})", "}"),
                ("do", f"}} while (++{i} < {end});"),
            ]
        )
        with self._block(head, tail):
            self._make.places.append(Place(i, UINT, is_writable=False))
            self._statements(depth, [*jumps, lambda: "break;", lambda: "continue;"])

    def _switch(self, depth, jumps):
        # Which invocations of a subgroup run a case together is up to the device.
        choose, in_step, self._make.in_step = self._random, self._make.in_step, False
        labels = [f"case {each}u:" for each in choose.sample(range(6), 3)] + ["default:"]
        with self._block(f"switch ({self._make.below(6)})"):
            for label in choose.sample(labels, choose.randint(2, 4)):
                with self._block(label, choose.choice(["} break;", "} break;", "}"])):
                    self._statements(depth, [*jumps, lambda: "break;"])
        self._make.in_step = in_step


def _inside(path, places, *bounds):
    return [each._replace(path=path + each.path, bounds=(*bounds, *each.bounds)) for each in places]
