"""Draws valid operands from the public descriptors, as values and as assembly text."""

import enum
import importlib
import itertools
import re

import spvtables as spv
from spvtables import Id, Op, grammar

PAIRS = {
    "PairIdRefIdRef": ("IdRef", "IdRef"),
    "PairIdRefLiteralInteger": ("IdRef", "LiteralInteger"),
    "PairLiteralIntegerIdRef": ("LiteralInteger", "IdRef"),
}
# Every id that is drawn is this value of type %1, so constants and switches have their context.
PRELUDE = '%1 = OpTypeInt 32 0\n%2 = OpUndef %1\n%3 = OpExtInstImport "{}"\n'
TYPE, VALUE, SET = Id(1), Id(2), Id(3)


def import_name(ext_set):
    for name in spv.ext.__all__:
        module = importlib.import_module(f"spvtables.ext.{name}")
        if any(
            info.opcode is member
            for info in grammar.ext_instructions(ext_set)
            for member in module.Op
        ):
            return module.IMPORT_NAME
    raise LookupError(ext_set)


def draw(operands, random, *, ext_set=None, force=None):
    """(value, token) for each operand. `force` is an enumerant and its spelling, used once."""
    force = [force] if force else []

    def enumerant(kind):
        entries = grammar.enumerants(kind, ext_set=ext_set)
        if force and force[0][0] in entries:
            info, spelling = force.pop()
            return [(info.value, spelling), *many(info.parameters)]
        if not isinstance(entries[0].value, enum.IntFlag):
            info = random.choice(entries)
            return [(info.value, info.name), *many(info.parameters)]
        bits = [each for each in entries if each.value.bit_count() == 1]
        chosen = sorted(
            random.sample(bits, random.randint(1, min(3, len(bits)))), key=lambda e: e.value
        )
        mask = type(chosen[0].value)(sum(each.value for each in chosen))
        text = "|".join(each.name for each in random.sample(chosen, len(chosen)))
        return [(mask, text), *many(p for each in chosen for p in each.parameters)]

    def one(kind):
        if kind in PAIRS:
            return [item for half in PAIRS[kind] for item in one(half)]
        if kind.startswith("Id"):
            return [(VALUE, f"%{VALUE}")]
        if kind in ("LiteralInteger", "LiteralContextDependentNumber"):
            number = random.choice([0, 1, 32, random.getrandbits(32)])
            return [(number, str(number))]
        if kind == "LiteralFloat":
            return [(0.375, "0.375")]
        if kind == "LiteralString":
            text = random.choice(["", "abc", "four", "na\u00efve ; x"])
            return [(text, f'"{text}"')]
        if kind == "LiteralSpecConstantOpInteger":
            info = grammar.instruction(random.choice(["IAdd", "VectorShuffle", "AccessChain"]))
            return [(info.opcode, info.name[2:]), *many(info.operands)]
        return enumerant(kind)

    def many(infos):
        drawn = []
        for info in infos:
            if info.kind in ("IdResultType", "IdResult"):
                continue
            most = {"": 1, "?": 1, "*": 3}[info.quantifier]
            count = 1 if force or not info.quantifier else random.randint(0, most)
            if info.quantifier == "?" and not count:
                break
            drawn += itertools.chain.from_iterable(one(info.kind) for _ in range(count))
        return drawn

    return many(operands)


def draw_instruction(info, random, *, force=None):
    """Operands for a core instruction, given the prelude with GLSL.std.450."""
    if info.opcode == Op.ExtInstImport:
        return [("OpenCL.std", '"OpenCL.std"')]
    if any(each.kind == "LiteralExtInstInteger" for each in info.operands):
        return draw_extended(grammar.ext_instruction("GLSL.std.450", "FMix"), random)
    drawn = draw(info.operands, random, force=force)
    if info.opcode == Op.TypeFloat and len(drawn) == 2:
        width = int(re.search(r"\d+", drawn[1][1])[0])  # As in Float6E2M3EXT.
        drawn[0] = (width, str(width))
    return drawn


def draw_extended(info, random, *, force=None):
    drawn = draw(info.operands, random, ext_set=info.set, force=force)
    return [(SET, f"%{SET}"), (info.opcode, info.name), *drawn]


def line(info, name, drawn):
    start = ["%9", "="] * info.has_result + [name] + [f"%{TYPE}"] * info.has_type
    return " ".join(start + [token for _, token in drawn])
