"""Random compute shaders in GLSL, with every result defined.

They have what a compiler leaves for an optimiser: calls with `inout`, early returns, structs, arrays
and globals. Each of 16 invocations reads and writes its own 8 words at binding 0. Binding 1 is a
uniform block of 8 `uvec4`.
"""

import random

WORDS = 8

HEAD = """#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 16) in;
layout(constant_id = 0) const bool FLAG = false;
layout(constant_id = 1) const uint MODE = 2;
layout(binding = 0) buffer Data { uint data[]; };
layout(binding = 1) uniform Table { uvec4 table[4]; uvec4 other[4]; };
struct Inner { uvec2 pair; uint list[4]; };
struct Outer { uint one; Inner inner; uvec4 four; };
#define OWN(at) data[gl_LocalInvocationIndex * 8u + (at)]
"""
TYPES = ["uint", "uint", "uint", "bool", "uvec4", "uvec2", "uint[4]", "uvec4[4]", "Inner", "Outer"]
MEMBERS = {
    "Inner": {"pair": "uvec2", "list": "uint[4]"},
    "Outer": {"one": "uint", "inner": "Inner", "four": "uvec4"},
}


def random_shader(seed):
    return _Writer(random.Random(seed)).shader()


class _Writer:
    def __init__(self, chance):
        self.chance = chance
        self.count = 0
        self.variables = []
        self.functions = []
        self.result = "void"

    def name(self):
        self.count += 1
        return f"v{self.count}"

    def shader(self):
        pick, text = self.chance.choice, [HEAD]
        start = []
        for _ in range(self.chance.randrange(4)):
            type, name = pick(TYPES), self.name()
            text.append(f"{type} {name};")
            start.append(f"{name} = {self.value(type, 1)};")
            self.variables.append((name, type))
        text += [self.function() for _ in range(self.chance.randrange(5))]
        self.result = "void"
        body = [self.declaration() for _ in range(4)] + [self.statement(3, "") for _ in range(6)]
        body += [f"OWN({at}u) += {self.value('uint', 1)};" for at in range(WORDS)]
        return "\n".join([*text, "void main() {", *start, *body, "}"])

    def function(self):
        pick, outer = self.chance.choice, self.variables.copy()
        self.result, name = pick(["void", *TYPES]), self.name()
        parameters = [
            (pick(["in", "in", "const", "inout"]), pick(TYPES), self.name())
            for _ in range(self.chance.randrange(4))
        ]
        self.variables += [(each, type) for mode, type, each in parameters if mode != "const"]
        body = [f"OWN(0u) ^= {each};" for *kind, each in parameters if kind == ["const", "uint"]]
        body += [self.statement(2, "") for _ in range(self.chance.randrange(4))] + [self.leave()]
        self.variables = outer
        self.functions.append((name, self.result, parameters))
        listed = ", ".join(map(" ".join, parameters))
        return "\n".join([f"{self.result} {name}({listed}) {{", *body, "}"])

    def leave(self):
        return "return;" if self.result == "void" else f"return {self.value(self.result, 2)};"

    def declaration(self):
        type, name = self.chance.choice(TYPES), self.name()
        text = f"{type} {name} = {self.value(type, 2)};"
        self.variables.append((name, type))
        return text

    def block(self, depth, inside):
        outer = self.variables.copy()
        lines = [self.statement(depth - 1, inside) for _ in range(self.chance.randrange(3))]
        if self.chance.random() < 0.3:
            lines.append(self.chance.choice([self.leave(), *inside.split() * 3]))
        self.variables = outer
        return "{\n" + "\n".join(lines) + "\n}"

    def statement(self, depth, inside):
        """`inside` has the statements that can leave the constructs around it."""
        kind = self.chance.randrange(12 if depth else 6)
        if kind == 0:
            return self.declaration()
        if kind == 1:
            return f"OWN({self.chance.randrange(WORDS)}u) ^= {self.value('uint', 2)};"
        if kind == 2 and (call := self.call(None, 2)):
            return f"{call};"
        if kind < 6:
            place = self.place(type := self.chance.choice(TYPES))
            return f"{place} = {self.value(type, 2)};" if place else self.declaration()
        if kind < 9:
            text = f"if ({self.value('bool', 2)}) {self.block(depth, inside)}"
            return text + (f" else {self.block(depth, inside)}" if kind == 6 else "")
        if kind == 9:
            labels = self.chance.sample(["default", "case 0u", "case 1u", "case 2u"], 3)
            cases = [
                f"{label}: {self.block(depth, inside + ' break;')}"
                + self.chance.choice(["", "break;", "break;"])
                for label in labels
            ]
            return f"switch ({self.index(1)}) {{\n" + "\n".join(cases) + "\n}"
        return self.loop(depth)

    def loop(self, depth):
        at, body = self.name(), self.block(depth, "break; continue;")
        condition = self.value("bool", 1)
        step = self.call(None, 0) or "0"
        return self.chance.choice(
            [
                f"for (uint {at} = 0u; {at} < 3u; {at}++) {body}",
                f"for (uint {at} = 0u; {at} < 2u && {condition}; {at}++, {step}) {body}",
                f"{{ uint {at} = 0u; do {body} while (++{at} < 2u && {condition}); }}",
                f"{{ uint {at} = 0u; while (true) {{ if (++{at} > 2u) break; {body} }} }}",
                f"do {body} while (false);",
            ]
        )

    def index(self, depth):
        is_fixed = depth <= 0 or self.chance.random() < 0.7
        return f"{self.chance.randrange(4)}u" if is_fixed else f"({self.value('uint', 0)} & 3u)"

    def place(self, wanted):
        """A variable, or a part of one, that has the type."""
        found, waiting = [], self.variables.copy()
        for text, type in waiting:
            if type == wanted:
                found.append(text)
            elif type in MEMBERS:
                waiting += [(f"{text}.{name}", each) for name, each in MEMBERS[type].items()]
            elif type.endswith("]"):
                waiting.append((f"{text}[#]", type[:-3]))
            elif type == "uvec4":
                pair = "".join(self.chance.sample("xyzw", 2))
                waiting += [(f"{text}[#]", "uint"), (f"{text}.{pair}", "uvec2")]
            elif type == "uvec2":
                waiting.append((f"{text}.{self.chance.choice('xy')}", "uint"))
        text = self.chance.choice(found) if found else ""
        while "#" in text:
            is_fixed = self.chance.random() < 0.8
            index = self.index(0) if is_fixed else f"OWN({self.chance.randrange(WORDS)}u) & 3u"
            text = text.replace("#", index, 1)
        return text

    def call(self, wanted, depth):
        fitting = [each for each in self.functions if wanted in (None, each[1])]
        if not fitting:
            return None
        name, _, parameters = self.chance.choice(fitting)
        arguments = [
            self.place(type) if mode == "inout" else self.value(type, depth - 1)
            for mode, type, _ in parameters
        ]
        return f"{name}({', '.join(arguments)})" if all(arguments) else None

    def value(self, type, depth):
        roll = self.chance.random()
        if roll < (0.35 if depth > 0 else 0.7) and (place := self.place(type)):
            return place
        if depth > 0 and roll > 0.8 and (call := self.call(type, depth)):
            return call
        if depth > 0 and 0.7 < roll < 0.8:
            forms = [f"(<bool> ? <{type}> : <{type}>)"]
        elif type in MEMBERS:
            forms = [f"{type}({', '.join(f'<{each}>' for each in MEMBERS[type].values())})"]
        else:
            forms = _LEAVES[type] if depth <= 0 else _LEAVES[type][:2] + _OPERATIONS[type]
        first, *rest = self.chance.choice(forms).split("<")
        for piece in rest:
            part, _, after = piece.partition(">")
            first += self.value(part, depth - 1) + after
        return first.replace("@", "<")


# `<type>` stands for a value, and `@` for the less-than sign.
_LEAVES = {
    "uint": ["0u", "1u", "MODE", "7u", "~0u", "OWN(1u)", "OWN(2u)", "OWN(5u)", "table[1].y"],
    "bool": ["FLAG", "true", "false", "((OWN(3u) & 1u) == 0u)", "(OWN(4u) > OWN(6u))"],
    "uvec2": ["uvec2(<uint>, <uint>)", "uvec2(0)", "other[2].zx"],
    "uvec4": ["uvec4(<uvec2>, <uint>, <uint>)", "table[3]", "uvec4(1)", "uvec4(1, 2, 3, 4)"],
    "uint[4]": ["uint[4](<uint>, <uint>, 5u, <uint>)", "uint[4](4u, 3u, 2u, 9u)"],
    "uvec4[4]": ["table", "other"],
}
_OPERATIONS = {
    "uint": [
        *[f"(<uint> {sign} <uint>)" for sign in "+-*&|^"],
        *["(<uint> / (<uint> | 1u))", "(<uint> @@ (<uint> & 31u))", "(~<uint>)", "uint(<bool>)"],
        *["min(<uint>, <uint>)", "uint(-int(<uint>) >> 3)", "<uvec4>.z", "subgroupAdd(<uint>)"],
        "uint(float(<uint> & 255u) * 0.5 + 3.0)",
    ],
    "bool": [
        *["(<bool> && <bool>)", "(<bool> || <bool>)", "(!<bool>)", "(<bool> == <bool>)"],
        *["(<uint> @ <uint>)", "(int(<uint>) >= int(<uint>))", "(<uvec2> != <uvec2>)"],
    ],
    "uvec2": ["<uvec4>.wy", "<uvec2>.yx", "(<uvec2> * <uvec2>)", "uvec2(<uint>)"],
    "uvec4": ["<uvec4>.wxxz", "<uvec2>.xyyx", "(<uvec4> + <uvec4>)", "uvec4(<uvec4>.xyz, <uint>)"],
    "uint[4]": [],
    "uvec4[4]": ["uvec4[4](table[0], table[1], <uvec4>, table[3])"],
}
