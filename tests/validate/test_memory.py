"""What the stored cases cannot show: long ways from a pointer to its origin, and needs."""

import pytest

import spvtables as spv
from spvtables._binary.tables.spellings import name_of
from spvtables._validate.needs import unmet_needs
from tests.support.short_form import completed

# Beyond Python's limit on recursion.
LENGTH = 1500
BUFFER = """
%block = OpTypeStruct %float
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpDecorate %p0 DescriptorSet 0
OpDecorate %p0 Binding 0
"""


def module_of(*parts):
    lines = [line.strip() for part in parts for line in part.splitlines() if line.strip()]
    return spv.decode(spv.assemble(completed(lines)))


def rules_broken(module, **options):
    return [problem.rule for problem in spv.validate(module, **options).problems]


def copies(type):
    return "\n".join(f"%p{step + 1} = OpCopyObject {type} %p{step}" for step in range(LENGTH))


@pytest.mark.parametrize(
    ("storage", "rules"), [("Uniform", ["read-only-memory"]), ("StorageBuffer", [])]
)
def test_a_store_is_traced_to_its_buffer_through_many_copies(storage, rules):
    module = module_of(
        BUFFER,
        f"%p0 = OpVariable %ptr_{storage}_block {storage}",
        copies(f"%ptr_{storage}_block"),
        f"OpStore %p{LENGTH} %null_block",
    )
    assert rules_broken(module, target_env="vulkan1.3") == rules


@pytest.mark.parametrize(
    ("whole", "rules"), [("m2v2float", ["variable-pointer"]), ("arr_v2float_2", [])]
)
def test_a_variable_pointer_is_traced_to_its_matrix_and_reported_once(whole, rules):
    pointer = "%ptr_Workgroup_v2float"
    module = module_of(
        "OpCapability VariablePointers",
        f"%p0 = OpAccessChain {pointer} %var_Workgroup_{whole} %uint_0",
        copies(pointer),
        f"%chosen = OpSelect {pointer} %true %p{LENGTH} %null_ptr_Workgroup_v2float",
        f"%again = OpSelect {pointer} %true %chosen %chosen",
    )
    assert rules_broken(module) == rules


@pytest.mark.parametrize(("inner", "rules"), [("bool", ["variable-type"]), ("uint", [])])
def test_a_bool_is_found_under_many_arrays(inner, rules):
    arrays = (f"%t{step + 1} = OpTypeArray %t{step} %uint_1" for step in range(LENGTH))
    variable = f"%deep = OpVariable %ptr_Image_t{LENGTH} Image"
    assert rules_broken(module_of(f"%t0 = OpTypeVector %{inner} 2", *arrays, variable)) == rules


@pytest.mark.parametrize(
    ("text", "capability"),
    [
        ("%t = OpTypeInt 16 1", "Int16"),
        ("%t = OpTypeFloat 16", "Float16"),
        ("%t = OpTypeVector %float 8", "Vector16"),
        ("%t = OpTypeImage %float 2D 0 0 1 2 R32f", "StorageImageMultisample"),
        ("%t = OpTypeImage %float Cube 0 1 0 1 Unknown", "SampledCubeArray"),
        ("%t = OpTypeImage %long 2D 0 0 0 2 Unknown", "Int64ImageEXT"),
        ("OpMemoryBarrier %uint_5 %uint_0", "VulkanMemoryModel"),
        ("%x = OpAtomicLoad %long %var_Workgroup_long %uint_2 %uint_0", "Int64Atomics"),
        ("%v = OpVariable %ptr_Private_ptr_Workgroup_int Private", "VariablePointers"),
        (
            "%t = OpTypeImage %float 2D 0 0 0 2 Unknown\n"
            "OpImageWrite %undef_t %null_v2int %null_v4float",
            "StorageImageWriteWithoutFormat",
        ),
    ],
)
def test_the_capability_to_declare_comes_first_in_a_need(text, capability):
    needs = unmet_needs(module_of(text))
    assert [name_of("Capability", need.capabilities[0]) for need in needs] == [capability]
