"""A host that was built against an older header keeps working."""
import re

from outside import BAKED_TOWN, BUILD, ROOT, TESTS, TOWN_SOURCES, Outside, golden_hash, main

import abi
import headers
import write_api


class Abi(Outside):
    def setUp(self) -> None:
        super().setUp()
        self.baseline = headers.read([abi.baseline_path()])

    def test_the_headers_keep_to_the_baseline(self) -> None:
        self.need("abidiff", "abigail-tools")
        self.assertEqual("\n".join(abi.breaks(self.baseline, abi.current(), self.folder)), "")

    def breaks_after(self, pattern: str, replacement: str) -> bool:
        text, count = re.subn(pattern, replacement, abi.baseline_path().read_text(), count=1)
        self.assertEqual(count, 1, pattern)
        (self.folder / "changed.h").write_text(text)
        return bool(abi.breaks(self.baseline, headers.read([self.folder / "changed.h"]), self.folder))

    def test_the_comparison_tells_growth_from_harm(self) -> None:
        self.need("abidiff", "abigail-tools")
        self.assertFalse(self.breaks_after(r"\} wits_entity_desc;", r"double more; \g<0> WITS_API int f(void);"))
        self.assertTrue(self.breaks_after(r"float eye_height;", r"float more; \g<0>"))
        self.assertTrue(self.breaks_after(r"float eye_height;", "int32_t eye_height;"))
        self.assertTrue(self.breaks_after(r"\} wits_event;", r"double more; \g<0>"))
        self.assertTrue(self.breaks_after(r"(wits_step\(.*)double", r"\1float"))
        self.assertTrue(self.breaks_after(r"WITS_API double wits_now.*", ""))
        self.assertTrue(self.breaks_after(r"WITS_ERROR_STALE 3", "WITS_ERROR_STALE 30"))

    def test_a_new_field_cannot_fall_into_old_padding(self) -> None:
        sizes = [f'_Static_assert(sizeof({name}) == offsetof({name}, {fields[-1]}) + sizeof (({name}*)0)->{fields[-1]},'
                 f' "{name} ends in padding");' for name, fields in abi.growable(abi.current()).items()]
        (self.folder / "sizes.c").write_text(abi.as_header(abi.current()) + "\n".join(sizes))
        self.call("cc", "-w", "-fsyntax-only", "sizes.c")

    def run_town_against(self, api: headers.Api) -> None:
        (self.folder / "wits").mkdir()
        (self.folder / "wits/wits.h").write_text(abi.as_header(api) + "\n".join(
            re.findall(r"^#define WITS_(?:COUNT|EVENT_BIT)\(.*", (ROOT / "include/wits/base.h").read_text()
                       + (ROOT / "include/wits/events.h").read_text(), re.MULTILINE)))
        self.call("cc", "-std=c11", "-fstack-protector-all", "-I.", f"-I{TESTS}", *TOWN_SOURCES, f"-L{BUILD}", "-lwits",
                  "-lm", "-o", "town")
        self.assertEqual(self.call("./town", BAKED_TOWN, LD_LIBRARY_PATH=str(BUILD)).split(), [golden_hash()] * 2)

    def test_a_host_of_the_baseline_runs(self) -> None:
        self.run_town_against(self.baseline)

    def test_a_host_whose_structs_are_shorter_runs(self) -> None:
        """As if each struct that may grow had ended with the last field that the town uses."""
        used = {"struct_size", *re.findall(r"\.(\w+)", (TESTS / "golden/town.c").read_text()),
                *re.findall(r"(\w+):", (TESTS / "golden/town.yaml").read_text())}
        fields = abi.growable(self.baseline)
        counts = {name: max(names.index(field) for field in used & set(names)) + 1 for name, names in fields.items()}
        self.assertLess(counts["wits_entity_desc"], len(fields["wits_entity_desc"]))
        self.run_town_against(abi.cut(self.baseline, counts))

    def test_the_reference_is_of_these_headers(self) -> None:
        stored = {path.name: path.read_text(encoding="utf-8") for path in (ROOT / "docs/api").iterdir()}
        self.assertTrue(stored == write_api.pages(), "run make regenerate")


if __name__ == "__main__":
    main()
