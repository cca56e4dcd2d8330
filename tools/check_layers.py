#!/usr/bin/env python3
"""Checks that each folder includes only from the rows below its own, and that the core needs only libc and libm."""
import re
import sys
from pathlib import Path
from typing import Iterator, Optional

ROOT = Path(__file__).resolve().parent.parent

# From the bottom up, as in docs/architecture.md.
ROWS = [
    ["include"],
    ["src/base"],
    ["src/entity"],
    ["src/perception", "src/blackboard"],
    ["src/query", "src/movement"],
    ["src/brain"],
    ["src/tree", "src/utility"],
    ["src/nodes"],
    ["src/world"],
    ["src/recording"],
    ["src/why"],
    ["adapters"],
    ["sandbox"],
    ["cli"],
]
ROW_OF = {folder: row for row, folders in enumerate(ROWS) for folder in folders}
CORE_HEADERS = {"float.h", "immintrin.h", "arm_neon.h", "limits.h", "math.h", "stdalign.h", "stdarg.h", "stdbool.h",
                "stddef.h", "stdint.h", "stdio.h", "stdlib.h", "string.h", "inttypes.h", "assert.h",
                "sanitizer/asan_interface.h"}
INCLUDE = re.compile(r'^\s*#\s*include\s*(["<])([^">]+)')


def folder_of(path: Path) -> str:
    parts = path.relative_to(ROOT).parts
    return "/".join(parts[:2]) if parts[0] == "src" else parts[0]


def resolve(source: Path, name: str) -> Optional[Path]:
    candidates = (base / name for base in (source.parent, ROOT / "include", ROOT / "src", ROOT))
    return next((path.resolve() for path in candidates if path.is_file()), None)


def fault(source: Path, bracket: str, name: str) -> Optional[str]:
    own = folder_of(source)
    in_core = own.startswith("src/") or own == "include"
    target = resolve(source, name) if bracket == '"' else None
    if target is None:
        return "the core may use only libc and libm" if in_core and name not in CORE_HEADERS else None
    other = folder_of(target)
    if other.startswith("src/") and not in_core:
        return "only the core may look inside the core"
    if other != own and ROW_OF.get(other, len(ROWS)) >= ROW_OF.get(own, len(ROWS)):
        return f"{other} is not below {own}"
    return None


def faults() -> Iterator[str]:
    for top in ("include", "src", "adapters", "sandbox", "cli", "examples"):
        for source in sorted(path for path in (ROOT / top).rglob("*") if path.suffix in (".c", ".h", ".cpp")):
            for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), 1):
                match = INCLUDE.match(line)
                reason = fault(source, match[1], match[2]) if match else None
                if match and reason:
                    yield f"{source.relative_to(ROOT)}:{number}: includes {match[2]}, but {reason}"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or 0)
