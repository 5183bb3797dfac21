"""Number literals in both directions, against the reference."""

import random
import struct
from decimal import Decimal, getcontext

import pytest

import spvtables as spv
from tests.conformance import reference
from tests.conformance.comparing import compare_assembly, compare_disassembly, or_refusal

# declaration -> (width, fraction bits)
FLOATS = {
    "4 Float4E2M1EXT": (4, 1),
    "6 Float6E2M3EXT": (6, 3),
    "6 Float6E3M2EXT": (6, 2),
    "8 Float8E4M3EXT": (8, 3),
    "8 Float8E5M2EXT": (8, 2),
    "16": (16, 10),
    "16 BFloat16KHR": (16, 7),
    "32": (32, 23),
    "64": (64, 52),
}
# These take a literal only if they can hold it exactly, and have one pattern that has no text.
EXACT = {"8 Float8UnsignedE8M0EXT": 0xFF, "8 MXInt8EXT": 0x80}
ODD_SPELLINGS = """
    0 -0 +0 +5 --5 +-5 -+5 5- 010 08 -010 0x 0X1f -0x1 +0x1 0xg 1_0 1e 1e+ 1e5 1E-5 1. .5 . -.
    1.5 1.5f 1..5 inf -inf nan 0b1 0o7 1L \u0661 0x1p0 0x1P0 0x1p 0x1.8 0x.8p1 0x.p0 0xp0 0x1p+-1
    0x1p1.5 -0x0p0 1e400 1e-400 -1e-400 0x1p-99999999999 00000000000000000000000001
    99999999999999999999999 "1" %1
""".split()


def constants(declaration, literals):
    lines = (f"%c{number} = OpConstant %t {each}" for number, each in enumerate(literals))
    return "\n".join([f"%t = {declaration}", *lines])


def has_no_infinity(declaration):
    return any(each in declaration for each in ("E2M1", "E2M3", "E3M2", "E4M3"))


def is_misread(declaration, literal, bits):
    """By the reference, as docs/differences.md says. test_small_floats.py has the right values."""
    if not has_no_infinity(declaration):
        return False
    width, fraction_bits = FLOATS[declaration.removeprefix("OpTypeFloat ")]
    top = (1 << width - 1 - fraction_bits) - 1
    exponent = bits >> fraction_bits & top
    return exponent == 0 and width < 8 if "p" in literal else exponent == top


def compare_literals(declaration, literals):
    """Those that we accept go in one module; each that we refuse must be refused on its own."""
    accepted = []
    for literal in dict.fromkeys(literals):
        text = constants(declaration, [literal])
        if data := or_refusal(spv.assemble, text):
            if not is_misread(declaration, literal, spv.decode(data)[1].words[3]):
                accepted.append(literal)
        elif not (has_no_infinity(declaration) and "p" in literal and reference.assemble(text)):
            compare_assembly(text)
    text = constants(declaration, accepted)
    if spv.assemble(text) != reference.assemble(text):
        for literal in accepted:
            compare_assembly(constants(declaration, [literal]))
    compare_disassembly(spv.assemble(text))


@pytest.mark.parametrize("declaration", FLOATS)
def test_float_bits(declaration):
    width, fraction_bits = FLOATS[declaration]
    patterns = range(1 << width)
    if width > 16:
        chance = random.Random(width)
        ends = [0, 1, 2, 1 << fraction_bits - 1, (1 << fraction_bits) - 1]
        patterns = [
            top << fraction_bits | end for top in range(1 << width - fraction_bits) for end in ends
        ]
        patterns += [chance.getrandbits(width) >> chance.choice([0, 0, 12]) for _ in range(20000)]
    literals = [
        " ".join(f"!{bits >> at & 0xFFFFFFFF}" for at in range(0, width, 32)) for bits in patterns
    ]
    data = compare_assembly(constants(f"OpTypeFloat {declaration}", literals), what=declaration)
    compare_disassembly(data)
    # The reference misreads its own text for the subnormals of the narrowest types.
    assert (reference.assemble(spv.disassemble(data)) == data) == (width >= 8)
    assert spv.assemble(spv.disassemble(data)) == data
    exact = spv.disassemble(data, exact=True)
    assert spv.assemble(exact, exact=True) == data
    assert reference.assemble(exact, "--preserve-numeric-ids")[20:] == data[20:]


@pytest.mark.parametrize("declaration", EXACT)
def test_floats_that_are_never_rounded(declaration):
    declared = f"OpTypeFloat {declaration}"
    data = compare_assembly(constants(declared, [f"!{bits}" for bits in range(258)]))
    compare_disassembly(data)
    printed = [line.split()[-1] for line in spv.disassemble(data).splitlines()[-258:]]
    values = [each.operands[0] for each in spv.decode(data)[1:]]
    near = [repr(value * (1 + step)) for value in values[::16] for step in (2**-52, 2**-30, -2)]
    long = ["1.0000000000000001", "0x1.00000000000001p0", "0x1.fffffffffffffffp-1", "0x1.8p1024"]
    compare_literals(declared, [*ODD_SPELLINGS, *printed, *map(repr, values), *near, *long])
    assert reference.assemble(constants(declared, [printed[EXACT[declaration]]])) is None


@pytest.mark.parametrize("declaration", FLOATS)
def test_float_spellings(declaration):
    width, fraction_bits = FLOATS[declaration]
    chance = random.Random(declaration)
    reach = (1 << width - fraction_bits - 2) + fraction_bits + 3
    literals = list(ODD_SPELLINGS)
    for _ in range(2500 if width >= 8 else 400):
        sign, exponent = chance.choice(["", "", "-", "+"]), chance.randint(
            -reach, reach - fraction_bits
        )
        whole, fraction = (
            "".join(chance.choices("00018f123456789abcdeF", k=chance.randint(0, most)))
            for most in (2, 18)
        )
        literals.append(f"{sign}0x{whole}.{fraction}p{exponent}")
        literals.append(
            f"{sign}{Decimal(chance.uniform(1, 2)) * 2 ** Decimal(exponent):.{chance.randint(0, 20)}e}"
        )
    compare_literals(f"OpTypeFloat {declaration}", literals)


@pytest.mark.parametrize("declaration", [name for name in FLOATS if FLOATS[name][0] <= 16])
def test_every_narrow_float_as_a_decimal(declaration):
    declared = f"OpTypeFloat {declaration}"
    patterns = [f"!{bits}" for bits in range(1 << FLOATS[declaration][0])]
    values = [
        each.operands[0] for each in spv.decode(spv.assemble(constants(declared, patterns)))[1:]
    ]
    compare_literals(declared, map(repr, values))


def test_decimals_between_two_floats():
    getcontext().prec = 200
    chance = random.Random(1)
    literals = []
    for bits in [0, 0x7F7FFFFE, 0x007FFFFF, *(chance.randrange(0x7F7FFFFF) for _ in range(2000))]:
        low, high = (
            Decimal(each) for each in struct.unpack("<2f", struct.pack("<2I", bits, bits + 1))
        )
        tie = (low + high) / 2
        literals += [f"{tie * (1 + step * Decimal('1e-40')):e}" for step in (-1, 0, 1)]
    overflow = 2**128 - 2**103
    for declaration in ("OpTypeFloat 32", "OpTypeFloat 16 BFloat16KHR"):
        compare_literals(declaration, [*literals, *(str(overflow + step) for step in (-1, 0, 1))])


@pytest.mark.parametrize("signed", [0, 1])
@pytest.mark.parametrize("width", [1, 8, 16, 24, 32, 48, 64])
def test_integers(width, signed):
    chance = random.Random(width)
    values = [(1 << bits) + step for bits in (width - 1, width, 32, 63, 64) for step in (-1, 0, 1)]
    values += [chance.getrandbits(width) for _ in range(20)]
    literals = [
        sign + form.format(value)
        for value in values
        for form in ("{}", "{:#x}", "0{:o}")
        for sign in ("", "-", "+")
    ]
    compare_literals(f"OpTypeInt {width} {signed}", ODD_SPELLINGS + literals)


@pytest.mark.parametrize("form", ["OpLine %1 {} 0", "!1 {}", "!{}", "OpUnknown({}, 1)"])
def test_untyped_numbers(form):
    for literal in [*ODD_SPELLINGS, "65535", "65536", "4294967295", "4294967296", "-2147483648"]:
        compare_assembly(form.format(literal))
