"""C# and Python run the guard with the events that C gives, and pass their own tests in tests/bindings/."""
import shutil
import subprocess
import sys
from pathlib import Path

from outside import BUILD, ROOT, TESTS, Outside, exported_symbols, listing, main

BUILT = BUILD / "tests/bindings"
GUARD = BUILT / "guard.witsbake"


class Bindings(Outside):
    def setUp(self) -> None:
        super().setUp()
        self.events = self.call(BUILT / "guard_in_c", GUARD).splitlines()
        for sign in ("target_updated", "node_aborted", "text=hop", "query_finished", "move_finished"):
            self.assertTrue(any(sign in event for event in self.events), sign)

    def write_what_c_knows(self) -> None:
        shutil.copy(BUILT / "nodes.witsbake", self.folder)
        (self.folder / "symbols.txt").write_text("\n".join(exported_symbols(BUILD / "libwits.so")))
        (self.folder / "layouts.c").write_text(self.call(sys.executable, "-B", TESTS / "bindings/write_layouts.py"))
        self.call("cc", f"-I{ROOT}/include", "layouts.c", "-o", "layouts")
        (self.folder / "layouts.txt").write_text(self.call("./layouts"))

    def test_csharp(self) -> None:
        self.need("mcs", "mono-mcs")
        self.write_what_c_knows()
        shutil.copy(BUILD / "csharp/Wits.Managed.dll", self.folder)
        for source in (ROOT / "bindings/csharp/examples/Guard.cs", TESTS / "bindings/Tests.cs"):
            self.call("mcs", "-warnaserror", "-r:Wits.Managed.dll", f"-out:{source.stem}.exe", source)
        self.assertEqual(self.call("mono", "Guard.exe", GUARD, LD_LIBRARY_PATH=str(BUILD)).splitlines(), self.events)
        self.call("mono", "Tests.exe", LD_LIBRARY_PATH=str(BUILD), LC_ALL="C.UTF-8")

        self.write_first_guard()
        (self.folder / "Host.cs").write_text(listing("bindings.md", "csharp", ""))
        self.call("mcs", "-r:Wits.Managed.dll", "Host.cs")
        self.assertEqual(self.call("mono", "Host.exe", LD_LIBRARY_PATH=str(BUILD)), "Halt!\n")

    def find_python(self) -> str:
        for python in filter(shutil.which, (sys.executable, "/usr/bin/python3")):
            if not subprocess.run([python, "-c", "import cffi, setuptools, wheel"], capture_output=True).returncode:
                return python
        self.skipTest("needs python3-cffi, python3-pip, python3-setuptools and python3-wheel")

    def pip(self, python: str, verb: str, *arguments: str) -> None:
        self.call(python, "-m", "pip", "--isolated", verb, "--no-index", "--no-deps", "--no-build-isolation",
                  "--no-cache-dir", *arguments, CFLAGS="-O0")

    def run_guard(self, python: str, definitions: Path) -> None:
        events = self.call(python, "-B", ROOT / "bindings/python/examples/guard.py", definitions, PYTHONPATH="site")
        self.assertEqual(events.splitlines(), self.events)

    def test_python_from_a_wheel(self) -> None:
        python = self.find_python()
        self.call("git", "clone", "--quiet", self.git_url(), "clone")
        self.pip(python, "wheel", "clone/bindings/python")
        shutil.rmtree(self.folder / "clone")
        self.pip(python, "install", "--target=site", str(next(self.folder.glob("wits-*-py3-none-*.whl"))))
        self.run_guard(python, GUARD)
        self.write_what_c_knows()
        self.call(python, "-B", TESTS / "bindings/test_python.py", PYTHONPATH="site")

    def test_python_from_a_git_url(self) -> None:
        python = self.find_python()
        self.pip(python, "install", "--target=site", f"git+{self.git_url()}#subdirectory=bindings/python")
        self.run_guard(python, ROOT / "examples/guard/guard.yaml")
        self.write_first_guard()
        self.assertEqual(self.call(python, "-c", listing("bindings.md", "python", ""), PYTHONPATH="site"), "Halt!\n")


if __name__ == "__main__":
    main()
