"""Random structured programs, which can be run in Python and built with the Builder."""

import random

import spvtables as spv

CARRIED = 3


def draw(seed):
    return _statements(random.Random(seed), depth=3, in_loop=False, can_break=False)


def _statements(chance, depth, in_loop, can_break):
    def inner(**changes):
        return _statements(
            chance, depth - 1, **{"in_loop": in_loop, "can_break": can_break, **changes}
        )

    found = []
    for _ in range(chance.randint(1, 3)):
        first, second = chance.randrange(CARRIED), chance.randrange(CARRIED)
        kind = chance.choice(["mix", "if", "else", "for", "while", "switch"] if depth else ["mix"])
        if kind == "mix":
            found.append((kind, first, second))
        elif kind in ("if", "else"):
            found.append(("if", first, inner(), inner() if kind == "else" else None))
        elif kind == "switch":
            default = inner(can_break=True) if second else None
            found.append((kind, first, inner(can_break=True), inner(can_break=True), default))
        else:
            found.append((kind, first, inner(in_loop=True, can_break=True)))
    jumps = ["return"] * (depth < 3) + ["break"] * can_break + ["continue"] * in_loop
    return found + [(chance.choice(jumps),)] if jumps and chance.random() < 0.25 else found


def evaluate(program, argument):
    values = [argument, 1, 2]

    def run(statements):
        """Gives the jump that ended them, if any."""
        for kind, *parts in statements:
            jump = None
            if kind == "mix":
                values[parts[0]] = (3 * values[parts[0]] + values[parts[1]]) % 2**32
            elif kind == "if":
                jump = run(parts[1] if values[parts[0]] % 3 == 0 else parts[2] or [])
            elif kind == "switch":
                jump = run(
                    {0: parts[1], 1: parts[1], 3: parts[2]}.get(
                        values[parts[0]] % 5, parts[3] or []
                    )
                )
                jump = None if jump == "break" else jump
            elif kind in ("for", "while"):
                for number in (1, 2, 3):
                    values[parts[0]] = (values[parts[0]] + number) % 2**32
                    if (jump := run(parts[1])) in ("break", "return"):
                        break
                jump = jump if jump == "return" else None
            else:
                jump = kind
            if jump:
                return jump
        return None

    run(program)
    return (values[0] * values[1] + values[2]) % 2**32


class Writer:
    """Builds a program as a function from one integer to another."""

    def __init__(self, b):
        self.b, self.u32, self.truth = b, b.OpTypeInt(32, 0), b.OpTypeBool()

    def function(self, program):
        b, u32 = self.b, self.u32
        with b.function(u32, u32) as (function, argument):
            self.values = [b.carry(argument), b.carry(1, type=u32), b.carry(2, type=u32)]
            self.write([*program, ("return",)])
        return function

    def write(self, statements):
        for kind, *parts in statements:
            getattr(self, f"write_{kind}")(*parts)

    def remainder(self, index, divisor):
        return self.b.OpUMod(self.u32, self.values[index].value, self.b.constant(self.u32, divisor))

    def add(self, index, amount):
        self.values[index].value = self.b.OpIAdd(self.u32, self.values[index].value, amount)

    def write_mix(self, target, source):
        b, other = self.b, self.values[source].value
        self.values[target].value = b.OpIMul(
            self.u32, b.constant(self.u32, 3), self.values[target].value
        )
        self.add(target, other)

    def write_if(self, index, then, otherwise):
        b = self.b
        with b.if_(b.OpIEqual(self.truth, self.remainder(index, 3), b.constant(self.u32, 0))):
            self.write(then)
        if otherwise:
            with b.else_():
                self.write(otherwise)

    def write_switch(self, index, low, three, default):
        b = self.b
        with b.switch(self.remainder(index, 5)):
            with b.case(0, 1):
                self.write(low)
            if default:
                with b.default():
                    self.write(default)
            with b.case(3):
                self.write(three)

    def write_for(self, index, body):
        with self.b.for_range(1, 4) as number:
            self.add(index, number)
            self.write(body)

    def write_while(self, index, body):
        b, u32 = self.b, self.u32
        number = b.carry(0, type=u32)
        with b.while_(lambda: b.OpULessThan(self.truth, number.value, b.constant(u32, 3))):
            number.value = b.OpIAdd(u32, number.value, b.constant(u32, 1))
            self.add(index, number.value)
            self.write(body)

    def write_return(self):
        first, second, third = (each.value for each in self.values)
        self.b.return_(self.b.OpIAdd(self.u32, self.b.OpIMul(self.u32, first, second), third))

    def write_break(self):
        self.b.break_()

    def write_continue(self):
        self.b.continue_()


def library(**options):
    """A Builder for a module of functions, which needs no entry point."""
    b = spv.Builder(version=(1, 3), **options)
    b.OpCapability(spv.Capability.Shader)
    b.OpCapability(spv.Capability.Linkage)
    b.OpMemoryModel(spv.AddressingModel.Logical, spv.MemoryModel.GLSL450)
    return b
