"""Fast-math flags that still ask a device to preserve signed zeros, infinities or NaNs."""

from spvtables._binary.tables.known import CAPABILITY, DECORATION, MODE, OP, KnownBits
from spvtables._device.observing.observer import Observer, number_name

_BIT = KnownBits("FPFastMathMode")
_WAIVERS = _BIT.NSZ | _BIT.NotInf | _BIT.NotNaN


def observe_fast_math(o: Observer) -> None:
    if not o.v.has(CAPABILITY.FloatControls2):
        return
    snapshot = o.snapshot
    for entry in o.entries:
        for words in entry.modes.get(MODE.FPFastMathDefault, ()):
            if _WAIVERS & ~(o.constants.integer(words[4]) or 0):
                key = ("fast_math", "FPFastMathDefault", number_name(o.v.types[words[3]]))
                o.note(key, o.position_of_mode(words))
    for _, target, decoration, *flags in snapshot.find(OP.Decorate):
        if decoration == DECORATION.FPFastMathMode and _WAIVERS & ~flags[0]:
            words, index = snapshot.definitions[target], snapshot.position[target]
            for id in (target, *(words[at] for at in snapshot.anatomy(words).operands)):
                o.note(("fast_math", "FPFastMathMode", number_name(o.v.type_of(id).scalar)), index)
