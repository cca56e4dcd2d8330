#!/usr/bin/env python3
"""Writes the core as two files, wits.c and wits.h, into the folder that is given."""
import re
import sys
from pathlib import Path
from typing import Iterator, Optional, Set

ROOT = Path(__file__).resolve().parent.parent
OWN_INCLUDE = re.compile(r'#include "(.+)"')
MACRO = re.compile(r"^#define (\w+)", re.MULTILINE)

PRELUDE = """\
#include "wits.h"

// Results must be the same bits everywhere, so the compiler may never fuse a multiply with an add.
#if defined(__FAST_MATH__) || defined(_M_FP_FAST)
#error "Compile wits.c without -ffast-math or /fp:fast."
#elif defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif

// With every archive inlined, GCC cannot tell that one which reads never looks at what it is about to fill.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

// Define WITS_NO_AVX2 where the processor cannot be asked what it has.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32) && !defined(WITS_NO_AVX2)
#define WITSI_HAS_AVX2
#include <immintrin.h>
#endif
"""

BEGIN_AVX2 = """\
#ifdef WITSI_HAS_AVX2
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,popcnt"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,popcnt")
#endif"""

END_AVX2 = """\
#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif
#endif"""


def included(source: Path, line: str) -> Optional[Path]:
    match = OWN_INCLUDE.match(line)
    if not match:
        return None
    return next(path for path in (base / match[1] for base in (ROOT / "src", ROOT / "include", source.parent))
                if path.is_file())


def expand(source: Path, seen: Set[Path]) -> Iterator[str]:
    """The lines of a file, after those of each header that it needs and that has not been written yet."""
    seen.add(source)
    text = source.read_text(encoding="utf-8")
    body = []
    for line in text.splitlines():
        header = included(source, line)
        if header and header not in seen:
            yield from expand(header, seen)
        elif not header and line != "#pragma once":
            body.append(line)
    if source.suffix == ".c":
        body += [f"#undef {name}" for name in dict.fromkeys(MACRO.findall(text))]
    if source.stem.endswith("_avx2"):
        body = [BEGIN_AVX2, *body, END_AVX2]
    yield f"\n// {source.relative_to(ROOT).as_posix()}\n"
    yield from body


def amalgamate(folder: Path) -> None:
    licence = (ROOT / "LICENSE").read_text(encoding="utf-8")
    banner = f"/* The core of wits, written by tools/amalgamate.py. Compile wits.c as C11.\n\n{licence}*/"
    seen: Set[Path] = set()

    def expand_all(base: str, pattern: str) -> Iterator[str]:
        for path in sorted((ROOT / base).glob(pattern)):
            if path not in seen:
                yield from expand(path, seen)

    files = {"wits.h": [banner, "#pragma once", *expand_all("include/wits", "*.h")],
             "wits.c": [banner, PRELUDE, *expand_all("src", "**/*.c")]}
    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit(f"{__doc__}\nUsage: {sys.argv[0]} FOLDER")
    amalgamate(Path(sys.argv[1]))
