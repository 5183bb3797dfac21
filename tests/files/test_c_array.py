import io
import re
import shutil
import struct
import subprocess

import pytest

import spvtables as spv
from spvtables._files.c_names import TAKEN, TAKEN_IN_CPP, name_after
from tests.support import CLEAN, EDGES, words_of

BIG = struct.pack(f">{len(CLEAN) // 4}I", *words_of(CLEAN))
needs_compilers = pytest.mark.skipif(
    not (shutil.which("gcc") and shutil.which("g++")), reason="needs gcc and g++"
)


@pytest.mark.parametrize("path", EDGES, ids=lambda path: path.name)
def test_c_arrays_load_back(path):
    module = spv.load(path)
    again = spv.load(io.BytesIO(spv.to_c_array(module).encode()))
    order = "<" if module.header.byte_order == "little" else ">"
    values = [word for (word,) in struct.iter_unpack(f"{order}I", path.read_bytes())]
    assert words_of(spv.encode(again)) == values


def test_a_big_endian_module_gives_its_word_values():
    assert [int(word, 16) for word in re.findall(r"0x\w+", spv.to_c_array(BIG))] == words_of(CLEAN)


@pytest.mark.parametrize(
    "name", ["", "1a", "a-b", "a\n", "int", "uint32_t", "__LINE__", "\u00e9", "a[];int b"]
)
def test_names_are_checked(name):
    with pytest.raises(spv.SpirvError, match="C identifier"):
        spv.to_c_array(CLEAN, name=name)


@pytest.mark.parametrize(
    ("name", "declared"), [("code", ["code"]), ("main", ["main_"]), ("class", ["class_", "class"])]
)
def test_a_name_that_is_taken_gets_an_underscore(name, declared):
    source = spv.to_c_array(CLEAN, name=name)
    assert re.findall(r"uint32_t (\w+)\[\]", source) == declared
    assert spv.encode(spv.load(io.BytesIO(source.encode()))) == CLEAN


def test_names_after_files():
    files = ["main.spv", "main", "class", "2 d.spv", "-", "\u00e9"]
    names = ["main_spv", "spirv_main", "spirv_class", "spirv_2_d_spv", "spirv", "spirv"]
    assert list(map(name_after, files)) == names


@needs_compilers
@pytest.mark.parametrize(
    ("compiler", "file", "used"),
    [(["gcc"], "a.c", "class"), (["g++", "-std=c++20"], "a.cpp", "class_")],
)
def test_it_compiles_under_any_name_and_is_found_in_the_program(tmp_path, compiler, file, used):
    others = sorted((TAKEN | TAKEN_IN_CPP) - {"class"})
    (tmp_path / file).write_text(
        "#include <errno.h>\n#include <stdio.h>\n"
        + "".join(spv.to_c_array(CLEAN[:20], name=name) for name in others)
        + spv.to_c_array(BIG, name="class")
        + f"int main(void) {{ return !fwrite({used}, sizeof {used}, 1, stdout); }}\n"
    )
    flags = ["-O1", "-Wall", "-Wno-unused-const-variable", "-Werror", "-pedantic"]
    subprocess.run([*compiler, *flags, file, "-o", "a"], cwd=tmp_path, check=True)
    assert subprocess.check_output([tmp_path / "a"]) == CLEAN
    assert [spv.encode(each) for each in spv.find_modules((tmp_path / "a").read_bytes())] == [CLEAN]
