"""Modules to link, written in short_form's style."""

import re

import spvtables as spv
from spvtables._ir.lift import lift
from spvtables._ir.lower import lower
from spvtables._ir.program import decorate
from tests.support.short_form import completed

STAGED = spv.StorageClass.Input, spv.StorageClass.Output


def shader(text, version="spv1.3"):
    lines = [line.strip() for line in re.split(r"\n|(?<!\S)\|(?!\S)", text) if line.strip()]
    linkage = ["OpCapability Linkage"] * ("LinkageAttributes" in text)
    module = spv.decode(spv.assemble(completed([*linkage, *lines]), target_env=version))
    if module.header.version < (1, 4):
        (entry,) = module.find(spv.Op.EntryPoint)
        staged = [each for each in entry.ids[1:] if module.definition(each).operands[0] in STAGED]
        module.replace(entry, entry.replace(operands=(*entry.operands[:3], *staged)))
    return module


def library(text, version="spv1.3"):
    module = shader(f"OpCapability Linkage\n{text}", version)
    main = module.functions()[-1]
    for each in (*main.instructions, *module.find(spv.Op.EntryPoint, spv.Op.ExecutionMode)):
        module.remove(each)
    return module


def imported(name, returns="float", takes="float"):
    return f"""
        OpDecorate %{name} LinkageAttributes "{name}" Import
        %{name} = OpFunction %{returns} None %fn_{returns}_{takes}
        %{name}X = OpFunctionParameter %{takes} | OpFunctionEnd
    """


def exported(name, code="%r = OpFMul %float %x %x", returns="float", takes="float", how="Export"):
    """`code` computes %r from %x."""
    text = f"""
        OpName %{name} "{name}" | OpDecorate %{name} LinkageAttributes "{name}" {how}
        %{name} = OpFunction %{returns} None %fn_{returns}_{takes}
        %x = OpFunctionParameter %{takes} | %{name}L = OpLabel
        {code} | OpReturnValue %r | OpFunctionEnd
    """
    return re.sub(r"%([xr])\b", rf"%{name}\1", text)


def calling(name, extra="", version="spv1.3"):
    return shader(
        f"{extra}\n{imported(name)}\n%y = OpFunctionCall %float %{name} %float_3", version
    )


def buffer(binding=0, name="data", element="float", decorations=""):
    """%cell is the type of a pointer to one of its elements."""
    return f"""
        OpName %data "{name}" | OpDecorate %Data Block | OpMemberDecorate %Data 0 Offset 0
        OpDecorate %rarr_{element} ArrayStride 4
        OpDecorate %data DescriptorSet 0 | OpDecorate %data Binding {binding} | {decorations}
        %Data = OpTypeStruct %rarr_{element} | %cell = OpTypePointer StorageBuffer %{element}
        %data = OpVariable %ptr_StorageBuffer_Data StorageBuffer
    """


def split(module):
    """A module with entry points that imports all its other functions, and their library.

    Both declare the resources, inputs and outputs. The library exports the other variables.
    """
    user, lib = lower(module), lower(module)
    starts = {entry.function.id for entry in user.entry_points}
    for program, linkage in ((user, spv.LinkageType.Import), (lib, spv.LinkageType.Export)):
        program.capabilities.append(spv.Capability.Linkage)
        shared = [
            each for each in program.variables if not each.decorations and not _is_bound(each)
        ]
        for node in (*shared, *(each for each in program.functions if each.id not in starts)):
            decorate(node, spv.Decoration.LinkageAttributes, f"n{node.id}", linkage)
            if program is user and node in shared:
                node.set_operands(node.operands[: len(node.operands) - bool(node.initializer)])
            elif program is user:
                node.blocks, node.preamble = [], []
    user.functions.sort(key=lambda function: bool(function.blocks))
    lib.entry_points.clear()
    return lift(user), lift(lib, renumber=True)


def _is_bound(variable):
    return variable.storage_class in (*STAGED, spv.StorageClass.PushConstant)


def linkage_of(module):
    stated = (each.operands for each in module.find(spv.Op.Decorate))
    return sorted(
        (each[2], each[3].name) for each in stated if each[1] == spv.Decoration.LinkageAttributes
    )


def function_names(module):
    return {module.name_of(each.id) for each in module.functions()} - {None}


def capabilities(module):
    return {each.operands[0].name for each in module.find(spv.Op.Capability)}
