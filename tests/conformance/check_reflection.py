"""Reflection against SPIRV-Reflect and SPIRV-Cross, and host layouts against C compilers."""

import ctypes
import json
import subprocess
from functools import cache

import pytest
import yaml

import spvtables as spv
from spvtables._cli.block_tables import blocks_of
from spvtables._reflect.types import base_of, innermost
from tests.conformance import reference
from tests.support import blocks, run_example, shaders

EXPECTED = reference.inputs("*.spv.yaml")
UNUSED = 1
# Filling a larger block takes seconds, so only its sizes and the assertions of its C are checked.
LARGEST_FILLED = 200_000
# Where the disassembly shows the expected file to be wrong about a member's use. SPIRV-Reflect does
# not follow an access chain of an access chain, and misses a use of a whole struct or of a length.
CALLS_USED_MEMBERS_UNUSED = """
    append_consume array_length_from_access_chain atomics_1 copy_array_1 copy_array_3 copy_memory
    copy_struct_1 counter_buffers descriptor_indexing_1 runtime_array_of_array_of_struct structuredbuffer
""".split()
CALLS_UNUSED_MEMBERS_USED = "slang/bindless.frag slang/bindless.vert push_constant_basic_2".split()


def members_beside(type, theirs, path=()):
    """Each member at any depth: its path, and what we and the expected file say of it."""
    pairs = zip(innermost(type).members, theirs["members"] or [], strict=True)
    for index, (member, expected) in enumerate(pairs):
        if expected != ["recursive"]:
            yield (*path, index), member, expected
            if innermost(member.type).kind == "struct":
                yield from members_beside(member.type, expected, (*path, index))


def innermost_stride(array):
    while array.element.kind == "array":
        array = array.element
    return array.stride


@pytest.mark.parametrize("path", EXPECTED, ids=str)
def test_strides_and_member_use(path):
    loader = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
    module = yaml.load(path.read_text(), loader)["module"]
    face = spv.reflect(spv.load(path.with_suffix("")))
    bindings = {each["spirv_id"]: each["block"] for each in module["descriptor_bindings"] or []}
    pairs = [(each, bindings[each.id]) for each in face.resources]
    pairs += zip(face.push_constants, module["push_constants"] or [], strict=True)
    ours_where_disputed = set()
    for block, theirs in pairs:
        for steps, member, expected in members_beside(block.type, theirs):
            assert (member.matrix_stride or 0) == expected["numeric"]["matrix"]["stride"]
            # It gives no stride for an array of pointers.
            if member.type.kind == "array" and innermost(member.type).kind != "pointer":
                assert innermost_stride(member.type) == expected["array"]["stride"]
            if (used := block.uses_member(*steps)) == bool(expected["flags"] & UNUSED):
                ours_where_disputed.add(used)
    name = path.as_posix().removesuffix(".spv.yaml")
    assert (True in ours_where_disputed) == name.endswith(
        tuple(f"/{each}" for each in CALLS_USED_MEMBERS_UNUSED)
    )
    assert (False in ours_where_disputed) == name.endswith(
        tuple(f"/{each}" for each in CALLS_UNUSED_MEMBERS_USED)
    )


@cache
def binaries():
    found = {str(path): path.read_bytes() for path in reference.inputs("*.spv")}
    for path in reference.inputs("*.spvasm"):
        try:
            found[str(path)] = spv.assemble(reference.text_of(path))
        except spv.AssemblyError:
            continue
    return found | {name: spv.encode(module) for name, module in shaders.AWKWARD_BLOCKS.items()}


@cache
def interfaces():
    return {name: spv.reflect(spv.decode(data)) for name, data in binaries().items()}


def assert_same_offsets(type, theirs, types):
    for member, expected in zip(innermost(type).members, types[theirs]["members"], strict=True):
        assert member.offset == expected.get("offset")
        assert member.matrix_stride == expected.get("matrix_stride")
        if member.type.kind in ("array", "runtime_array"):
            assert member.type.stride == expected.get("array_stride")
        if innermost(member.type).kind == "struct":
            assert_same_offsets(member.type, expected["type"], types)


def test_offsets_agree_with_spirv_cross():
    compared = 0
    for name, face in interfaces().items():
        ours = {(each.set, each.binding): each for each in face.resources}
        if len(ours) < len(face.resources) or not blocks_of(face):
            continue  # Its output does not tell the blocks of one slot apart.
        command = ["spirv-cross", "-", "--reflect"]
        result = subprocess.run(command, input=binaries()[name], capture_output=True)
        if result.returncode or name in shaders.AWKWARD_BLOCKS:
            continue
        theirs = json.loads(result.stdout)
        for block in theirs.get("ubos", []) + theirs.get("ssbos", []):
            if "binding" in block:
                resource = ours[block.get("set", 0), block["binding"]]
                assert_same_offsets(resource.type, block["type"], theirs["types"])
                compared += 1
    assert compared


@cache
def host_layouts():
    """Only a module that Vulkan refuses may have a block without a layout."""
    found = {}
    for name, face in interfaces().items():
        for block in blocks_of(face):
            try:
                host = spv.HostLayout(block.type)
            except spv.LayoutError:
                assert not reference.is_valid(binaries()[name], "--target-env", "vulkan1.3"), (
                    name,
                    block,
                )
            else:
                found.setdefault(host.to_c(), host)
    return list(found.values())


def test_pack_ctypes_and_numpy_agree():
    for host in host_layouts():
        if host.size_for(int(host.stride is not None)) <= LARGEST_FILLED:
            blocks.assert_python_forms_agree(host, length=2)
        assert ctypes.sizeof(host.ctype) == host.dtype.itemsize == host.size
        assert 0 <= host.size - host.type.size - base_of(host.type) < 32


@cache
def program_that_prints_every_block():
    """Its source and what it must print. Of a long block, some 200 numbers are set."""
    headers, functions, expected = [], [], []
    for number, host in enumerate(host_layouts()):
        headers.append(host.to_c(name="Whole", prefix=f"b{number}_"))
        length = int(host.stride is not None)
        if not 0 < host.size_for(length) <= LARGEST_FILLED:
            continue
        _, numbers = blocks.filled(host.type, length)
        paths = [path for path, _ in blocks.ctypes_leaves(host.ctype_for(length)())]
        step = len(numbers) // 200 + 1
        chosen = list(zip(paths, blocks.with_halves_as_bits(numbers), strict=True))[::step]
        body = "".join(f"block{path} = {value};" for path, value in chosen)
        functions.append(f"{{ static b{number}_Whole block; {body} show(&block, sizeof block); }}")
        expected.append(blocks.bytes_of(numbers[::step], host.size_for(length)))
    show = "static void show(const void *data, size_t size) { fwrite(data, 1, size, stdout); }"
    lines = [*headers, "#include <stdio.h>", show, "int main(void) {", *functions, "return 0; }\n"]
    return "\n".join(lines), b"".join(expected)


@pytest.mark.parametrize("compiler", ["gcc -x c -std=c11", "g++ -x c++ -std=c++11"])
def test_the_c_compiles_and_agrees(compiler, tmp_path):
    source, expected = program_that_prints_every_block()
    strict = ["-Wall", "-Wextra", "-Werror", "-pedantic"]
    command = [*compiler.split(), *strict, "-", "-o", tmp_path / "blocks"]
    result = subprocess.run(command, input=source, text=True, capture_output=True)
    assert result.returncode == 0, result.stderr[:2000]
    assert subprocess.run([tmp_path / "blocks"], capture_output=True).stdout == expected


def test_the_example_gives_the_right_numbers_on_vulkan():
    def lit(x, y, z):
        x, y, z = 3 * z + 1, x + 2, 2 * y + 3
        return [x, y, z, 0.5 + 10 * x + 100 * (y + z)]

    assert json.loads(run_example("run_compute.py")) == [lit(n, 1, 2) for n in range(4)]
