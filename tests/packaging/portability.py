"""X12 and L34 on other platforms. See `make portability`.

Each gives the golden hash, restores the others' saves, and plays the heist on one baked level with one hash.
"""
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Dict, List

from outside import BAKED_TOWN, BUILD, ROOT, STRICT, TESTS, THREADED_TOWN, TOWN_SOURCES, Outside, golden_hash, main

MINGW, ARM64 = "x86_64-w64-mingw32-gcc", "aarch64-linux-gnu-gcc"
PLAIN_TOWN = ["-std=c11", "-ffp-contract=off", f"-I{ROOT}/include", f"-I{TESTS}", *TOWN_SOURCES]
# Compiled with the one-file core. Only the x86 kernels need flags of their own, and they are left out.
HEIST = ["-std=c11", "-O2", "-ffp-contract=off", "-fopenmp-simd", f"-I{ROOT}/include", f"-I{TESTS}",
         *(str(TESTS / name) for name in ("adapters/host/main.c", "adapters/heist.c", "golden/files.c")),
         *(str(path) for path in sorted((ROOT / "adapters/runtime").rglob("*.c")) if not path.stem.endswith("_avx2"))]
RUN_WASI = ["node", "--no-warnings", str(Path(__file__).with_name("run_wasi.mjs"))]


class Portability(Outside):
    def build_core(self, folder: str, system: str, processor: str, compiler: str, *flags: str) -> None:
        self.call("cmake", f"-S{ROOT}", f"-B{folder}", f"-DCMAKE_SYSTEM_NAME={system}", "-DWITS_WERROR=ON",
                  f"-DCMAKE_SYSTEM_PROCESSOR={processor}", f"-DCMAKE_C_COMPILER={compiler}", "-DWITS_ADAPTERS=OFF",
                  "-DWITS_DEVELOP=OFF", *flags)
        self.call("cmake", "--build", folder, "--parallel", "2")

    def wine(self) -> List[str]:
        wine = ["env", f"WINEPREFIX={self.folder}/wine", "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml="]
        self.addCleanup(subprocess.run, [*wine, "wineserver", "--wait"])
        return [*wine, "wine"]

    def native(self) -> Dict[str, List[str]]:
        self.call("cc", *PLAIN_TOWN, "wits.c", "-lm", "-o", "native")
        return {"native": ["./native"]}

    def windows(self) -> Dict[str, List[str]]:
        self.build_core("windows", "Windows", "AMD64", MINGW)
        self.call(MINGW, "-O2", *PLAIN_TOWN, "windows/src/libwits.a", "-o", "windows/static.exe")
        self.call(MINGW, "-O2", *PLAIN_TOWN, "windows/wits.dll", "-o", "windows/shared.exe")
        wine = self.wine()
        return {f"windows-{kind}": [*wine, f"windows/{kind}.exe"] for kind in ("static", "shared")}

    def arm64(self) -> Dict[str, List[str]]:
        # The one-file core, in GCC's own dialect, which would fuse multiplies with adds if the file let it.
        self.call(ARM64, "-O2", *STRICT, "-c", "wits.c", "-o", "arm64.o")
        self.assertIn("witsi_cull_neon", self.call("aarch64-linux-gnu-nm", "arm64.o"))
        self.call(ARM64, "-O2", "-static", *THREADED_TOWN, "arm64.o", "-lm", "-o", "arm64")
        return {"arm64": ["qemu-aarch64", "arm64"]}

    def webassembly(self) -> Dict[str, List[str]]:
        self.call("clang", "--target=wasm32-wasi", "-O2", *STRICT, "-Wl,-z,stack-size=1048576", *PLAIN_TOWN, "wits.c",
                  "-o", "town.wasm")
        return {"webassembly": [*RUN_WASI, "town.wasm"]}

    def test_every_platform_agrees(self) -> None:
        self.amalgamate()
        (self.folder / "town.witsbake").write_bytes(BAKED_TOWN.read_bytes())
        towns = {**self.windows(), **self.arm64(), **self.webassembly(), **self.native()}
        for name, town in towns.items():
            hashes = self.call(*town, "town.witsbake").split()
            hashes += self.call(*town, "town.witsbake", "save", f"{name}.witssave").split()
            print(f"{name}: {len(hashes)} runs give {' and '.join(sorted(set(hashes)))}", flush=True)
            self.assertEqual(set(hashes), {golden_hash()}, name)
        for name, town in towns.items():
            for saver in towns:
                restored = self.call(*town, "town.witsbake", "restore", f"{saver}.witssave")
                self.assertEqual(restored.strip(), golden_hash(), f"{saver}'s save on {name}")
            print(f"{name}: restores the save of each", flush=True)

    def test_a_baked_level_gives_one_hash(self) -> None:
        self.amalgamate()
        scene = ROOT / "examples/heist/heist.yaml"
        files = ["heist.witsbake", "heist.witslevel"]
        for file in files:
            self.call(BUILD / "wits", "bake", scene, "--output", file)
        hosts = {
            "native": (["cc"], ["./heist.native"]),
            "windows": ([MINGW, "-static"], [*self.wine(), "heist.exe"]),
            "arm64": ([ARM64, "-static"], ["qemu-aarch64", "heist.arm64"]),
            "webassembly": (["clang", "--target=wasm32-wasi", "-Wl,-z,stack-size=1048576"], [*RUN_WASI, "heist.wasm"]),
        }
        hashes = {"this build": self.call(BUILD / "tests/adapters/heist_host", *files).strip()}

        def play(name: str) -> None:
            compiler, host = hosts[name]
            # The town covers the optimised core, which is slow to compile.
            self.call(*compiler, "-w", "-c", "wits.c", "-o", f"{name}.o")
            self.call(*compiler, *HEIST, f"{name}.o", "-lm", "-o", host[-1])
            hashes[name] = self.call(*host, *files).strip()
            print(f"{name}: the heist on its baked level gives {hashes[name]}", flush=True)

        with ThreadPoolExecutor() as pool:
            list(pool.map(play, hosts))
        self.assertEqual(len(set(hashes.values())), 1, hashes)


if __name__ == "__main__":
    main()
