"""A scratch folder outside the checkout, and the ways to bring wits into it."""
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import List, Union

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("WITS_BUILD", ROOT / "build")).resolve()
TESTS = ROOT / "tests"
TOWN_SOURCES = [TESTS / "golden" / name for name in ("program/main.c", "town.c", "files.c")]
BAKED_TOWN = TESTS / "golden/stored/format_1.witsbake"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
SKIPPED = 77

sys.path.insert(0, str(ROOT / "tools"))


def golden_hash() -> str:
    return (TESTS / "golden/stored/hash.txt").read_text().strip()


def exported_symbols(library: Path) -> List[str]:
    listing = subprocess.check_output(["nm", "--dynamic", "--defined-only", library], text=True)
    return sorted(line.split()[-1] for line in listing.splitlines())


class Outside(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="wits-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def call(self, *command: Union[str, Path], fails: bool = False, **environment: str) -> str:
        """Runs a command in the scratch folder. Returns its output, or its complaint if it is meant to fail."""
        # An outer make's job server is not handed down.
        done = subprocess.run(command, cwd=self.folder, env={**os.environ, "MAKEFLAGS": "", **environment},
                              capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode != 0, fails, f"{' '.join(map(str, command))}\n{done.stdout}{done.stderr}")
        return done.stderr if fails else done.stdout

    def need(self, program: str, package: str) -> None:
        if not shutil.which(program):
            self.skipTest(f"needs {package}")

    def git_url(self) -> str:
        """A repository of the working tree as it is now."""
        self.need("git", "git")
        git = ["git", f"--git-dir={self.folder / 'wits.git'}", "-c", "user.name=test", "-c", "user.email=test@invalid"]
        self.call("git", "init", "--quiet", "--bare", "wits.git")
        self.call(*git, "symbolic-ref", "HEAD", "refs/heads/main")
        self.call(*git, "-C", ROOT, "--work-tree=.", "add", "CMakeLists.txt", "LICENSE", "adapters", "bindings", "cli",
                  "cmake", "examples", "include", "sandbox", "src", "tools")
        self.call(*git, "-C", ROOT, "--work-tree=.", "commit", "--quiet", "--no-gpg-sign", "--message=wits")
        return (self.folder / "wits.git").as_uri()

    def amalgamate(self) -> None:
        self.call(sys.executable, "-B", ROOT / "tools/amalgamate.py", ".")


def main() -> None:
    """A script of which any test was skipped counts as skipped, so that it is noticed."""
    result = unittest.main(exit=False).result
    sys.exit(1 if not result.wasSuccessful() else SKIPPED if result.skipped else 0)
