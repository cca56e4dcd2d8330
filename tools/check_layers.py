#!/usr/bin/env python3
"""Checks that a folder includes and calls only the rows below it, and that the core needs only libc and libm."""
import re
import sys
from pathlib import Path
from typing import Dict, Iterator, List, Optional

ROOT = Path(__file__).resolve().parent.parent

# From the bottom up, as in docs/architecture.md.
ROWS = [
    ["include"],
    ["src/base"],
    ["src/entity"],
    ["src/blackboard"],
    ["src/perception"],
    ["src/query", "src/movement", "src/slots"],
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
COMMENT_OR_TEXT = re.compile(r'//[^\n]*|"(?:[^"\\\n]|\\.)*"|\'(?:[^\'\\\n]|\\.)*\'')
# A function or a constant that other files can use. Its definition starts in the first column.
DEFINITION = re.compile(r"^(?!static|typedef|extern)(?:\w[\w \t*]*?[ *])?(witsi?_\w+)"
                        r"(?:\([^;{]*\)\s*\{|(?:\[\w*\])? =)", re.MULTILINE)
WORD = re.compile(r"\w+")


def folder_of(path: Path) -> str:
    parts = path.relative_to(ROOT).parts
    return "/".join(parts[:2]) if parts[0] == "src" else parts[0]


def is_below(other: str, own: str) -> bool:
    return ROW_OF.get(other, len(ROWS)) < ROW_OF.get(own, len(ROWS))


def resolve(source: Path, name: str) -> Optional[Path]:
    candidates = (base / name for base in (source.parent, ROOT / "include", ROOT / "src", ROOT))
    return next((path.resolve() for path in candidates if path.is_file()), None)


def include_fault(source: Path, bracket: str, name: str) -> Optional[str]:
    own = folder_of(source)
    in_core = own.startswith("src/") or own == "include"
    target = resolve(source, name) if bracket == '"' else None
    if target is None:
        return "the core may use only libc and libm" if in_core and name not in CORE_HEADERS else None
    other = folder_of(target)
    if other.startswith("src/") and not in_core:
        return "only the core may look inside the core"
    if other != own and not is_below(other, own):
        return f"{other} is not below {own}"
    return None


def include_faults(sources: List[Path]) -> Iterator[str]:
    for source in sources:
        for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), 1):
            match = INCLUDE.match(line)
            reason = include_fault(source, match[1], match[2]) if match else None
            if match and reason:
                yield f"{source.relative_to(ROOT)}:{number}: includes {match[2]}, but {reason}"


def call_faults(sources: List[Path]) -> Iterator[str]:
    """Any file may include a public header, so includes alone would miss a call that goes up through one."""
    code = {source: COMMENT_OR_TEXT.sub("", source.read_text(encoding="utf-8"))
            for source in sources if folder_of(source).startswith("src/")}
    homes: Dict[str, str] = {name: folder_of(source) for source in code if source.suffix != ".h"
                             for name in DEFINITION.findall(code[source])}
    for source, text in code.items():
        own = folder_of(source)
        for number, line in enumerate(text.splitlines(), 1):
            for name in WORD.findall(line):
                if homes.get(name, own) != own and not is_below(homes[name], own):
                    yield f"{source.relative_to(ROOT)}:{number}: uses {name}, but {homes[name]} is not below {own}"


if __name__ == "__main__":
    SOURCES = sorted(path for top in ("include", "src", "adapters", "sandbox", "cli", "examples")
                     for path in (ROOT / top).rglob("*") if path.suffix in (".c", ".h", ".cpp"))
    sys.exit("\n".join([*include_faults(SOURCES), *call_faults(SOURCES)]) or 0)
