import pickle

import pytest

import spvtables as spv
from spvtables import Id, ImageOperands, MemoryAccess, ops
from tests.support import module_of

SAMPLE = "%1 = OpImageSampleImplicitLod %2 %3 %4"


def view_of(text):
    return ops.view(module_of(text)[0])


def test_a_mask_is_read_by_bit():
    mask = view_of(f"{SAMPLE} Grad|SignExtend|Offset %5 %6 %7").image_operands
    assert mask.items() == [
        (ImageOperands.Grad, (5, 6)),
        (ImageOperands.Offset, (7,)),
        (ImageOperands.SignExtend, ()),
    ]
    assert mask[ImageOperands.Offset] == (7,) and mask.get(ImageOperands.Bias) is None
    assert ImageOperands.Grad in mask and ImageOperands.Grad | ImageOperands.Bias not in mask
    assert mask & ImageOperands.Grad is ImageOperands.Grad
    assert mask == mask.flags == int(mask) and mask != mask.with_(ImageOperands.Offset, Id(8))
    assert pickle.loads(pickle.dumps(mask)).parameters == (5, 6, 7)
    with pytest.raises(KeyError):
        mask[ImageOperands.Bias]


def test_parameters_stay_in_the_order_of_their_bits():
    sample = view_of(f"{SAMPLE} ConstOffset %5")
    mask = sample.image_operands.with_(ImageOperands.Bias, Id(6))
    for changed, expected in (
        (mask, " Bias|ConstOffset %6 %5"),
        (mask.with_(ImageOperands.Bias, Id(7)), " Bias|ConstOffset %7 %5"),
        (mask.without(ImageOperands.ConstOffset), " Bias %6"),
        (mask.without(mask.flags).without(ImageOperands.Lod), " None"),
        (ImageOperands.SignExtend, " SignExtend"),
        (None, ""),
    ):
        assert str(sample.replace(image_operands=changed)) == SAMPLE + expected


def test_a_second_mask_starts_after_the_parameters_of_the_first():
    copy = view_of("OpCopyMemory %1 %2 Aligned 4 Volatile|Aligned 8")
    assert copy.memory_access.parameters == (4,)
    assert copy.source_memory_access == ops.Mask(MemoryAccess.Volatile | MemoryAccess.Aligned, 8)
    changed = copy.replace(memory_access=MemoryAccess.None_)
    assert str(changed) == "OpCopyMemory %1 %2 None Volatile|Aligned 8"
    with pytest.raises(spv.EncodeError, match="Aligned takes 1 parameter, not 0"):
        copy.replace(memory_access=MemoryAccess.Aligned)
    with pytest.raises(spv.EncodeError, match="source_memory_access needs memory_access"):
        copy.replace(memory_access=None)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda mask: mask.with_(ImageOperands.Grad, Id(1)), spv.EncodeError, "takes 2 param"),
        (lambda mask: mask.with_(ImageOperands.Lod, 1, 2), spv.EncodeError, "takes 1 param"),
        (lambda mask: mask.with_(ImageOperands(1 << 30)), spv.EncodeError, "no bit 0x40000000"),
        (lambda mask: mask.with_(MemoryAccess.Volatile), TypeError, "a bit of ImageOperands"),
        (lambda mask: MemoryAccess.Volatile in mask, TypeError, "a bit of ImageOperands"),
        (lambda mask: ops.Mask(1, Id(1)), TypeError, "expected flags"),
        (
            lambda mask: view_of("OpStore %1 %2").replace(memory_access=mask),
            spv.EncodeError,
            "MemoryAccess",
        ),
    ],
)
def test_mistakes(call, error, message):
    with pytest.raises(error, match=message):
        call(ops.Mask(ImageOperands.Bias, Id(1)))
