import io
import random
import struct
import tracemalloc

import pytest

import spvtables as spv
from tests.support import CLEAN, DATA, binary, words_of

WORDS = words_of(CLEAN)
BIG = struct.pack(f">{len(WORDS)}I", *WORDS)


def listed(form, values=WORDS, separator=", "):
    return separator.join(map(form.format, values))


def load(text, **options):
    return spv.encode(
        spv.load(io.BytesIO(text.encode(options.get("encoding", "utf-8"))), **options)
    )


SPELLINGS = {
    "x prefix": listed("x{:x}", separator=" "),
    "capitals": listed("0X{:08X}"),
    "bare unpadded words": listed("{:x}", separator="\n"),
    "bare bytes": listed("{:02x}", CLEAN, " "),
    "bare bytes with commas": listed("{:02X}", CLEAN, ","),
    "x bytes": listed("x{:x}", CLEAN),
    "groups of two": CLEAN.hex(" ", 2),
    "groups of four": CLEAN.hex(" ", 4),
    "byte-order mark": "\ufeff" + listed("{:#x}", separator=",\u00a0"),
    "suffixes": f"constexpr std::array<uint32_t, 185> code{{{{ {listed('{:#x}UL')}, }}}};",
    "decimal bytes": f"#if 0\n; SPIR-V (1.0)\n#endif\nconst BYTE g_main[] =\n{{ {listed('{:3}', CLEAN)} }};",
    "signed bytes": f"byte[] a = {{{listed('{}', struct.unpack('740b', CLEAN))}}};",
    "casts": f"char a[740] = {{{listed('(char)0x{:02x}', CLEAN)}}};",
    "macros": f"{{{listed('UINT32_C({:#x})')}}}",
    "comments": f"/* {{ 0x07230203 */ int a[] = {{ // 1, 2\n{listed('{:#x} /* 5 */')} }}; int n = 185;",
    "another array first": f"int sizes[] = {{1, 2, 3}};\nint a[] = {{{listed('{:#x}')}}};",
    "a magic constant": f"const int magic = 0x07230203;\nint a[] = {{{listed('{:#x}')}}};",
    "carriage returns alone": f"// 1\r#pragma once\r{listed('{:#x}')}",
    "a string that holds a comment": f'char *p = "a/*.frag"; int a[] = {{{listed("{:#x}")}}};',
    "a check of the magic": f'int a[] = {{{listed("{:#x}")}}}; assert(a[0] == 0x07230203, "no");',
    "a macro": "#ifndef A\n#define A { \\\n" + listed("{:#x}", separator=", \\\n") + "}\n#endif",
    "disabled code": f"{{{listed('{:#x}')},\n#if 0\n1, /*\n#endif\n}}",
    "a guard around bare words": f"#ifdef A\n{listed('{:#x}')}\n#endif\n",
    "escapes": 'char a[] = "' + listed("\\x{:02x}", CLEAN, "") + '";',
    "std::byte": f"{{{listed('std::byte{{{:#x}}}', CLEAN)}}}",
    "digit separators": f"#[rustfmt::skip] const A: &[u32] = &[{listed('{:#_x}')}];",
    "colons": CLEAN.hex(":"),
    "hexdump": listed("{:#010x}") + ", 0x        , 0x        ,",
    "rust": f"pub const A: [u32; 185] = [{listed('{:#x}_u32')}];",
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_spellings(name):
    assert load(SPELLINGS[name]) == CLEAN


@pytest.mark.parametrize(
    "text",
    [BIG.hex(), BIG.hex(" "), listed("{:#x}", BIG), listed("{:#x}", words_of(BIG))],
    ids=range(4),
)
def test_big_endian(text):
    assert load(text) == BIG


def test_encoding():
    assert load(listed("{:#x}"), encoding="utf-16") == CLEAN
    with pytest.raises(spv.DecodeError, match="--encoding utf-16"):
        spv.load(io.BytesIO(listed("{:#x}").encode("utf-16")))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{0x07230203, 0x10000,\n 0x1g}", "line 2, column 2 .*'0x1g'"),
        ("{0x07230203, 0x100000000}", "0x100000000"),
        ("{3, 2, 35, 7, 256}", "'256'"),
        (f"int a[] = {{{listed('{:#x}')}", "expected '}'"),
        (f"{{{listed('{:#x}')}, F(1)}}", "'F'"),
        (f"{listed('{:#x}', WORDS[:7])}; {listed('{:#x}', WORDS[7:])}", "expected a number"),
        (f"{{{listed('{:#x}')}}}" * 2, "2 modules; use `spvtables extract`"),
        (CLEAN.hex()[:-2], "whole number of words"),
        (CLEAN.hex()[:-1], "does not belong"),
        (f"{{{listed('{:#x}')},\n#ifdef A\n0x10000\n#endif\n}}", "conditional directive"),
    ],
    ids=range(10),
)
def test_a_damaged_listing_is_never_read_in_part(text, message):
    with pytest.raises(spv.DecodeError, match=message):
        load(text)


def elements(data, code):
    """As a tool writes them, with zeros to fill the last."""
    size = struct.calcsize(code)
    return [value for (value,) in struct.iter_unpack(code, data + bytes(-len(data) % size))]


# 185 words, which leave half of a 64-bit number empty; and 8, of which the last is a real zero.
ODD, EVEN = CLEAN, binary((spv.Op.Decorate, 1, 0))


@pytest.mark.parametrize("data", [ODD, EVEN, BIG], ids=["odd", "even", "big-endian"])
@pytest.mark.parametrize("code", ["<H", ">H", "<h", "<Q", ">Q", "<q"])
@pytest.mark.parametrize("form", ["{:#x}", "{}", "(unsigned long long){}ULL"])
def test_arrays_of_16_and_64_bit_numbers(data, code, form):
    array = f"const T data[] = \n{{\n{listed(form, elements(data, code))}, \n}};\n\n"
    text = f"{array}const size_t data_sizeInBytes = {len(data)};\n"
    assert load(text) == data
    assert [spv.encode(each) for each in spv.find_modules(text.encode())] == [data]


@pytest.mark.parametrize(("form", "code"), [("{:04x}", "<H"), ("{:016x}", "<Q")])
def test_dumps_of_16_and_64_bit_numbers(form, code):
    assert load(listed(form, elements(CLEAN, code), " ")) == CLEAN


def test_a_number_too_wide_for_its_array():
    with pytest.raises(spv.DecodeError, match="'0x10000' does not belong in a list of 16-bit"):
        load("{0x0203, 0x0723, 0x10000}")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_large_listing_may_hold_stray_bytes(encoding):
    comments = "// \u00e9\ufffd\x01 and a line of text to go with it\r\n" * 20_000
    assert load(comments + listed("{:#x}") + "\0" * 4096, encoding=encoding) == CLEAN


SIZE = 8 << 20
NOISE = random.Random(0).randbytes(SIZE)


@pytest.mark.parametrize(
    "data",
    [NOISE, bytes(SIZE), b"\xff" * SIZE, b"#!/bin/sh\n" * 200_000 + NOISE],
    ids=["random", "zeros", "ones", "text first"],
)
def test_a_large_binary_is_refused_without_being_read_as_text(data, tmp_path):
    (tmp_path / "a").write_bytes(data)
    spv.load(DATA / "forms" / "clean.spv")  # So that no import is counted.
    tracemalloc.start()
    try:
        with pytest.raises(spv.DecodeError, match="not a SPIR-V binary"):
            spv.load(tmp_path / "a")
        assert spv.find_modules(data) == []
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 2 * len(data)
