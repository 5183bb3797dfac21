"""How code indexes arrays of descriptors. Compilers often leave out the capabilities that say so."""

from collections.abc import Mapping

from spvtables._analysis.ids.access_chains import CHAINS
from spvtables._binary.tables.known import CAPABILITY, DECORATION, OP
from spvtables._device.observing.observer import Observer
from spvtables._reflect.vulkan import DescriptorType

_HAND_ON = OP("Load CopyObject SampledImage Image")


def observe_indexing(o: Observer, arrays: Mapping[int, DescriptorType]) -> None:
    """`arrays` has the kind of each array, by the type of a pointer to the whole."""
    v, followed = o.v, set[tuple[int, DescriptorType]]()
    for index in o.snapshot.indices(*CHAINS) if arrays else ():
        chain = o.snapshot.words[index]
        places = CHAINS[chain[0] & 0xFFFF]
        kind = arrays.get(v.type_of(chain[places.base]).id)
        first = chain[places.first_index :][:1]
        if kind is not None and not places.base_type and not all(map(v.is_constant, first)):
            o.note(("computed_index", kind.name), index)
            if v.has(CAPABILITY.ShaderNonUniform):
                _follow(o, index, kind, followed)


def _follow(
    o: Observer, chain: int, kind: DescriptorType, followed: set[tuple[int, DescriptorType]]
) -> None:
    """GLSL's `nonuniformEXT(sampler2D(textures[i], s))` marks only what is made of the image."""
    for index in (waiting := [chain]):
        if (index, kind) not in followed:
            followed.add((index, kind))
            id = o.snapshot.words[index][2]
            if o.v.annotations.has(id, DECORATION.NonUniform):
                o.note(("diverging_index", kind.name), index)
            users = o.snapshot.users(id)
            waiting += (each for each in users if o.snapshot.words[each][0] & 0xFFFF in _HAND_ON)
