"""Imports against exports."""

import pickle

import numpy
import pytest

import spvtables as spv
from spvtables import Op
from tests.support.linking import (
    calling,
    capabilities,
    exported,
    function_names,
    imported,
    library,
    linkage_of,
    shader,
)

WIDE = exported("wide", "%r = OpExtInst %double %glsl Sqrt %x", "double", "double")
CUBE = exported("cube", "%s = OpFunctionCall %float %square %x | %r = OpFMul %float %s %x")


def refusal(*modules, **options):
    with pytest.raises(spv.LinkError) as raised:
        spv.link(modules, names=[f"{each}.spv" for each in "abc"[: len(modules)]], **options)
    return str(raised.value)


def test_only_what_is_needed_is_taken_and_the_inputs_stay():
    inputs = [
        library(exported("square") + WIDE),
        calling("cube"),
        library(imported("square") + CUBE),
    ]
    before = list(map(spv.encode, inputs))
    linked = spv.link(inputs)
    assert spv.validate(linked, target_env="vulkan1.1").ok
    assert function_names(linked) == {"cube", "square"} and len(linked.functions()) == 3
    assert (capabilities(linked), linkage_of(linked)) == ({"Shader"}, [])
    assert len(linked.find(Op.TypeFloat)) == 1 and not linked.find(Op.ExtInstImport)
    assert list(map(spv.encode, inputs)) == before
    assert spv.encode(spv.link(before)) == spv.encode(linked)


def test_a_capability_stays_if_what_is_taken_needs_it():
    user = shader(
        imported("wide", "double", "double") + "%y = OpFunctionCall %double %wide %double_1"
    )
    assert "Float64" in capabilities(spv.link([user, library(WIDE)]))
    twice = exported("f", "%d = OpFConvert %double %x | %r = OpFConvert %float %d")
    assert "Float64" in capabilities(spv.link([calling("f"), library(twice)]))


def test_a_missing_import_names_both_modules_and_a_similar_name():
    assert refusal(calling("sqare"), library(exported("square"))) == (
        "a.spv imports 'sqare', which is not exported by b.spv; did you mean square?"
    )
    assert "b.spv imports 'square'" in refusal(calling("cube"), library(imported("square") + CUBE))
    assert "a.spv imports 'idle'" in refusal(shader(imported("idle")), library(exported("f")))


def test_what_a_library_lacks_counts_only_if_it_is_needed():
    lacking = library(imported("square") + CUBE + exported("f"))
    assert function_names(spv.link([calling("f"), lacking])) == {"f"}
    assert "imports 'square'" in refusal(calling("f"), lacking, create_library=True)


def test_a_name_that_is_defined_twice():
    twice = library(exported("f")), library(exported("f") + exported("g"))
    assert refusal(calling("f"), *twice) == (
        "'f' is defined more than once, by b.spv and c.spv, and a.spv imports it"
    )
    assert function_names(spv.link([calling("g"), *twice])) == {"g"}
    assert "more than once, by a.spv and b.spv" in refusal(*twice, create_library=True)


def test_a_weak_definition_gives_way_and_is_taken_once():
    def weak(opcode):
        code = exported("f", f"%r = {opcode} %float %x %x", how="LinkOnceODR")
        return library(f'OpExtension "SPV_KHR_linkonce_odr" | {code}')

    linked = spv.link([calling("f"), weak("OpFAdd"), weak("OpFSub")])
    assert linked.find(Op.FAdd) and not linked.find(Op.FSub, Op.Extension)
    assert not spv.link([calling("f"), weak("OpFAdd"), library(exported("f"))]).find(Op.FAdd)
    assert linkage_of(spv.link([weak("OpFAdd"), weak("OpFAdd")])) == [("f", "LinkOnceODR")]


def test_an_import_of_another_type():
    other = library(exported("f", "%r = OpConvertSToF %float %x", takes="int"))
    expected = "a.spv imports 'f' as float(float), but b.spv exports it as float(int)"
    assert refusal(calling("f"), other) == expected
    assert refusal(calling("f"), other, allow_partial_linkage=True) == expected


def variable(linkage, type="float", initializer=""):
    return f"""OpDecorate %v LinkageAttributes "v" {linkage}
        %v = OpVariable %ptr_Private_{type} Private {initializer}\n"""


def test_a_variable_is_resolved_and_listed_once():
    user = shader(variable("Import") + "%y = OpLoad %float %v", "spv1.4")
    linked = spv.link([user, library(variable("Export", initializer="%float_7"))])
    (only,) = linked.find(Op.Variable)
    assert linked.definition(only.operands[1]).operands == (7.0,)
    assert linked.find(Op.EntryPoint)[0].operands[3:] == (only.result,)
    assert "exports it as ptr<Private, int>" in refusal(user, library(variable("Export", "int")))
    assert "exports it as float(float)" in refusal(user, library(exported("v")))


def test_partial_linkage_keeps_one_import_for_later():
    both = calling("cube", imported("square")), library(imported("square") + CUBE)
    partial = spv.link(both, allow_partial_linkage=True)
    assert linkage_of(partial) == [("square", "Import")] and spv.validate(partial).ok
    rest = library(exported("square"))
    assert spv.diff(spv.link([partial, rest]), spv.link([*both, rest]), ignore_debug=True).same


@pytest.mark.parametrize("create_library", [True, False])
def test_libraries_make_a_library(create_library):
    parts = library(imported("square") + CUBE), library(exported("square"))
    linked = spv.link(parts, create_library=create_library)
    assert linkage_of(linked) == [("cube", "Export"), ("square", "Export")]
    assert function_names(spv.link([calling("cube"), linked])) == {"cube", "square"}


def test_a_library_with_an_entry_point_keeps_its_exports_on_request():
    linked = spv.link([calling("f"), library(exported("f") + WIDE)], create_library=True)
    assert linkage_of(linked) == [("f", "Export"), ("wide", "Export")]


def test_what_is_right_apart_and_wrong_together():
    def caller(name, callee):
        return library(
            imported(callee) + exported(name, f"%r = OpFunctionCall %float %{callee} %x")
        )

    assert "valid apart, but not together" in refusal(
        calling("f"), caller("f", "g"), caller("g", "f")
    )
    killing = exported("f", "OpKill | %never = OpLabel | %r = OpCopyObject %float %x")
    assert "OpKill" in refusal(calling("f"), library(killing))


def test_bad_input():
    broken = library(exported("f", "%r = OpIAdd %float %x %x"))
    assert refusal(calling("f"), broken).startswith("b.spv is not valid: ")
    assert refusal(calling("f"), b"12345678").startswith("b.spv is no module: ")
    assert refusal() == "there is no module to link"
    with pytest.raises(TypeError, match="a list of modules"):
        spv.link(calling("f"))
    with pytest.raises(spv.SpirvError, match=r"modules\[0\] imports") as raised:
        spv.link([calling("f")])
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


def test_a_name_stays_text():
    user = shader(imported("f").replace('"f"', '"\x1b[2J"'))
    assert refusal(user, library(exported("f"))).isprintable()


def test_a_kernel_runs_with_a_library_that_the_builder_made():
    b = spv.Builder(version=(1, 5))
    with b.function(b.f32, b.f32, b.u32, export="power") as (_, base, exponent):
        result = b.carry(b.constant(b.f32, 1))
        with b.for_range(exponent):
            result *= base
        b.return_(result)
    lib = b.finish()
    b = spv.Builder()
    power = b.import_function("power", b.f32, b.f32, b.u32)
    data = b.storage_buffer(b.f32, binding=0, name="data")
    with b.entry_point(spv.ExecutionModel.GLCompute, local_size=4):
        i = b.load(b.built_in(spv.BuiltIn.LocalInvocationIndex))
        data[i] = b.call(power, data[i], i)
    result = spv.run(spv.link([b.finish(), lib]), {"data": numpy.array([2, 3, 4, 5], "f4")})
    assert result["data"].tolist() == [1, 3, 16, 125]
