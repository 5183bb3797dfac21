"""One object of each public class, pickled by the release 514b0a3, and what its attributes were."""

import dataclasses
import json
import pickle

import pytest

import spvtables as spv
from tests.support import DATA, EXAMPLE_SHADERS
from tests.test_stored_pickles import modules_named

PICKLE = (DATA / "stored" / "format-2.results.pkl").read_bytes()
RECORDED = json.loads((DATA / "stored" / "format-2.results.json").read_bytes())


def as_recorded(value, record):
    """The value as plain data, with the attributes that the record has."""
    match record:
        case {"class": _, "attributes": attributes}:
            found = {
                name: as_recorded(getattr(value, name), each) for name, each in attributes.items()
            }
            return {"class": type(value).__name__, "attributes": found}
        case {"items": items}:
            return {"items": as_recorded(value.items(), items)}
        case {"set": _}:
            return {"set": sorted(value)}
        case list():
            return [as_recorded(*pair) for pair in zip(value, record, strict=True)]
    return value


@pytest.mark.parametrize("name", RECORDED)
def test_it_opens_whole_and_pickles_again(name):
    stored = pickle.loads(PICKLE)[name]
    assert type(stored) is (getattr(spv, name, None) or getattr(spv.grammar, name))
    for value in (stored, pickle.loads(pickle.dumps(stored))):
        assert as_recorded(value, RECORDED[name]) == RECORDED[name]
        assert repr(value) and str(value)
    if dataclasses.is_dataclass(stored):
        # This reads the fields that were added since, which the pickle lacks.
        assert dataclasses.replace(stored) == stored


def test_a_stored_builder_finishes_its_module():
    finished = pickle.loads(PICKLE)["Builder"].finish()
    assert spv.diff(spv.load(EXAMPLE_SHADERS / "scale.spv"), finished).same


def test_pickled_again_they_name_public_paths_only():
    assert [name for name in modules_named(pickle.loads(PICKLE)) if "._" in name] == []
