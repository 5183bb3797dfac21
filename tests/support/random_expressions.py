"""Random GLSL expressions that are defined for all inputs, and exact on every device.

Every float is a whole number from -8 to 8, so no operation rounds, even at 16 bits.
"""

from typing import NamedTuple

_PREFIXES = {"int": "i", "uint": "u", "float": "f"}


class Type(NamedTuple):
    kind: str
    width: int
    size: int = 1

    def __str__(self):
        if self.size == 1:
            return f"{self.kind}{self.width}_t"
        return f"{_PREFIXES[self.kind]}{self.width}vec{self.size}"

    @property
    def scalar(self):
        return self._replace(size=1)


UINT = Type("uint", 32)
SCALARS = [Type(kind, width) for kind in _PREFIXES for width in (8, 16, 32, 64)]
SCALARS.remove(Type("float", 8))


class Place(NamedTuple):
    """Something that has a value. Each "{}" in `path` takes an index below one of the `bounds`."""

    path: str
    type: Type
    bounds: tuple = ()
    is_writable: bool = True


def tamed(type, text):
    return f"tame({type}({text}))" if type.kind == "float" else f"{type}({text})"


def taming_functions():
    types = [Type("float", width, size) for width in (16, 32, 64) for size in (1, 2, 3, 4)]
    return "".join(
        f"{t} tame({t} x) {{ return x - floor(x * {t}(0.0625)) * {t}(16) - {t}(8); }}\n"
        for t in types
    )


class Expressions:
    """`places` are those in scope. With `in_step`, subgroup operations may be used."""

    def __init__(self, random):
        self.random = random
        self.places = []
        self.in_step = True
        self.scalars = [UINT, *random.sample(SCALARS, 3)]

    def any_type(self):
        return self.random.choice(self.scalars)._replace(size=self.random.choice([1, 1, 2, 3, 4]))

    def below(self, bound, depth=0):
        return f"({self.value(UINT, depth)} % {bound}u)"

    def spelled(self, place):
        choose = self.random
        indices = (
            self.below(each, 0) if choose.random() < 0.5 else choose.randrange(each)
            for each in place.bounds
        )
        return place.path.format(*indices)

    def converted(self, text, source, type):
        if source.size > 1 and source.size != type.size:
            text += "." + "".join(self.random.choices("xyzw"[: source.size], k=type.size))
            source = source._replace(size=type.size)
        if source.kind == "float" and type.kind == "uint":
            text = f"{source._replace(kind='int', width=32)}({text})"
        if source.kind != "float" and type.kind == "float":
            text = f"({text} {'& ' + str(source) + '(7)' if source.kind == 'uint' else '>> ' + str(source.width - 4)})"
        return f"{type}({text})"

    def _leaf(self, type):
        choose = self.random
        if choose.random() < 0.15:
            if type.kind == "float":
                return f"{type}({choose.randint(-8, 8)})"
            edge = choose.choice([0, 1, 2, 3, 255, 2**31, 2**32 - 1, choose.getrandbits(32)])
            return f"{type}({edge}u)"
        # An index into a place takes a value without indices, or the text would have no end.
        places, self.places = self.places, [each for each in self.places if not each.bounds]
        place = choose.choice(places)
        text = self.spelled(place)
        self.places = places
        return self.converted(text, place.type, type)

    def value(self, type, depth=2):
        choose = self.random
        if depth <= 0 or choose.random() < 0.2:
            return self._leaf(type)
        roll = choose.random()
        if roll < 0.1:
            source = self.any_type()
            return self.converted(self.value(source, depth - 1), source, type)
        if roll < 0.18:
            a, b = self.value(type, depth - 1), self.value(type, depth - 1)
            return f"({self.condition(depth - 1)} ? {a} : {b})"
        if roll < 0.24 and type.size > 1:
            return f"{type}({', '.join(self.value(type.scalar, 0) for _ in range(type.size))})"
        forms = _float_forms(type) if type.kind == "float" else _integer_forms(type)
        a, b, c = (self.value(type, depth - 1) for _ in range(3))
        shown = {"T": type, "S": type.scalar, "top": type.width - 1}
        form = choose.choice(forms).format(a=a, b=b, c=c, n=self.below(16, 0), **shown)
        return tamed(type, form)

    def condition(self, depth=0):
        choose, type = self.random, self.any_type()
        roll = choose.random()
        if depth >= 0 and roll < 0.25:
            joint = choose.choice(["&&", "||", "^^", "&& !"])
            return f"({self.condition(depth - 1)} {joint} {self.condition(depth - 1)})"
        if roll < 0.6:
            return f"({self.below(choose.randint(2, 4), depth)} {choose.choice(['==', '!='])} 0u)"
        a, b = self.value(type, depth), self.value(type, depth)
        if type.size == 1:
            return f"({a} {choose.choice(['<', '<=', '>', '>=', '==', '!='])} {b})"
        test = choose.choice(["lessThan", "greaterThanEqual", "equal", "notEqual"])
        return f"{choose.choice(['any', 'all'])}({test}({a}, {b}))"

    def of_subgroup(self, type, is_whole):
        """Unless the subgroup `is_whole`, no invocation reads one that may be inactive."""
        choose, x, is_float = self.random, self.value(type, 1), type.kind == "float"
        ballot = f"subgroupBallot({self.condition(-1)})"
        name = choose.choice(["Add", "Min", "Max"] + ["Mul", "And", "Or", "Xor"] * (not is_float))
        forms = [
            f"subgroup{name}({x})",
            f"subgroupInclusive{name}({x})",
            f"subgroupExclusive{'Add' if is_float else name}({x})",
            f"subgroupClustered{name}({x}, {choose.choice([1, 2, 4])})",
            f"subgroupBroadcastFirst({x})",
            f"subgroupShuffle({x}, subgroupBallotFind{choose.choice('LM')}SB(subgroupBallot(true)))",
            f"subgroupBallot{choose.choice(['', 'Inclusive', 'Exclusive'])}BitCount({ballot})",
            f"({ballot} & gl_Subgroup{choose.choice(['Eq', 'Lt', 'Le', 'Gt', 'Ge'])}Mask).x & 255u",
            f"subgroupBallotBitExtract({ballot}, {self.below(8, 0)})",
            f"subgroupInverseBallot({ballot})",
            f"subgroup{choose.choice(['All', 'Any', 'Or', 'InclusiveXor'])}({self.condition(-1)})",
            f"subgroupAllEqual({x})",
            "subgroupElect()",
        ]
        lane = "gl_SubgroupInvocationID"
        moves = [
            f"subgroupShuffle({x}, {self.below(8, 0)})",
            f"subgroupShuffleXor({x}, {choose.randrange(8)}u)",
            f"mix({type}(0), subgroupShuffleUp({x}, 2u), {_bools(type)}({lane} >= 2u))",
            f"mix({type}(0), subgroupShuffleDown({x}, 3u), {_bools(type)}({lane} < 5u))",
            f"subgroupBroadcast({x}, {choose.randrange(8)}u)",
            f"subgroupQuadBroadcast({x}, {choose.randrange(4)}u)",
            f"subgroupQuadSwap{choose.choice(['Horizontal', 'Vertical', 'Diagonal'])}({x})",
            f"subgroupRotate({x}, {choose.randrange(8)}u)",
        ]
        return tamed(type, choose.choice(moves if is_whole else forms))


def _bools(type):
    return "bool" if type.size == 1 else f"bvec{type.size}"


def _integer_forms(type):
    forms = [f"{{a}} {sign} {{b}}" for sign in "+-*&|^+*"]
    forms += ["~{a}", "-{a}", "min({a}, {b})", "max({a}, {b})"]
    forms += ["{a} << ({b} & {T}({top}))", "{a} >> ({b} & {T}({top}))"]
    forms += ["{a} / (({b} & {T}(63)) + {T}(1))", "({a} & {T}(127)) % (({b} & {T}(15)) + {T}(1))"]
    forms += ["clamp({a}, {b} & {T}(15), ({c} & {T}(63)) + {T}(15))"]
    if type.kind == "int":
        forms += ["abs({a})", "sign({a})", "{a} / ({T}(-2) - ({b} & {T}(7)))"]
    if type.width == 32:
        forms += ["bitCount({a})", "findLSB({a})", "findMSB({a})", "bitfieldReverse({a})"]
        forms += ["bitfieldExtract({a}, int({n}), 9)", "bitfieldInsert({a}, {b}, 5, int({n}))"]
    if type.size > 1:
        forms += ["mix({a}, {b}, lessThan({c}, {T}(9)))"]
    elif type == UINT:
        forms += ["pack32(unpack8({a}).wzxy)", "pack32(unpack16({a}).yx)"]
        forms += ["unpack32(uint64_t({a}) * uint64_t({b})).y"]
    return forms


def _float_forms(type):
    forms = ["{a} + {b}", "{a} - {b}", "{a} * {b}", "-{a}", "abs({a})", "sign({a})"]
    forms += ["min({a}, {b})", "max({a}, {b})", "step({a}, {b})", "fma({a}, {b}, {c})"]
    # lavapipe rounds a double that lies halfway towards zero.
    roundings = ["floor", "ceil", "trunc"] + ["roundEven"] * (type.width < 64)
    forms += [f"{name}({{a}} * {{S}}(0.25))" for name in roundings]
    forms += ["fract({a} * {S}(0.25)) * {S}(4)", "clamp({a}, {T}(-3), abs({b}))", "dot({a}, {b})"]
    forms += ["mix({a}, {b}, {T}(0.5)) * {S}(2)"]
    if type.size > 1:
        forms += [
            "outerProduct({a}, sign({b})) * {c}",
            "{a} * transpose(outerProduct(sign({b}), {c}))",
        ]
    return forms + ["cross({a}, {b})"] * (type.size == 3)
