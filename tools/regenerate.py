#!/usr/bin/env python3
"""Renews the golden hash, the stored files, the ABI baseline and the API reference. `make regenerate` runs it.

A stored file or a baseline that a release holds is never rewritten: a change that breaks it needs a new format or a new
major version, whose file is added beside it.
"""
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import abi
from write_api import write_api

ROOT = Path(__file__).resolve().parent.parent
STORED = ROOT / "tests/golden/stored"


def git(*arguments: str) -> str:
    return subprocess.run(["git", "-C", str(ROOT), *arguments], capture_output=True, text=True).stdout


def store(path: Path, content: bytes) -> None:
    releases = [tag for tag in git("tag", "--list", "v*").split() if git("ls-tree", tag, "--", str(path))]
    if releases:
        print(f"Keeping {path.relative_to(ROOT)}, which {releases[0]} holds.")
    else:
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)


def store_by_format(source: Path) -> None:
    """Each kind of file has its format's number after eight bytes of magic."""
    content = source.read_bytes()
    store(STORED / f"format_{int.from_bytes(content[8:12], 'little')}{source.suffix}", content)


def regenerate(town: str, baked: Path) -> None:
    store_by_format(baked)
    with tempfile.TemporaryDirectory() as folder:
        for mode, path in (("record", Path(folder, "town.witsrec")), ("save", Path(folder, "town.witssave"))):
            golden_hash = subprocess.check_output([town, str(baked), mode, str(path)])
            store_by_format(path)
    (STORED / "hash.txt").write_bytes(golden_hash)
    store(abi.baseline_path(), abi.as_header(abi.current()).encode())
    shutil.rmtree(ROOT / "docs/api", ignore_errors=True)
    write_api(ROOT / "docs/api")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(f"{__doc__}\nUsage: {sys.argv[0]} TOWN_PROGRAM BAKED_TOWN")
    regenerate(sys.argv[1], Path(sys.argv[2]))
