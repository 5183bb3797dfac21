"""Gives an input to everything that takes one. Only a result or a SpirvError may come of it."""

import io
import json
import pickle

import spvtables as spv
from spvtables import edit
from spvtables._cli.block_tables import blocks_of
from spvtables._cli.summary import summarise
from spvtables._cli.summary_text import as_text

ALL_LAYOUT = {"comment": True, "offsets": True, "nested_indent": True, "reorder_blocks": True}


def attempt(function, /, *arguments, **options):
    try:
        return function(*arguments, **options)
    except spv.SpirvError as error:
        assert str(pickle.loads(pickle.dumps(error))) == str(error)
        return None


def edited(module, function, *arguments):
    """A refused edit must leave the module as it was."""
    twin = module.copy()
    try:
        function(twin, *arguments)
    except spv.SpirvError:
        assert twin == module
    attempt(spv.encode, twin)


def exercise_reflection(module):
    face = spv.reflect(module)
    assert spv.layout_changes(face, pickle.loads(pickle.dumps(face))) == []
    if merged := attempt(spv.pipeline, [module, module]):
        attempt(spv.pipeline_header, merged)
    for block in blocks_of(face)[:2]:
        if host := attempt(spv.HostLayout, block.type):
            host.to_c()
            attempt(host.ctype_for, 0)
            attempt(host.unpack, bytes(256))


def exercise_diff(module):
    shorter = module.copy()
    del shorter[len(module) // 2 : len(module) // 2 + 1]
    change = spv.diff(module, shorter)
    assert change.same == (not module) == (not str(change))


def exercise_graphs(module):
    calls = spv.call_graph(module)
    calls.to_dot(), module._repr_html_(), spv.source_files(module)
    for function in calls.functions[:2]:
        flow = spv.control_flow(module, function)
        flow.to_mermaid(), [flow.immediate_post_dominator(label) for label in flow.blocks]
        attempt(spv.disassemble, module, exact=True, source=True, function=function)


def exercise_binary(data):
    attempt(spv.read_header, data)
    attempt(spv.find_modules, data)
    text = attempt(spv.disassemble, data)
    str(spv.validate(data, target_env="vulkan1.3"))
    module = attempt(spv.decode, data)
    if module is None:
        assert text is None
        return
    assert spv.encode(module) == data
    assert spv.assemble(spv.disassemble(data, exact=True), exact=True) == data
    attempt(spv.disassemble, data, handle_unknown_opcodes=True, **ALL_LAYOUT)
    attempt(spv.disassemble, data, handle_unknown_opcodes=True, stable_names=True)
    exercise_diff(module)
    attempt(module.new_id)
    module.functions()
    if summary := attempt(summarise, module):
        json.dumps(summary, allow_nan=False)
        as_text(summary)
        exercise_reflection(module)
    edited(module, edit.strip_debug)
    edited(module, edit.compact_ids)
    edited(module, edit.remap_bindings, {(0, 0): (1, 1)})
    edited(module, edit.replace_uses, 2, 1)
    for change in (edit.remove_unused, edit.freeze_spec_constants, edit.strip_nonsemantic):
        edited(module, change)


def exercise_instructions(data):
    """The rest of the surface, which is too slow to run on the largest inputs."""
    module = attempt(spv.decode, data)
    if module is None:
        return
    assert spv.assemble(spv.disassemble(data, exact=True, **ALL_LAYOUT), exact=True) == data
    attempt(spv.disassemble, data, color=True, handle_unknown_opcodes=True, comment=True)
    exercise_graphs(module)
    for each in module:
        spv.source_of(module, each)
        assert len(each.fields) == len(each.operands)
        assert each.map_ids(lambda id: id) is each
        repr(each), module.format(each), each.ext, each.info
        attempt(each.replace, operands=each.operands)
        for id in each.words[1:3]:
            module.name_of(id), module.decorations(id), module.uses(id), module.type_of(id)
    edited(module, edit.set_spec_constant, 1, 1)
    edited(module, edit.rename_entry_point, "main", "other")
    for target in (1, 2, 9):
        edited(module, edit.set_decoration, target, spv.Decoration.Alignment, 4)
    edited(module, edit.declare_missing)
    for instruction in module[-3:]:
        edited(module, edit.remove, instruction)
        edited(module, edit.split_block, instruction)
    builder = spv.Builder(module.copy())
    attempt(builder.constant, spv.Id(1), 1)
    attempt(builder.constant, spv.Id(7), [1, 2])
    attempt(builder.finish)


def exercise_text(text):
    for options in ({}, {"preserve_numeric_ids": True}, {"exact": True}):
        attempt(spv.assemble, text, **options)


def exercise_listing(data):
    attempt(spv.load, io.BytesIO(data))
    attempt(spv.find_modules, data)
