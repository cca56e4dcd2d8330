"""Builds the package from a checkout: the low level from the headers, and the core as a plain shared library."""
import re
import subprocess
import sys
from pathlib import Path
from typing import List, Tuple

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CompileError, LinkError

try:
    from setuptools.command.bdist_wheel import bdist_wheel
except ImportError:
    from wheel.bdist_wheel import bdist_wheel

ROOT = Path(__file__).resolve().parent.parent.parent


def run_tool(name: str, folder: Path) -> None:
    subprocess.run([sys.executable, "-B", str(ROOT / "tools" / name), str(folder)], check=True)


class BuildLibrary(build_ext):  # type: ignore[misc]
    """The library uses nothing of Python's, so it has no entry point and suits every version."""

    def get_export_symbols(self, extension: Extension) -> List[str]:
        return []

    def get_ext_filename(self, name: str) -> str:
        return str(Path(*name.split("."))) + (".dll" if sys.platform == "win32" else ".so")

    def has_libyaml(self) -> bool:
        probe = Path(self.build_temp, "probe.c")
        probe.write_text("#include <yaml.h>\nint main(void) { return !yaml_get_version_string(); }\n")
        try:
            objects = self.compiler.compile([str(probe)], self.build_temp)
            self.compiler.link_executable(objects, "probe", self.build_temp, libraries=["yaml"])
        except (CompileError, LinkError):
            return False
        return True

    def build_extension(self, extension: Extension) -> None:
        run_tool("amalgamate.py", Path(self.build_temp))
        run_tool("write_python.py", Path(self.build_lib, "wits"))
        extension.sources = [str(Path(self.build_temp, "wits.c"))]
        if sys.platform == "win32":
            extension.define_macros = [("WITS_BUILDING_SHARED", "1")]
        else:
            extension.libraries = ["m"]
        is_msvc = self.compiler.compiler_type == "msvc"
        extension.extra_compile_args = ["/std:c11"] if is_msvc else ["-std=c11", "-fvisibility=hidden", "-g0"]
        if sys.platform != "win32" and self.has_libyaml():
            extension.sources += sorted(str(path) for path in (ROOT / "adapters/yaml").glob("*.c"))
            extension.include_dirs = [str(ROOT / "include")]
            extension.define_macros = [("_XOPEN_SOURCE", "700")]
            extension.libraries.append("yaml")
        super().build_extension(extension)


class WheelForAnyPython(bdist_wheel):  # type: ignore[misc]
    def get_tag(self) -> Tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


setup(
    version=".".join(re.findall(r"#define WITS_VERSION_\w+ (\d+)", (ROOT / "include/wits/base.h").read_text("utf-8"))),
    ext_modules=[Extension("wits.libwits", [])],
    cmdclass={"build_ext": BuildLibrary, "bdist_wheel": WheelForAnyPython},
)
