"""Threads may read one module together, with or without the GIL."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import spvtables as spv
from spvtables._binary.words import framing
from tests.support import CLEAN, DATA


def read(module):
    return [(each.words, each.operands) for each in module], spv.encode(module)


def edited(data):
    module = spv.decode(data)
    module.append(module.make(spv.Op.Nop, ()))
    return module


def test_threads_share_a_module():
    data = (DATA / "shaders" / "resources.spv").read_bytes()
    expected = read(edited(data))
    with ThreadPoolExecutor(4) as pool:
        for _ in range(5):
            assert all(each == expected for each in pool.map(read, [edited(data)] * 40))


@pytest.mark.parametrize("name", ["clean.spv", "same-module/big-endian.spv"])
def test_without_the_gil_no_memoryview_is_shared(monkeypatch, name):
    data = (DATA / "forms" / name).read_bytes()
    expected = read(edited(data)), spv.disassemble(data)
    monkeypatch.setattr(sys, "_is_gil_enabled", lambda: False, raising=False)
    assert not isinstance(framing.as_words(CLEAN)[0], memoryview)
    assert (read(edited(data)), spv.disassemble(data)) == expected
