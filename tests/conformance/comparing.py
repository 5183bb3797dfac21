"""Holds our result against the reference's, allowing only what docs/differences.md lists."""

import re

import spvtables as spv
from spvtables import Op
from tests.conformance import reference

OPTIONS = {
    "--raw-id": {"friendly_names": False},
    "--no-indent": {"indent": False},
    "--no-header": {"header": False},
    "--offsets": {"offsets": True},
    "--comment": {"comment": True},
    "--nested-indent": {"nested_indent": True},
    "--reorder-blocks": {"reorder_blocks": True},
    "--color": {"color": True},
    "--no-color": {"color": False},
    "--handle-unknown-opcodes": {"handle_unknown_opcodes": True},
}
_BLOCK_FLAGS = {"--nested-indent", "--reorder-blocks"}


def or_refusal(function, *arguments, **options):
    try:
        return function(*arguments, **options)
    except spv.SpirvError:
        return None


def assert_same_text(ours, theirs, what):
    """pytest's own diff of two long texts takes minutes."""
    assert (ours is None) == (theirs is None), f"{what}: only one of the two refuses"
    if ours != theirs:
        pairs = zip(ours.split("\n"), theirs.split("\n"), strict=False)
        first = next((pair for pair in pairs if pair[0] != pair[1]), "one text is longer")
        raise AssertionError(f"{what}: ours and theirs first differ in {first}")


def compare_disassembly(data, flags=(), what=""):
    options = {
        key: value for flag in OPTIONS if flag in flags for key, value in OPTIONS[flag].items()
    }
    ours = or_refusal(spv.disassemble, data, **options)
    try:
        theirs = reference.disassemble(data, *flags)
    except reference.Crashed:
        assert _BLOCK_FLAGS.intersection(flags), f"{what}: the reference crashes"
        return
    if theirs and ours != theirs and re.search(r"OpType(Int|Float) \D*(\d+m)?\d{7}", theirs):
        return  # The reference counts such a constant's words in 16 bits.
    if ours != theirs and not (ours and _is_listed_difference(data, flags, ours, theirs)):
        assert_same_text(ours, theirs, f"{what} {flags}")


def _is_listed_difference(data, flags, ours, theirs):
    module = spv.decode(data)
    if theirs is None:
        return (
            module.header.byte_order == "big"
            or len(data) > 20 + 4 * sum(len(each.words) for each in module)
            or "InitModeALTERA" in ours
            or ("--handle-unknown-opcodes" in flags and "OpUnknown(" in ours)
        )
    if _BLOCK_FLAGS.intersection(flags):
        last = module.find(Op.Label, Op.FunctionEnd)[-1:]
        if last and last[0].opcode == Op.Label:
            return len(theirs) < len(ours)
    # Where the reference prints no value, the rest of the line must still agree.
    blank = re.compile(
        r"(FPMaxErrorDecorationINTEL|(?:OpConstant|OpSpecConstant) \S+(?= !| $)).*", re.M
    )
    return blank.sub(r"\1", ours) == blank.sub(r"\1", theirs)


def compare_assembly(text, *, target_env=None, preserve=False, what=""):
    """Returns the binary, or None if both refuse."""
    flags = ["--target-env", target_env] * bool(target_env) + ["--preserve-numeric-ids"] * preserve
    ours = or_refusal(spv.assemble, text, target_env=target_env, preserve_numeric_ids=preserve)
    theirs = reference.assemble(text, *flags)
    if ours and theirs is None and _only_we_accept(ours, text):
        return ours
    assert (ours is None) == (
        theirs is None
    ), f"{what or text} {flags}: only one of the two refuses"
    assert ours == theirs, f"{what or text} {flags}: other bytes"
    return ours


def _only_we_accept(binary, text):
    if re.search(r"\A\ufeff|\u00a0|%\w+ Debug(Printf|Break)\b", text):
        return True
    return "|" in text and any(
        field.kind == "MemoryAccess"
        and any(
            (each.kind, each.quantifier) == ("MemoryAccess", "")
            for each in instruction.info.operands
        )
        for instruction in or_refusal(spv.decode, binary) or ()
        for field in instruction.fields
    )
