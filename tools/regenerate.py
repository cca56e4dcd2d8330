#!/usr/bin/env python3
"""Renews the golden hash, the ABI baseline and the API reference, and stores a file of each new format.

A stored file is never rewritten, and the baseline only grows: a change that breaks either needs a new format or a new
major version, whose file is added beside it. `make regenerate` runs this.
"""
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import abi
import headers
from write_api import write_api

ROOT = Path(__file__).resolve().parent.parent
STORED = ROOT / "tests/golden/stored"


def store_by_format(source: Path) -> None:
    """Each kind of file has its format's number after eight bytes of magic."""
    content = source.read_bytes()
    path = STORED / f"format_{int.from_bytes(content[8:12], 'little')}{source.suffix}"
    if not path.exists():
        path.write_bytes(content)


def grow_baseline(scratch: Path) -> None:
    path, current = abi.baseline_path(), abi.current()
    breaks = abi.breaks(headers.read([path]), current, scratch) if path.exists() else []
    if breaks:
        sys.exit("\n".join(["The headers would break hosts that were built against the baseline:", *breaks]))
    path.parent.mkdir(exist_ok=True)
    path.write_text(abi.as_header(current))


def regenerate(town: str, baked: Path) -> None:
    store_by_format(baked)
    with tempfile.TemporaryDirectory() as folder:
        for mode, path in (("record", Path(folder, "town.witsrec")), ("save", Path(folder, "town.witssave"))):
            golden_hash = subprocess.check_output([town, str(baked), mode, str(path)])
            store_by_format(path)
        grow_baseline(Path(folder))
    (STORED / "hash.txt").write_bytes(golden_hash)
    shutil.rmtree(ROOT / "docs/api", ignore_errors=True)
    write_api(ROOT / "docs/api")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(f"{__doc__}\nUsage: {sys.argv[0]} TOWN_PROGRAM BAKED_TOWN")
    regenerate(sys.argv[1], Path(sys.argv[2]))
