"""Walks the hand-written public surface. The generated names are checked by the upgrade."""

import inspect

import spvtables as spv

HOMES = (spv, spv.edit, spv.grammar)


def names_in(home):
    return sorted(set(home.__all__) - set(spv.enums.__all__))


def members_of(cls):
    """(name, what the class holds under it) for each public attribute that is not generated."""
    found = {}
    for owner in reversed(cls.__mro__):
        if owner.__module__.startswith("spvtables") and "_generated" not in owner.__module__:
            for key in (*inspect.get_annotations(owner), *vars(owner)):
                if not key.startswith("_"):
                    found[key] = vars(owner).get(key)
    return found.items()


def public_surface():
    """(dotted name, value) for each name, and for each member of a class."""
    for home in HOMES:
        for name in names_in(home):
            value = getattr(home, name)
            yield f"{home.__name__}.{name}", value
            if inspect.isclass(value):
                for key, member in members_of(value):
                    yield f"{home.__name__}.{name}.{key}", member
