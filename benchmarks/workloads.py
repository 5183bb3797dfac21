"""What is timed. Each starts from bytes or text, and keeps nothing for the next round."""

import time
from array import array

import spvtables as spv

INSERTIONS = 10_000


def step_over(data: bytes) -> None:
    words = memoryview(data).cast("I")
    at, end = 5, len(words)
    while at < end:
        at += words[at] >> 16


def read_opcodes(data: bytes) -> object:
    module = spv.decode(data)
    for instruction in module:
        _ = instruction.opcode
        _ = instruction.result_id
    return spv.encode(module), module


def edit_and_encode(data: bytes) -> object:
    module = spv.decode(data)
    del module[0]
    return spv.encode(module), module


def read_operands(data: bytes) -> object:
    module = spv.decode(data)
    for instruction in module:
        _ = instruction.operands
    return module


def stream(data: bytes) -> None:
    for instruction in spv.iter_instructions(data):
        _ = instruction.operands


def time_insertions(data: bytes) -> float:
    """In milliseconds. Building the module's indexes counts; decoding does not."""
    ids = [each.result for each in spv.iter_instructions(data) if each.type_id is not None]
    ids = [ids[number * len(ids) // INSERTIONS] for number in range(INSERTIONS)]
    module = spv.decode(data)
    start = time.perf_counter()
    for id in ids:
        anchor = module.definition(id)
        assert anchor is not None
        new = spv.Instruction(
            spv.Op.CopyObject, (id,), type_id=anchor.type, result_id=module.new_id()
        )
        module.insert_after(anchor, new)
    return 1000 * (time.perf_counter() - start)


def repeated(data: bytes, times: int) -> bytes:
    """The module's instructions several times over, each copy with ids of its own."""
    module = spv.decode(data)
    bound, words = module.header.bound, array("I", data[20:])
    places = []
    for each in module:
        lead = (each.type_id is not None) + (each.result_id is not None)
        own = [field.span.start for field in each.fields if isinstance(field.value, spv.Id)]
        places += [(each.offset or 0) // 4 - 5 + at for at in (*range(1, 1 + lead), *own)]
    parts = [array("I", module.header.replace(bound=bound * times).words).tobytes()]
    for _ in range(times):
        parts.append(words.tobytes())
        for at in places:
            words[at] += bound
    return b"".join(parts)
