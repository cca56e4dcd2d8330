"""X12: one golden hash for GCC and Clang, debug and optimised, scalar and SIMD, and one to four threads."""
import re

from outside import BAKED_TOWN, BUILD, ROOT, STRICT, THREADED_TOWN, Outside, golden_hash, main


class Compilers(Outside):
    def assert_golden(self, compiler: str, level: str) -> None:
        self.need(compiler, compiler)
        self.amalgamate()
        self.call(compiler, "-std=c11", level, *STRICT, "-c", "wits.c")
        self.call(compiler, "-O1", *THREADED_TOWN, "wits.o", "-lm", "-o", "town")
        self.assertEqual(self.call("./town", BAKED_TOWN).split(), [golden_hash()] * 8)

    def test_gcc_debug(self) -> None:
        self.assert_golden("gcc", "-O0")

    def test_the_projects_own_build(self) -> None:
        """By default, that is GCC's optimised one."""
        self.call("cc", "-O1", *THREADED_TOWN, BUILD / "src/libwits.a", "-lm", "-o", "town")
        self.assertEqual(self.call("./town", BAKED_TOWN).split(), [golden_hash()] * 8)

    def test_clang_debug(self) -> None:
        self.assert_golden("clang", "-O0")

    def test_clang_optimised(self) -> None:
        self.assert_golden("clang", "-O2")

    def test_the_core_does_without_what_msvc_lacks(self) -> None:
        self.need("clang", "clang")
        self.amalgamate()
        flags = ["-std=c11", "-fgnuc-version=0", *STRICT, "-Wvla", "-Wgnu", "-Wno-literal-range"]
        self.call("clang", *flags, "-fsyntax-only", "wits.c")
        # What is left without the system's headers is wits' own.
        source = (self.folder / "wits.h").read_text() + (self.folder / "wits.c").read_text()
        (self.folder / "own.c").write_text(re.sub(r"^#(include|pragma once).*", "", source, flags=re.MULTILINE))
        own = self.call("clang", *flags, "-U__clang__", "-Wno-builtin-macro-redefined", "-E", "-P", "own.c")
        self.assertEqual(set(re.findall(r"\b(?:__\w+|_Atomic|_Complex|max_align_t|aligned_alloc)\b", own)), set())

    def test_a_release_build_has_no_assertions(self) -> None:
        self.need("gcc", "gcc")
        self.amalgamate()
        # Unoptimised, so that nothing is absent only because the compiler dropped it.
        for flags, has_assertions in (([], False), (["-DWITSI_DEBUG"], True)):
            self.call("gcc", "-std=c11", "-O0", *flags, "-c", "wits.c")
            used = set(self.call("nm", "--undefined-only", "wits.o").split())
            self.assertEqual(used & {"abort", "fprintf", "__assert_fail"},
                             {"abort", "fprintf"} if has_assertions else set())
            self.assertEqual(b"assertion failed" in (self.folder / "wits.o").read_bytes(), has_assertions)

    def test_the_stored_town_is_the_present_one(self) -> None:
        self.call(BUILD / "wits", "bake", ROOT / "tests/golden/town.yaml", "--output", "town.witsbake")
        self.assertEqual((self.folder / "town.witsbake").read_bytes(), BAKED_TOWN.read_bytes(), "run make regenerate")


if __name__ == "__main__":
    main()
