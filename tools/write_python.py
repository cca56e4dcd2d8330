#!/usr/bin/env python3
"""Writes the low level of the Python package, _ffi.py and constants.py, into the folder that is given."""
import sys
from pathlib import Path

import cffi

import headers


def write_python(folder: Path) -> None:
    api = headers.read([*headers.core_headers(), headers.INCLUDE / "wits/adapters/yaml.h"])
    folder.mkdir(parents=True, exist_ok=True)
    builder = cffi.FFI()
    builder.cdef("\n".join(api.declarations))
    builder.set_source("wits._ffi", None)
    builder.emit_python_code(str(folder / "_ffi.py"))
    lines = ['"""The constants of the C headers."""', *(f"{name} = {value!r}" for name, value in api.constants.items())]
    (folder / "constants.py").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit(f"{__doc__}\nUsage: {sys.argv[0]} FOLDER")
    write_python(Path(sys.argv[1]))
