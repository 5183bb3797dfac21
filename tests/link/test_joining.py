"""What becomes one, and what must stay apart."""

import pytest

import spvtables as spv
from spvtables import Op
from tests.support import DATA, EXAMPLE_SHADERS, SHADERS
from tests.support.linking import (
    buffer,
    calling,
    capabilities,
    exported,
    function_names,
    imported,
    library,
    linkage_of,
    shader,
)


def load(name):
    return spv.load(EXAMPLE_SHADERS / f"{name}.spv")


def renamed(module, name):
    spv.edit.rename_entry_point(module, "main", name)
    return module


def reading(function="f", pointer="%p = OpAccessChain %cell %data %int_0 %int_0"):
    return exported(function, f"{pointer} | %r = OpLoad %float %p")


WRITING = "%p = OpAccessChain %cell %data %int_0 %int_0 | OpStore %p %float_1"


@pytest.mark.parametrize("path", SHADERS, ids=lambda path: path.name)
def test_one_module_alone_stays_what_it_is(path):
    module = spv.load(path)
    assert (
        spv.layout_changes(module, linked := spv.link([module], allow_partial_linkage=True)) == []
    )
    assert [len(each.instructions) for each in linked.functions()] == [
        len(each.instructions) for each in module.functions()
    ]


def test_each_stage_keeps_its_interface():
    stages = {"vertex": load("quad"), "fragment": load("tint")}
    linked = spv.link(stages.values())
    assert spv.validate(linked, target_env="vulkan1.0").ok
    for stage, module in stages.items():
        assert spv.same_layout(*(spv.reflect(each, entry_point=stage) for each in (module, linked)))
    constants = [(each.type, each.operands) for each in linked.find(Op.Constant)]
    assert len(set(constants)) == len(constants)


def test_clashes_name_both_modules():
    with pytest.raises(spv.LinkError, match="a and b both have a Fragment entry point 'main'"):
        spv.link([load("tint"), load("tint")], names="ab")
    kernel = spv.load(DATA / "shaders" / "kernel.spv")
    with pytest.raises(
        spv.LinkError, match=r"a has the memory model Logical GLSL450, but b has Ph"
    ):
        spv.link([load("tint"), kernel], names="ab")


def test_structs_are_merged_unless_their_names_or_layouts_differ():
    def user(entry, member, offset=0):
        text = f"""OpMemberName %S 0 "{member}" | OpMemberDecorate %S 0 Offset {offset}
            %S = OpTypeStruct %float"""
        return renamed(shader(text), entry)

    linked = spv.link([user("a", "x"), user("b", "x"), user("c", "y"), user("d", "x", 4)])
    names = [linked.name_of(each.result, member=0) for each in linked.find(Op.TypeStruct)]
    assert names == ["x", "y", "x"]


def test_a_struct_in_a_signature_is_merged_whatever_it_is_called():
    def struct(name):
        return f'OpName %In "{name}" | %In = OpTypeStruct %float | %S = OpTypeStruct %arr_In_2\n'

    user = shader(
        struct("Ours") + imported("f", takes="S") + "%y = OpFunctionCall %float %f %null_S"
    )
    code = exported("f", "%r = OpCompositeExtract %float %x 0 1 0", takes="S")
    linked = spv.link([library(struct("Theirs") + code), user])
    assert [linked.name_of(each.result) for each in linked.find(Op.TypeStruct)] == ["Ours", None]


def test_a_copy_between_two_types_that_become_one():
    text = "%A = OpTypeStruct %int | %B = OpTypeStruct %int | %b = OpCopyLogical %B %null_A"
    assert len(spv.link([shader(text, "spv1.4")]).find(Op.TypeStruct, Op.CopyObject)) == 2


def linked_list(value="float"):
    return """OpCapability PhysicalStorageBufferAddresses
        OpMemoryModel PhysicalStorageBuffer64 GLSL450
        OpMemberDecorate %Node 0 Offset 0 | OpMemberDecorate %Node 1 Offset 8
        %next = OpTypePointer PhysicalStorageBuffer %Node\n""".replace(
        "%next = ",
        f"OpTypeForwardPointer %next PhysicalStorageBuffer | %Node = OpTypeStruct %next %{value} | %next = ",
    )


def test_recursive_types_are_merged_and_told_apart():
    user = shader(linked_list() + imported("f", takes="next"), "spv1.5")
    code = exported("f", "%r = OpCopyObject %float %float_1", takes="next")
    linked = spv.link([user, library(linked_list() + code, "spv1.5")])
    assert len(linked.find(Op.TypeForwardPointer)) == len(linked.find(Op.TypeStruct)) == 1
    with pytest.raises(spv.LinkError, match="imports 'f' as"):
        spv.link([user, library(linked_list("int") + code, "spv1.5")])
    wider = spv.link([calling("g"), library(linked_list() + exported("g"), "spv1.5")])
    assert wider.find(Op.MemoryModel)[0].operands[0] == spv.AddressingModel.PhysicalStorageBuffer64
    assert not wider.find(Op.TypeForwardPointer)


def test_versions_are_brought_together():
    newer = renamed(shader(buffer() + WRITING, "spv1.6"), "newer")
    linked = spv.link([load("scale"), newer])
    assert linked.header.version == (1, 6) and spv.validate(linked, target_env="vulkan1.3").ok
    assert spv.same_layout(*(spv.reflect(m, entry_point="main") for m in (load("scale"), linked)))


def sized(entry, constant, version="spv1.3"):
    text = f"""OpDecorate %size BuiltIn WorkgroupSize | {constant}
        %size = Op{"Spec" * ("Spec" in constant)}ConstantComposite %v3uint %x %uint_1 %uint_1"""
    return renamed(shader(text, version), entry)


def sizes(module, **options):
    return {each.name: each.local_size[0] for each in spv.reflect(module, **options).entry_points}


def test_each_entry_point_keeps_its_workgroup_size():
    first, second = (sized(name, f"%x = OpConstant %uint {x}") for name, x in (("a", 8), ("b", 4)))
    assert sizes(spv.link([first, second, shader("OpNop")])) == {"a": 8, "b": 4, "main": 1}
    assert sizes(spv.link([first, shader("OpNop")])) == {"a": 8, "main": 1}
    lib = "OpDecorate %size BuiltIn WorkgroupSize | %size = OpConstantComposite %v3uint %uint_9 %uint_1 %uint_1\n"
    code = exported("f", "%u = OpCompositeExtract %uint %size 0 | %r = OpConvertUToF %float %u")
    assert sizes(spv.link([calling("f"), library(lib + code)])) == {"main": 1}


def test_a_workgroup_size_that_can_be_specialised():
    open_size = "OpDecorate %x SpecId 0 | %x = OpSpecConstant %uint 8"
    same = spv.link([sized("a", open_size), sized("b", open_size)])
    assert sizes(same, spec_constants={0: 2}) == {"a": 2, "b": 2}
    with pytest.raises(spv.LinkError, match=r"a has a workgroup size .* entry points of b"):
        spv.link([sized("a", open_size), shader("OpNop")], names="ab")
    newest = spv.link([sized("a", open_size, "spv1.6"), shader("OpNop")])
    assert sizes(newest, spec_constants={0: 2}) == {"a": 2, "main": 1}


@pytest.mark.parametrize("version", ["spv1.3", "spv1.5"])
def test_an_entry_point_lists_and_shares_what_its_library_uses(version):
    index = (
        """OpDecorate %i BuiltIn LocalInvocationIndex | %i = OpVariable %ptr_Input_uint Input\n"""
    )
    pointer = "%n = OpLoad %uint %i | %p = OpAccessChain %cell %data %int_0 %n"
    read_only = buffer(decorations="OpDecorate %data NonWritable | OpDecorate %data Coherent")
    lib = library(index + read_only + reading(pointer=pointer))
    for own in ("", index + buffer() + "%n = OpLoad %uint %i | " + WRITING):
        linked = spv.link([calling("f", own, version), lib])
        assert spv.validate(linked, target_env="vulkan1.2").ok
        assert len(linked.find(Op.Variable)) == 2
        (resource,) = spv.reflect(linked).resources
        kinds = {each.decoration.name for each in linked.decorations(resource.id)}
        assert "Coherent" in kinds and ("NonWritable" in kinds) == (not own)


@pytest.mark.parametrize(
    "theirs",
    [buffer(name="table"), buffer(decorations="OpMemberDecorate %Data 0 NonWritable")],
    ids=["name", "type"],
)
def test_two_resources_do_not_fall_into_one_slot(theirs):
    user = calling("f", buffer() + WRITING)
    with pytest.raises(spv.LinkError, match=r"both 'data' of a and '\w+' of b as set 0, binding 0"):
        spv.link([user, library(theirs + reading())], names="ab")
    moved = library(theirs.replace("Binding 0", "Binding 1") + reading())
    assert [each.binding for each in spv.reflect(spv.link([user, moved])).resources] == [0, 1]


@pytest.mark.parametrize("name", ["moved-g", "moved-gV"])
def test_source_text_and_lines_stay(name):
    def places(module, function):
        return [spv.source_of(module, each) for each in function.instructions]

    module, other = (spv.load(DATA / "sources" / f"{each}.spv") for each in (name, "old-g"))
    linked = spv.link([other, module])
    assert set(spv.source_files(linked)) == {*spv.source_files(other), *spv.source_files(module)}
    expected = [places(each, function) for each in (other, module) for function in each.functions()]
    assert [places(linked, function) for function in linked.functions()] == expected


def test_two_constants_do_not_fall_into_one_specialisation_id():
    def constant(name, default=2):
        named = f'OpName %k "{name}" | ' * bool(name)
        return f"{named}OpDecorate %k SpecId 0 | %k = OpSpecConstant %float {default}\n"

    def linked(*theirs):
        lib = library(constant(*theirs) + exported("f", "%r = OpFMul %float %x %k"))
        return spv.link([calling("f", constant("gain")), lib], names="ab")

    assert [each.name for each in spv.reflect(linked("")).spec_constants] == ["gain"]
    for theirs in (["bias"], ["gain", 3]):
        with pytest.raises(spv.LinkError, match=r"'gain' of a and .* of b as specialisation id 0"):
            linked(*theirs)


def test_both_import_one_built_in_of_opencl():
    built_in = """OpCapability Kernel | OpDecorate %id BuiltIn GlobalInvocationId
        OpDecorate %id LinkageAttributes "__spirv_BuiltInGlobalInvocationId" Import
        %id = OpVariable %ptr_Input_v3ulong Input\n"""
    code = "%v = OpLoad %v3ulong %id | %i = OpCompositeExtract %ulong %v 0"
    lib = library(built_in + exported("f", f"{code} | %r = OpConvertUToF %float %i"), "spv1.0")
    linked = spv.link([calling("f", built_in + code, "spv1.2"), lib])
    assert len(linked.find(Op.Variable)) == 1
    assert linkage_of(linked) == [("__spirv_BuiltInGlobalInvocationId", "Import")]


def test_debug_information_keeps_no_function_alive():
    debug = """OpCapability Kernel | %debug = OpExtInstImport "OpenCL.DebugInfo.100"
        %file = OpString "lib.cl"
        %source = OpExtInst %void %debug DebugSource %file ; global
        %unit = OpExtInst %void %debug DebugCompilationUnit 1 4 %source OpenCL_C ; global
        %type = OpExtInst %void %debug DebugTypeFunction None %void ; global
    """ + "".join(
        f"%{name}D = OpExtInst %void %debug DebugFunction %file %type %source 1 1 %unit %file None 1 %{name} ; global\n"
        for name in "fg"
    )
    lib = library(debug + exported("f") + exported("g"))
    linked = spv.link([calling("f", "OpCapability Kernel"), lib])
    described = (each.ids[-1] for each in linked if each.ext and each.ext.name == "DebugFunction")
    assert [linked.definition(id).name for id in described] == ["OpFunction", "OpExtInst"]
    assert function_names(linked) == {"f"}


def test_a_struct_comes_with_its_continuation():
    def long(last):
        return f"""OpCapability LongCompositesINTEL | OpExtension "SPV_INTEL_long_composites"
            %a = OpUndef %{last} | %S = OpTypeStruct %float | OpTypeStructContinuedINTEL %{last}\n"""

    lib = library(
        long("int") + exported("f", "%s = OpCopyObject %S %null_S | %r = OpFNegate %float %x")
    )
    names = [each.name for each in spv.link([calling("f", long("uint")), lib])]
    following = [names[at + 1] for at, name in enumerate(names) if name == "OpTypeStruct"]
    assert following == ["OpTypeStructContinuedINTEL"] * 2


def test_what_a_module_says_of_itself():
    user = calling("f", "OpSource GLSL 450 | OpCapability Float64")
    idle = library("OpCapability Geometry | OpSource HLSL 600\n" + exported("g"))
    linked = spv.link([user, library("OpSource GLSL 450\n" + exported("f")), idle])
    assert len(linked.find(Op.Source)) == 1 and capabilities(linked) == {"Shader", "Float64"}


def test_two_imports_of_one_variable_are_listed_once():
    def variable(name, linkage):
        return f"""OpDecorate %{name} LinkageAttributes "v" {linkage}
            %{name} = OpVariable %ptr_Private_float Private\n"""

    user = shader(variable("a", "Import") + variable("b", "Import"), "spv1.4")
    linked = spv.link([user, library(variable("v", "Export"))])
    assert len(linked.find(Op.EntryPoint)[0].ids) == 2


def test_an_import_that_is_left_comes_before_all_code():
    lib = library(imported("g") + exported("f", "%r = OpFunctionCall %float %g %x"))
    linked = spv.link([calling("f"), lib], allow_partial_linkage=True)
    assert [len(each.blocks) for each in linked.functions()] == [0, 1, 1]
