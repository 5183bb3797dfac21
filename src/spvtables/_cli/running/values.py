"""Reads the VALUE of an option: a file of some kind, or JSON itself."""

from __future__ import annotations

import argparse
import json
import os
import re
from io import BytesIO
from tokenize import TokenError
from typing import Any

import numpy as np

from spvtables._cli import streams
from spvtables._core.errors import SpirvError

_JSON_ITSELF = re.compile(r"\s*([\[{]|([-+.\deE]+|true|false)\s*\Z)")
# JSON has no such numbers, so they are strings here, as in what the commands print.
_NOT_FINITE = re.compile(r'"(nan|inf|-inf)"(?!\s*:)')
_PYTHONS = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}
# Taken as raw bytes, these would give numbers that nobody meant.
_NOT_RAW = (".txt", ".csv", ".tsv", ".npz", ".npy", ".yaml", ".yml", ".toml")


def suffix_of(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def read_value(text: str, options: argparse.Namespace) -> Any:
    """An array, what JSON holds, or else the bytes of the file."""
    if text != streams.STANDARD_STREAM and _JSON_ITSELF.match(text) and not os.path.exists(text):
        return _from_json(text)
    data = streams.read(text, options)
    if data.startswith(np.lib.format.MAGIC_PREFIX):
        try:
            return np.load(BytesIO(data), allow_pickle=False)
        except (ValueError, EOFError, TokenError, OverflowError) as error:
            raise SpirvError(f"it is no .npy file of numbers: {error}") from None
    if suffix_of(text) == ".json":
        try:
            return _from_json(data.decode(options.encoding).removeprefix("\N{BYTE ORDER MARK}"))
        except UnicodeError:
            raise SpirvError(f"it is not {options.encoding}; pass --encoding") from None
    if suffix_of(text) in _NOT_RAW:
        raise SpirvError("expected what numpy.save writes, a .json file, or raw bytes as in a .bin")
    return data


def _from_json(text: str) -> Any:
    try:
        return json.loads(_NOT_FINITE.sub(lambda found: _PYTHONS[found[1]], text))
    except (ValueError, RecursionError) as error:
        raise SpirvError(f"it is not JSON: {error}") from None


def plain(value: Any) -> Any:
    """For JSON. A float has the fewest digits that tell it from its neighbours."""
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, np.void):
        return {name: plain(value[name]) for name in value.dtype.names or ()}
    if isinstance(value, np.ndarray) and (value.dtype.kind in "iub" or not value.ndim):
        return value.tolist() if value.ndim else plain(value[()])
    if isinstance(value, list | tuple | np.ndarray):
        return [plain(each) for each in value]
    if isinstance(value, float | np.floating):
        return float(str(value)) if np.isfinite(value) else str(value)
    return value.item() if isinstance(value, np.generic) else value
