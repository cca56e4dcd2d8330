"""Without an adapter's library, the project still configures, and names the package."""
from outside import ROOT, Outside, main

# A cache variable that hides each library.
LIBRARIES = {"YAML_LIBRARY": "libyaml-dev", "EMBREE_LIBRARY": "libembree-dev", "ASSIMP_LIBRARY": "libassimp-dev",
             "DETOUR_LIBRARY": "librecast-dev", "LUA_LIBRARY": "liblua5.4-dev"}


class MissingAdapters(Outside):
    def test_each_is_left_out_by_name(self) -> None:
        for variable, package in LIBRARIES.items():
            with self.subTest(package):
                self.assertIn(package, self.call("cmake", f"-S{ROOT}", "-B.", "-U*_LIBRARY", f"-D{variable}=OFF"))

    def test_one_that_was_asked_for_is_an_error(self) -> None:
        complaint = self.call("cmake", f"-S{ROOT}", "-B.", "-DWITS_ADAPTERS=yaml", "-DYAML_LIBRARY=OFF", fails=True)
        self.assertIn("libyaml-dev", complaint)


if __name__ == "__main__":
    main()
