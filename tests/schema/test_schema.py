"""`wits schema` against a real validator and against the loader, and the reference pages."""
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any, List

try:
    import jsonschema
    import yaml
except ImportError:
    print("skipped, for want of python3-jsonschema and python3-yaml")
    sys.exit(77)

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("WITS_BUILD", ROOT / "build"))
SHARED = Path(os.environ.get("WITS_SHARED", ROOT.parent / "shared"))


class EditorLoader(yaml.SafeLoader):
    """Reads as YAML 1.2 does, where `on` is a text and 1e3 a number."""


EditorLoader.yaml_implicit_resolvers = {
    first: [entry for entry in entries if not entry[0].endswith((":bool", ":value", ":timestamp"))]
    for first, entries in yaml.SafeLoader.yaml_implicit_resolvers.items()}
EditorLoader.add_implicit_resolver("tag:yaml.org,2002:bool", re.compile("^(true|false)$", re.IGNORECASE), "tfTF")
EditorLoader.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"^-?[\d.]+e[-+]?\d+$"), "-0123456789")


def wits(*arguments: Any) -> "subprocess.CompletedProcess[str]":
    return subprocess.run([BUILD / "wits", *arguments], capture_output=True, text=True)


def validator(*arguments: Any) -> Any:
    written = wits("schema", *arguments)
    assert written.returncode == 0, written.stderr
    return jsonschema.Draft7Validator(json.loads(written.stdout))


def errors(checker: Any, text: str) -> List[str]:
    data = json.loads(json.dumps(yaml.load(text, EditorLoader)))
    return [f"{list(error.absolute_path)}: {error.message[:200]}" for error in checker.iter_errors(data)]


def tree(root: str) -> str:
    return f"schemas: {{s: {{keys: {{n: int, to: vector}}}}}}\ntrees: {{t: {{schema: s, root: {root}}}}}\n"


def child(node: str) -> str:
    return tree(f"{{selector: [{node}]}}")


def scene(part: str) -> str:
    return f"scene: {{entities: [{{name: a}}], {part}}}\n"


# A sound file, a part of it, and a mistake in that part's place.
MISTAKES = [
    ("agents: {a: {}}", "agents", "agnets"),
    ("wits: 1", "1", "2"),
    ("world: {speed_of_sound: 343}", "343", "fast"),
    ("world: {senses: {sight: {update_interval: 1}}}", "sight", "site"),
    ("attitudes: [{from: 1, to: none, attitude: friendly}]", "1", "300"),
    ("routes: {r: [[0, 0, 0], {point: [1, 0, 0], wait: 2}]}", "[1, 0, 0]", "[1, 0]"),
    ("schemas: {s: {keys: {a: entity}}}", "entity", "actor"),
    ("schemas: {s: {keys: {a: {type: bool, shared: true}}}}", "true", "always"),
    ("declare: {r: {is: task, options: {clip: int}}}", "is: task, ", ""),
    (child("wait: 2"), "wait", "wiat"),
    (child("wait_for_message: {type: x, timeout: 2}"), "2", "-2"),
    (child("wait: $n"), "$n", "long"),
    (child("wait: {time: 2}"), "time", "tiem"),
    (child("{wait: 2, name: x}"), "name: x", "time: 1"),
    (child("{wait: 2, name: x}"), "name: x", "log: x"),
    (child("{wait: 2, name: x}"), "wait: 2, ", ""),
    (child("move_to: to"), "move_to: to", "move_to"),
    (child("move_to: {key: to, speed_scale: 0.5}"), "0.5", "1.5"),
    (child("move_to: {key: to, speed_scale: 0.5}"), "key: to, ", ""),
    (child("{wait: 1, decorators: [blackboard: {key: to, aborts: both}]}"), "both", "all"),
    (child("{wait: 1, decorators: [loop: 2]}"), "loop", "wait"),
    (child("{wait: 1, decorators: [loop: 2]}"), "[loop: 2]", "{loop: 2}"),
    (child("{wait: 1, decorators: [loop: 2]}"), "2", "2.5"),
    (child("{wait: 1, decorators: [expression: {or: [blackboard: to, not: {blackboard: to}]}]}"), "not", "nor"),
    (child("{simple_parallel: [wait: 1, wait: 2], finish_mode: delayed}"), ", wait: 2", ""),
    (child("{simple_parallel: [wait: 1, wait: 2], finish_mode: delayed}"), "simple_parallel", "sequence"),
    (child("{parallel: [wait: 1, wait: 2], until: any}"), "any", "some"),
    (child("{parallel: [wait: 1, wait: 2], until: any}"), "parallel", "selector"),
    (child("{random_selector: [{wait: 1, weight: 2, interruptible: false}, wait: 2]}"), "weight: 2", "weight: -2"),
    (child("{wait: 1, decorators: [chance: 0.5]}"), "0.5", "5"),
    (tree("{states: [{name: a, wait: 1, enter: [log: hi]}]}"), "name: a, ", ""),
    (tree("{states: [{name: a, wait: 1, enter: [log: hi]}]}"), "states", "sequence"),
    (tree("{states: [{name: a, wait: 1, to: [{state: a, after: 2}]}]}"), "after", "later"),
    (tree("{to: [{exit: success, after: 2}], states: [{name: a, wait: 1}]}"), "exit: success, ", ""),
    (tree("{sequence: [wait: 1]}"), "wait: 1", ""),
    ("queries: {q: {generator: {grid: {half_size: 5}}, tests: [distance: {purpose: score}]}}", "score", "rank"),
    ("queries: {q: {generator: {circle: {around: querier}}}}", "querier", "me"),
    ("queries: {q: {options: [{generator: grid, tests: [random]}]}}", "tests", "test"),
    ("archetypes: {v: {behaviors: [{name: b, considerations: [constant: {curve: {power: 2}}], actions: [wait]}]}}",
     "power", "pow"),
    ("agents: {a: {senses: {sight: {half_angle: 60}}}}", "60", "200"),
    ("agents: {a: {senses: [sight, hearing]}}", "hearing", "smell"),
    ("agents: {a: {senses: {sight: {detect: [hostile, neutral]}}}}", "neutral", "neutrals"),
    ("agents: {a: {eye_height: 1.7, mover: {max_speed: 3}}}", "max_speed", "speed"),
    ("agents: {a: {auto_start: false}}", "false", "0"),
    (scene("dt: 0.1"), "dt", "step"),
    (scene("boxes: [{min: [-5, -1, -5], max: [5, 0, 5]}]"), ", max: [5, 0, 5]", ""),
    ("scene: {entities: [{name: a, position: [0, 0, 0], route: [[1, 0, 0]]}]}", "[0, 0, 0]", "here"),
    (scene("timeline: [{at: 1, destroy: a}]"), "at: 1, ", ""),
    (scene("timeline: [{at: 1, destroy: a}]"), "destroy", "kill"),
    (scene("timeline: [{at: 1, set: {entity: a, team: 2}}]"), "team", "side"),
    (scene("timeline: [{at: 1, report_noise: {position: [0, 0, 0], loudness: 2}}]"), "loudness", "volume"),
    (scene("expect: [{event: log, text: x, count: 1}]"), "event: log", "event: logged"),
    (scene("expect: [{event: log, text: x, count: 1}]"), "text", "target"),
    (scene("expect: [{event: log, between: [0, 1]}]"), "[0, 1]", "1"),
    (scene("expect: [{entity: a, ends_away_from: [9, 0, 0], by: 2}]"), "by", "within"),
    (scene("expect: [{entity: a, ends_near: [0, 0, 0], within: 2}]"), "entity: a, ", ""),
]


class Schema(unittest.TestCase):
    stock: Any

    @classmethod
    def setUpClass(cls) -> None:
        cls.stock = validator()

    def assert_all_validate(self, paths: List[Path]) -> None:
        self.assertGreater(len(paths), 10)
        found = {str(path): errors(self.stock, path.read_text(encoding="utf-8")) for path in paths}
        self.assertEqual({path: messages for path, messages in found.items() if messages}, {})

    def test_is_a_schema_whose_references_all_resolve(self) -> None:
        schema = self.stock.schema
        jsonschema.Draft7Validator.check_schema(schema)
        used = set(re.findall(r'"#/definitions/([^"]+)"', json.dumps(schema)))
        self.assertEqual(used - set(schema["definitions"]), set())

    def test_gives_each_option_a_type_and_help(self) -> None:
        for name, definition in self.stock.schema["definitions"].items():
            for option, rules in definition.get("properties", {}).items():
                if "description" in rules:
                    self.assertTrue(rules["description"] and set(rules) - {"description", "default"}, (name, option))

    def test_the_examples_and_the_scenes_of_the_tests_validate(self) -> None:
        folders = ("examples", "tests/scenes", "tests/golden")
        self.assert_all_validate([path for folder in folders for path in (ROOT / folder).rglob("*.yaml")])

    @unittest.skipUnless((SHARED / "scenes").is_dir(), "there is no outside data")
    def test_the_shared_scenes_validate(self) -> None:
        self.assert_all_validate([SHARED / "scenes/guard.yaml", *(SHARED / "scenes/pass").glob("*.yaml")])

    def test_agrees_with_the_loader_on_typical_mistakes(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "case.yaml")
            for sound, part, mistake in MISTAKES:
                for text, is_sound in ((sound, True), (sound.replace(part, mistake, 1), False)):
                    with self.subTest(text):
                        path.write_text(text)
                        self.assertEqual(errors(self.stock, text) == [], is_sound, errors(self.stock, text))
                        self.assertEqual(wits("check", path).returncode, 0 if is_sound else 2)

    def test_a_file_that_may_have_types_of_its_own_is_still_checked(self) -> None:
        head = "scripts: [nodes.lua]\n"
        self.assertEqual(errors(self.stock, head + child("{jump: 3, services: [watch]}")), [])
        self.assertNotEqual(errors(self.stock, head + child("wait: {tiem: 3}")), [])
        self.assertNotEqual(errors(self.stock, head + child("{wait: 3, decorator: []}")), [])

    def test_has_the_types_of_declarations_scripts_and_plugins(self) -> None:
        guard = ROOT / "examples/guard"
        for arguments in ([guard / "guard.yaml"], [guard / "castle_lua.yaml"], ["--plugin", BUILD / "guard_nodes.so"]):
            checker = validator(*arguments)
            self.assertEqual(errors(checker, child("{jump_n_times: {count: 2}, services: [trace_distance: to]}")), [])
            self.assertNotEqual(errors(checker, child("jump_n_times: {cuont: 2}")), [])
            self.assertNotEqual(errors(checker, child("jump_n_times: many")), [])
            self.assertNotEqual(errors(checker, child("jump_n_tiems: 2")), [])

    def test_a_users_names_and_help_stay_text(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "odd.yaml")
            path.write_text("declare: {'a/b ~\"é@x': {is: task, help: \"<b>'@x' | y\", options: {n: int}}}", "utf-8")
            checker = validator(path)
            self.assertEqual(errors(checker, child("'a/b ~\"é@x': 1")), [])
            self.assertNotEqual(errors(checker, child("'a/b ~\"é@x': one")), [])
            self.assertEqual(wits("schema", path, "--pages", folder).returncode, 0)
            self.assertIn("\\<b>'@x' \\| y", Path(folder, "tasks.md").read_text("utf-8"))

    def test_a_faulty_file_gives_no_schema(self) -> None:
        written = wits("schema", ROOT / "no-such-file.yaml")
        self.assertEqual((written.returncode, written.stdout), (2, ""))
        self.assertIn("no-such-file.yaml", written.stderr)

    def test_the_output_never_replaces_the_input(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "mine.yaml")
            path.write_text("wits: 1")
            self.assertEqual(wits("schema", path, "--output", path).returncode, 2)
            self.assertEqual(path.read_text(), "wits: 1")


class Reference(unittest.TestCase):
    kept = {path.name: path.read_text("utf-8") for path in (ROOT / "docs/reference").glob("*.md")}

    def test_is_current(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            self.assertEqual(wits("schema", "--pages", folder).returncode, 0)
            written = {path.name: path.read_text("utf-8") for path in Path(folder).iterdir()}
        stale = [name for name in {*written, *self.kept} if written.get(name) != self.kept.get(name)]
        self.assertEqual(stale, [], "run `make regenerate`")

    def test_each_link_leads_to_a_heading(self) -> None:
        links = {link for text in self.kept.values() for link in re.findall(r"\]\((\w+\.md)#?(\w*)\)", text)}
        self.assertGreater(len(links), 30)
        for page, heading in links:
            self.assertIn(f"# {heading}\n" if heading else "# ", self.kept[page].lower())


if __name__ == "__main__":
    unittest.main()
