"""`link` beside spirv-link, on real modules, on libclc, and on a Vulkan driver."""

import subprocess
from collections import Counter
from functools import cache
from random import Random

import numpy
import pytest

import spvtables as spv
from spvtables import Op
from tests.conformance import lavapipe, reference
from tests.support.linking import (
    buffer,
    calling,
    capabilities,
    exported,
    imported,
    library,
    linkage_of,
    shader,
    split,
)

_LARGEST = 100_000
VULKAN = "--target-env", "vulkan1.4"
LIBCLC = reference.inputs("spirv64-mesa3d-.spv", own=False)
LIBRARY = """#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { float values[]; } data;
const float table[3] = float[](1, 10, 100);
float scaled(const float x) { return x * table[gl_GlobalInvocationID.x % 3] + data.values[7]; }
double idle(double x) { return sqrt(x); }
"""


def theirs(tmp_path, modules, *flags):
    """What spirv-link makes of them, or None if it refuses."""
    paths = [tmp_path / f"{number}.spv" for number in range(len(modules))]
    for module, path in zip(modules, paths, strict=True):
        spv.save(module, path)
    words = [reference.tool("spirv-link"), "--use-highest-version", *flags, *paths, "-o", "-"]
    result = subprocess.run(words, capture_output=True)
    return None if result.returncode else spv.decode(result.stdout)


def ours(modules, *flags):
    try:
        return spv.link(modules, **{flag[2:].replace("-", "_"): True for flag in flags})
    except spv.LinkError:
        return None


def is_valid(module, *flags):
    return reference.is_valid(spv.encode(module), "--skip-block-layout", *flags)


@cache
def programs():
    """The valid inputs that have entry points and no linkage."""
    found = {}
    for path in reference.inputs("*.spv") + reference.inputs("*.spvasm"):
        try:
            is_text = path.suffix == ".spvasm"
            data = spv.assemble(reference.text_of(path)) if is_text else path.read_bytes()
            module = spv.decode(data, max_size=_LARGEST)
            if spv.validate(module).ok and module.find(Op.EntryPoint) and not linkage_of(module):
                found[path] = module
        except spv.SpirvError:
            continue
    return found


def code_of(module):
    """How often each instruction stands in the functions that an entry point reaches.

    Extended instructions without a value do not count, since spirv-link adds debug scopes.
    """
    graph = spv.call_graph(module)
    reached = (each for each in module.functions() if graph.is_reachable(each.id))
    names = (
        each.name
        for function in reached
        for each in function.instructions
        if not (each.opcode == Op.ExtInst and module.definition(each.type).opcode == Op.TypeVoid)
    )
    return Counter(name.replace("CopyLogical", "CopyObject") for name in names)


def interfaces(module):
    return [spv.reflect(module, entry_point=each) for each in spv.reflect(module).entry_points]


def test_a_module_that_is_split_links_back_to_itself(tmp_path):
    count = 0
    for path, module in programs().items():
        halves = split(module)
        if len(module.functions()) > 1 and all(spv.validate(each).ok for each in halves):
            count += 1
            linked = spv.link(halves, names=[f"{path}", "its library"])
            assert is_valid(linked), path
            assert is_valid(linked, *VULKAN) or not is_valid(module, *VULKAN), path
            assert code_of(linked) == code_of(module), path
            assert all(map(spv.same_layout, interfaces(module), interfaces(linked))), path
            if (peer := theirs(tmp_path, halves)) and is_valid(peer):
                assert code_of(linked) == code_of(peer) and len(linked) <= len(peer), path
    print(f"\n{count} modules were split and linked")
    assert count


def test_two_programs_keep_their_interfaces(tmp_path):
    paths, chance, counts = list(programs()), Random(1), Counter()
    for path in paths:
        pair = programs()[path], programs()[other := chance.choice(paths)].copy()
        for entry in pair[1].find(Op.EntryPoint):
            stage, function, name, *rest = entry.operands
            pair[1].replace(entry, entry.replace(operands=(stage, function, f"{name}'", *rest)))
        peer = theirs(tmp_path, pair)
        counts["valid from spirv-link"] += bool(peer and is_valid(peer))
        try:
            linked = spv.link(pair)
        except spv.LinkError as error:
            is_excused = "workgroup size" in str(error) or not (peer and is_valid(peer))
            assert is_excused, (path, other, error)
            counts["refused"] += 1
            continue
        counts["linked"] += 1
        assert is_valid(linked), (path, other)
        assert is_valid(linked, *VULKAN) or not all(is_valid(m, *VULKAN) for m in pair), (
            path,
            other,
        )
        raised = [module.copy() for module in pair]
        for module in raised:
            spv.edit.set_version(module, linked.header.version)
        before = [face for module in raised for face in interfaces(module)]
        for old, new in zip(before, interfaces(linked), strict=True):
            # Specialisation constants belong to a module as a whole.
            changes = [
                each for each in spv.layout_changes(old, new) if "specialisation" not in each
            ]
            assert changes == [], (path, other)
    print(f"\n{dict(counts)}")
    assert counts["linked"] >= counts["valid from spirv-link"] * 0.95


CASES = {
    "resolved": lambda: [calling("f"), library(exported("f") + exported("g"))],
    "missing": lambda: [calling("f"), library(exported("g"))],
    "missing and idle": lambda: [shader(imported("f")), library(exported("g"))],
    "twice": lambda: [calling("f"), library(exported("f")), library(exported("f"))],
    "another type": lambda: [shader(imported("f", "int")), library(exported("f"))],
    "two imports": lambda: [
        calling("f"),
        library(imported("f") + exported("g")),
        library(exported("f")),
    ],
    "entry points": lambda: [shader("OpNop"), shader("OpNop")],
    "memory models": lambda: [shader("OpNop"), library("OpMemoryModel Logical Simple")],
    "versions": lambda: [calling("f"), library(exported("f"), "spv1.5")],
}


@pytest.mark.parametrize("flags", ["", "--create-library", "--allow-partial-linkage"])
@pytest.mark.parametrize("case", CASES)
def test_the_verdict_and_the_linkage_are_the_reference_s(tmp_path, case, flags):
    modules = CASES[case]()
    linked, peer = ours(modules, *flags.split()), theirs(tmp_path, modules, *flags.split())
    assert (linked is None) == (peer is None)
    if linked:
        assert is_valid(linked) and linkage_of(linked) == linkage_of(peer)
        assert linked.header.version == peer.header.version and code_of(linked) == code_of(peer)


def kernel_calling(functions):
    """An OpenCL kernel that calls these exports of libclc, with undefined arguments."""
    program = spv.load(LIBCLC[0])
    lines, known, calls = [], {}, []

    def type_of(id):
        if id not in known:
            definition = program.definition(id)
            for part in definition.ids:
                type_of(part)
            known[id] = lines.append(str(definition))
        return f"%{id}"

    for at, (name, id) in enumerate(functions):
        returned, *taken = map(
            type_of, program.definition(kind := program.definition(id).ids[1]).ids
        )
        lines.append(f'OpDecorate %f{at} LinkageAttributes "{name}" Import')
        calls += [f"%u{at}_{n} = OpUndef {each}" for n, each in enumerate(taken)]
        arguments = " ".join(f"%u{at}_{n}" for n in range(len(taken)))
        calls.append(f"%c{at} = OpFunctionCall {returned} %f{at} {arguments}")
        lines.append(f"%f{at} = OpFunction {returned} None {type_of(kind)}")
        lines += [f"%p{at}_{n} = OpFunctionParameter {each}" for n, each in enumerate(taken)]
        lines.append("OpFunctionEnd")
    void = type_of(program.find(Op.TypeVoid)[0].result)
    lines += [f"%fn = OpTypeFunction {void}", f"%main = OpFunction {void} None %fn", "%l = OpLabel"]
    code = [each for each in calls if "OpUndef" not in each]
    undefined = [each for each in calls if "OpUndef" in each]
    needed = "Kernel Int8 Int16 Int64 Float16Buffer Float64 Vector16".split()
    heading = [f"OpCapability {each}" for each in needed]
    return shader(
        "\n".join([*heading, *lines, *code, "OpReturn", "OpFunctionEnd", *undefined]), "spv1.2"
    )


@pytest.mark.skipif(not LIBCLC, reason="libclc was not given")
def test_a_kernel_against_libclc(tmp_path):
    libclc = spv.load(LIBCLC[0])
    stated = (each.operands for each in libclc.find(Op.Decorate))
    exports = [(each[2], each[0]) for each in stated if each[-1] is spv.LinkageType.Export]
    functions = [each for each in exports if libclc.definition(each[1]).opcode == Op.Function]
    # libclc itself leaves ldexp for halves to the driver.
    kernel = kernel_calling(Random(1).sample([f for f in functions if "Dh" not in f[0]], 100))
    linked = spv.link([kernel, libclc])
    assert reference.is_valid(spv.encode(linked))
    peer = theirs(tmp_path, [kernel, libclc], "--allow-partial-linkage")
    assert code_of(linked) == code_of(peer)
    assert all(spv.call_graph(linked).is_reachable(each.id) for each in linked.functions())
    print(f"\n{len(linked):,} instructions against spirv-link's {len(peer):,}")


@pytest.mark.skipif(not LIBCLC, reason="libclc was not given")
def test_one_function_of_libclc_asks_little_of_a_device():
    call = imported("_Z3tanf") + "%y = OpFunctionCall %float %_Z3tanf %float_1"
    linked = spv.link([shader(f"OpCapability Kernel\n{call}", "spv1.0"), spv.load(LIBCLC[0])])
    assert reference.is_valid(spv.encode(linked), "--target-env", "opencl1.2")
    assert capabilities(linked).isdisjoint({"Float64", "Float16Buffer", "Vector16", "Linkage"})


@pytest.mark.parametrize("debug", ["", "-g", "-gVS"])
def test_a_library_from_glslang_runs_on_a_driver(debug):
    lib = spv.decode(lavapipe.compile_glsl(LIBRARY, "comp", "--no-link", *debug.split()))
    user = shader(f"""OpExecutionMode %main LocalSize 4 1 1 | {buffer()} {imported("scaled")}
        OpDecorate %id BuiltIn GlobalInvocationId | %id = OpVariable %ptr_Input_v3uint Input
        %xyz = OpLoad %v3uint %id | %x = OpCompositeExtract %uint %xyz 0
        %p = OpAccessChain %cell %data %int_0 %x | %old = OpLoad %float %p
        %new = OpFunctionCall %float %scaled %old | OpStore %p %new""")
    linked = spv.link([user, lib])
    assert reference.is_valid(spv.encode(linked), *VULKAN) and "Float64" not in capabilities(linked)
    given = {(0, 0): numpy.arange(8, dtype="f4")}
    expected = [7, 17, 207, 10, 4, 5, 6, 7]
    assert lavapipe.dispatch(spv.encode(linked), given, 1)[0, 0].tolist() == expected
    assert spv.run(linked, given)[0, 0].tolist() == expected
