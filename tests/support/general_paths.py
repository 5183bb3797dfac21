"""Holds each specialised path equal to the general one."""

from unittest import mock

import spvtables as spv
from spvtables._assembler.fast_encoder import FastEncoder
from spvtables._disassembler.printer import Printer


def outcome(function, *arguments, **options):
    try:
        return function(*arguments, **options)
    except spv.SpirvError as error:
        return type(error), str(error)


def _general_lines(printer):
    yield [printer.general_line(at) for at in printer.outline.starts]


def _framed(read, data):
    try:
        return [(each.offset, each.words) for each in read(data)]
    except spv.DecodeError as error:
        return str(error), error.offset, error.index


def assert_readers_agree(data):
    assert _framed(spv.decode, data) == _framed(spv.iter_instructions, data)
    module = outcome(spv.decode, data)
    for each in module if isinstance(module, spv.Module) else ():
        # By repr, which also tells types and NaNs apart.
        assert repr(each.operands) == repr(each._walked_operands())


def assert_printers_agree(data):
    for options in (
        {},
        {"handle_unknown_opcodes": True, "indent": False},
        {"color": True, "friendly_names": False, "handle_unknown_opcodes": True},
        {"exact": True},
    ):
        specialised = outcome(spv.disassemble, data, **options)
        with mock.patch.object(Printer, "batches", _general_lines):
            assert specialised == outcome(spv.disassemble, data, **options)


def assert_encoders_agree(text):
    for options in ({}, {"preserve_numeric_ids": True}):
        specialised = outcome(spv.assemble, text, **options)
        with mock.patch.object(FastEncoder, "encode_text", return_value=False):
            assert specialised == outcome(spv.assemble, text, **options)
