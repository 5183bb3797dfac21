"""Runs one function of a library, to show that its control flow does what it says."""

import numpy

import spvtables as spv


def signed(value):
    return value - (value >> 31 << 32)


def run(module, function_id, *arguments):
    """What it returns, as an unsigned 32-bit integer."""
    module = module.copy()
    for each in module.find(spv.Op.Capability):
        if each.operands == (spv.Capability.Linkage,):
            module.remove(each)
    b = spv.Builder(module)
    result = b.storage_buffer(b.u32, binding=0)
    with b.compute():
        result[0] = b.u32(b.call(spv.Id(function_id), *arguments))
    return int(spv.run(b.finish(validate=False), {(0, 0): numpy.zeros(1, "u4")})[0, 0][0])
