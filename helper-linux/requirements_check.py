"""Prints, as JSON, the indexes of the entries of requirements.json that this system does not meet.

It uses the standard library alone, as it has to run where nothing else is installed.
"""

import ctypes
import importlib
import json
from pathlib import Path
from typing import Any


def is_met(entry: dict[str, Any]) -> bool:
    if "files" in entry:
        return any(Path(file).exists() for file in entry["files"])
    try:
        if "module" in entry:
            # An empty folder that a removed package left behind imports too.
            return importlib.import_module(entry["module"]).__file__ is not None
        if "typelib" in entry:
            importlib.import_module("gi").require_version(*entry["typelib"].rsplit("-", 1))
        else:
            ctypes.CDLL(entry["library"])
    except (AttributeError, ImportError, ValueError, OSError):
        return False
    return True


if __name__ == "__main__":
    entries = json.loads(Path(__file__).with_name("requirements.json").read_text(encoding="utf-8"))
    print(json.dumps([index for index, entry in enumerate(entries) if not is_met(entry)]))
