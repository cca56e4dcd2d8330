"""Compares two versions of the binary interface, with abidiff.

The baseline is the public headers of an earlier day, as one file with no comments. So it is small, suits every
platform, and a host can be built against it.
"""
import re
import subprocess
from dataclasses import replace
from pathlib import Path
from typing import Dict, List

import headers
from headers import Api, Constant

ROOT = Path(__file__).resolve().parent.parent
TYPES = ("typedef", "struct")
MAY_CHANGE = re.compile(r"_COUNT$|_ALL$|_MAX_|^WITS_VERSION_")


def current() -> Api:
    return headers.read(headers.core_headers() + headers.adapter_headers())


def baseline_path() -> Path:
    return ROOT / f"tests/packaging/abi/wits_{current().constants['WITS_VERSION_MAJOR']}.abi"


def literal(value: Constant) -> str:
    if isinstance(value, str):
        return f'"{value}"'
    return f"{value}f" if isinstance(value, float) else f"{value:#x}u" if value >= 2**31 else str(value)


def as_header(api: Api) -> str:
    return "\n".join([
        "// The binary interface that hosts may rely on. `make regenerate` writes it from the headers.",
        "#pragma once", "#include <stdbool.h>", "#include <stddef.h>", "#include <stdint.h>", "#define WITS_API",
        *(f"#define {name} {literal(value)}" for name, value in api.constants.items()),
        *(line if line.startswith(TYPES) else f"WITS_API {line}" for line in api.declarations), ""])


def growable(api: Api) -> Dict[str, List[str]]:
    """The fields of each struct that may gain more."""
    return {name: [field.name for field in fields] for name, fields in api.structs.items()
            if fields[0].name == "struct_size"}


def cut(api: Api, counts: Dict[str, int]) -> Api:
    """Keeps only that many fields of each struct that is named."""
    def shorten(line: str) -> str:
        match = re.fullmatch(r"(typedef struct (\w+) \{)(.*); (\} \2;)", line)
        if not match or match[2] not in counts:
            return line
        kept, left = [], counts[match[2]]
        for member in match[3].split(";"):
            names = [member] if "(" in member else member.split(",")
            kept += [",".join(names[:left]) + ";"] if left > 0 else []
            left -= len(names)
        return f"{match[1]}{''.join(kept)} {match[4]}"

    return replace(api, declarations=[shorten(line) for line in api.declarations])


def build_outline(api: Api, path: Path) -> str:
    """A library of empty functions with the API's types. Some structs reach no function, so each gets one."""
    lines = [line if line.startswith(TYPES) else line[:-1] + " {}" for line in api.declarations]
    lines += [f"void uses_{name}({name}* it) {{}}" for name in [*api.structs, *api.function_types]]
    source = as_header(Api()) + "\n".join(lines)
    subprocess.run(["cc", "-xc", "-g", "-w", "-shared", "-fPIC", "-o", path, "-"], input=source.encode(), check=True)
    return str(path)


def breaks(old: Api, new: Api, scratch: Path) -> List[str]:
    """Whatever would harm a host that was built against `old`. Fields appended to a growable struct do not."""
    found = [f"{name} was {value}, and is {new.constants.get(name, 'gone')}" for name, value in old.constants.items()
             if not MAY_CHANGE.search(name) and new.constants.get(name) != value]
    new = cut(new, {name: len(fields) for name, fields in growable(old).items()})
    outlines = build_outline(old, scratch / "old.so"), build_outline(new, scratch / "new.so")
    report = subprocess.run(["abidiff", "--no-added-syms", *outlines], capture_output=True, text=True)
    return found + ([report.stdout + report.stderr] if report.returncode else [])
