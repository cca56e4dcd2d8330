"""The host of docs/embedding.md, built each way that the page gives."""
import re

from outside import BUILD, ROOT, STRICT, Outside, exported_symbols, listing, main

import headers

HOST_CMAKE = listing("embedding.md", "cmake", "# CMakeLists.txt")


class Hosts(Outside):
    def setUp(self) -> None:
        super().setUp()
        self.write_first_guard()
        (self.folder / "host.c").write_text(listing("embedding.md", "c", "// host.c"))

    def install(self) -> None:
        """The installed tree is moved, as a tarball's would be."""
        self.call("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        self.prefix = (self.folder / "first").rename(self.folder / "prefix")
        self.library = next(self.prefix.rglob("libwits.so"))

    def configure(self, text: str, *flags: str, fails: bool = False) -> str:
        (self.folder / "CMakeLists.txt").write_text(text)
        return self.call("cmake", "-S.", "-Bbuild", f"-DCMAKE_PREFIX_PATH={self.folder}/prefix", *flags, fails=fails)

    def assert_runs(self, host: str, **environment: str) -> None:
        self.assertEqual(self.call(host, **environment), listing("embedding.md", "text", ""))

    def test_the_host_is_short(self) -> None:
        self.assertLess(len((self.folder / "host.c").read_text().splitlines()), 60)

    def test_find_package(self) -> None:
        self.install()
        self.configure(HOST_CMAKE)
        self.call("cmake", "--build", "build")
        self.assert_runs("build/host")

    def test_each_installed_adapter_links(self) -> None:
        self.install()
        adapters = [path.stem.removeprefix("libwits_") for path in self.prefix.rglob("libwits_*.a")]
        self.assertIn("recast", adapters)
        text = HOST_CMAKE.replace("REQUIRED", f"REQUIRED COMPONENTS {' '.join(adapters)}")
        search = {"PKG_CONFIG_PATH": str(self.library.parent / "pkgconfig")}
        for adapter in adapters:
            header = (ROOT / f"include/wits/adapters/{adapter}.h").read_text()
            uses = "".join(f" + (size_t){name}" for name in re.findall(r"WITS_API [^(]*?(\w+)\(", header))
            source = f"#include <wits/adapters/{adapter}.h>\nint main(void) {{ return !(0{uses}); }}\n"
            (self.folder / f"{adapter}.c").write_text(source)
            text += f"add_executable({adapter} {adapter}.c)\ntarget_link_libraries({adapter} wits::{adapter})\n"
            self.call("cc", f"{adapter}.c", *self.call("pkg-config", "--cflags", "--libs", f"wits-{adapter}",
                                                       **search).split())
        self.configure(text)
        self.call("cmake", "--build", "build")

    def test_a_missing_component_names_its_package(self) -> None:
        self.install()
        next(self.prefix.rglob("wits-yaml.cmake")).unlink()
        text = HOST_CMAKE.replace("REQUIRED", "REQUIRED COMPONENTS yaml embree")
        complaint = self.configure(text, "-DWITS_embree3_LIBRARY=OFF", "-DWITS_embree4_LIBRARY=OFF", fails=True)
        self.assertIn("libyaml-dev", complaint)
        self.assertIn("libembree-dev", complaint)

    def test_pkg_config(self) -> None:
        self.need("pkg-config", "pkgconf")
        self.install()
        command = listing("embedding.md", "sh", "cc host.c $(pkg-config")
        self.call("sh", "-c", command, PKG_CONFIG_PATH=str(self.library.parent / "pkgconfig"))
        self.assertIn("[libwits.so.", self.call("readelf", "--dynamic", "host"))
        self.assert_runs("./host", LD_LIBRARY_PATH=str(self.library.parent))

    def test_fetch_content(self) -> None:
        fetch = listing("embedding.md", "cmake", "include(FetchContent)")
        self.configure(HOST_CMAKE.replace("find_package(wits REQUIRED)\n", fetch), f"-DWITS_URL={self.git_url()}")
        self.call("cmake", "--build", "build", "--parallel", "2")
        self.assert_runs("build/host")
        self.assertEqual([path.name for path in (self.folder / "build").rglob("lib*.*")
                          if path.suffix in (".a", ".so")], ["libwits.a"])

    def test_one_file(self) -> None:
        self.amalgamate("vendor/wits")
        self.call("sh", "-c", " ".join([listing("embedding.md", "sh", "cc -std=c11").strip(), *STRICT]))
        self.assert_runs("./host")
        self.call("c++", "-std=c++17", *STRICT, "-fsyntax-only", "-xc++", "-include", "vendor/wits/wits.h", "/dev/null")
        self.assertIn("without -ffast-math", self.call("cc", "-ffast-math", "-M", "vendor/wits/wits.c", fails=True))

    def test_the_library_needs_libc_and_libm_and_exports_the_api_alone(self) -> None:
        self.install()
        dynamic = self.call("readelf", "--dynamic", self.library, LC_ALL="C")
        self.assertEqual(set(re.findall(r"NEEDED.*\[(.*)\.so", dynamic)) - {"libm"}, {"libc"})
        self.assertRegex(dynamic, r"SONAME.*\[libwits\.so\.\d+\]")
        symbols = exported_symbols(self.library)
        self.assertEqual(symbols, sorted(headers.read(headers.core_headers()).functions))
        self.assertEqual([name for name in symbols if not name.startswith("wits_")], [])

    def test_each_header_stands_alone_in_c11_and_cpp17(self) -> None:
        sources = []
        for path in headers.core_headers() + headers.adapter_headers():
            sources.append(f"{len(sources)}.c")
            (self.folder / sources[-1]).write_text(f"#include <{path.relative_to(headers.INCLUDE)}>\n")
        flags = [*STRICT, "-Wconversion", "-Wundef", "-fsyntax-only", f"-I{headers.INCLUDE}", *sources]
        self.call("cc", "-std=c11", *flags)
        self.call("c++", "-std=c++17", "-xc++", *flags)

    def test_wits_h_is_the_whole_core(self) -> None:
        self.assertEqual(set(headers.read([headers.INCLUDE / "wits/wits.h"]).functions),
                         set(headers.read(headers.core_headers()).functions))


if __name__ == "__main__":
    main()
