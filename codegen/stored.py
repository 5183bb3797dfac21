"""Reading and writing the JSON files that the upgrade keeps in `grammar/`."""

import json
from pathlib import Path
from typing import Any

from codegen.errors import CodegenError

_FORMAT = 1


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise CodegenError(f"{path.name} is not valid JSON: {error}") from error


def read_stored(path: Path) -> dict[str, Any]:
    document = read_json(path)
    if not isinstance(document, dict) or document.get("format") != _FORMAT:
        raise CodegenError(f"{path.name} is not in format {_FORMAT}; a newer spvtables wrote it")
    return document


def write_stored(path: Path, **content: object) -> None:
    text = json.dumps({"format": _FORMAT, **content}, indent=2) + "\n"
    path.write_text(text, encoding="utf-8", newline="\n")
