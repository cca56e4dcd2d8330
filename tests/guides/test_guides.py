"""Compiles and runs the examples on the pages about writing types, straight from those pages."""
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("WITS_BUILD", ROOT / "build"))
STRICT_CC = "cc -std=c11 -Wall -Wextra -Wpedantic -Wshadow -Werror -shared -fPIC -Iinclude"

# The game that the consideration in utility.md is written for. The first entity has 30 rounds, and the next no gun.
GAME = """#include "wits/wits.h"
typedef struct game {{ float rounds; }} game;
static bool has_gun(const game* state, wits_entity agent) {{ return state && wits_entity_serial(agent) == 1; }}
static float rounds_left(const game* state, wits_entity agent) {{ return agent.id ? state->rounds : 0; }}
{callback}
WITS_API wits_result wits_plugin_register(wits_world* world)
{{
    static game the_game = {{30}};
    game* state = &the_game;
{registration}
    return WITS_OK;
}}
"""
SHOOTERS = """
archetypes: {{shooter: {{behaviors: [{{name: shoot, considerations: [{item}], actions: [wait: 9]}}]}}}}
agents: {{shooter: {{archetype: shooter}}}}
scene:
  seconds: 1
  entities: [{{name: armed, agent: shooter}}, {{name: unarmed, agent: shooter, position: [5, 0, 0]}}]
  expect: [{{event: behavior_started, agent: armed, score: 1}}, {{event: behavior_started, agent: unarmed, count: 0}}]
"""


def page(name: str) -> str:
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def code(name: str, language: str) -> str:
    blocks = re.findall(rf"^```{language}\n(.*?)^```$", page(name), re.MULTILINE | re.DOTALL)
    assert blocks, f"{name} has no {language}"
    return "\n".join(blocks)


class Guides(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        (self.folder / "build").symlink_to(BUILD)
        (self.folder / "include").symlink_to(ROOT / "include")

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text, encoding="utf-8")

    def shell(self, commands: str) -> str:
        done = subprocess.run(["sh", "-ec", commands], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""), done.stdout)
        return done.stdout

    def write_nodes(self) -> None:
        for name, language in (("nodes.c", "c"), ("nodes.lua", "lua"), ("sentry.yaml", "yaml")):
            self.write(name, code("nodes.md", language))

    def test_the_guide_to_nodes_can_be_followed(self) -> None:
        self.write_nodes()
        self.assertEqual(self.shell(code("nodes.md", "sh")).count("1 passed, 0 failed"), 2)

    def test_its_c_and_lua_give_the_same_events_and_options(self) -> None:
        self.write_nodes()
        self.write("scripted.yaml", "{include: sentry.yaml, scripts: nodes.lua}")
        self.shell(f"{STRICT_CC} nodes.c -o nodes.so")
        for verb in ("run --all-events --events -", "schema"):
            in_c = self.shell(f"build/wits {verb} sentry.yaml --plugin nodes.so")
            self.assertIn("count_enemies", in_c)
            self.assertEqual(self.shell(f"build/wits {verb} scripted.yaml"), in_c)

    def test_the_scenes_about_slots_pass_and_explain_themselves(self) -> None:
        """R12"""
        scenes = re.findall(r"^```yaml\n(.*?)^```$", page("slots.md"), re.MULTILINE | re.DOTALL)
        for name, scene in zip(("bench", "queue", "tokens"), scenes):
            self.write(f"{name}.yaml", scene)
        self.assertIn("3 passed", self.shell("build/wits test bench.yaml queue.yaml tokens.yaml"))
        story = self.shell("build/wits run queue.yaml --record queue.witsrec")
        self.assertIn("is number 3 in the queue at stall", story)
        self.assertIn("frees the buy slot of stall", story)
        self.assertIn("third in the queue at stall",
                      self.shell("build/wits why queue.witsrec shopper_4 --at 0.5"))
        self.shell("build/wits run tokens.yaml --record tokens.witsrec")
        self.assertIn("both attack slots of player are held by minion_1 and minion_2",
                      self.shell("build/wits why tokens.witsrec minion_3 --at 0.5"))

    def test_the_moth_finds_its_lamp(self) -> None:
        self.write("moth.lua", code("lua.md", "lua"))
        self.write("moth.yaml", code("lua.md", "yaml"))
        self.assertIn("1 passed", self.shell("build/wits test moth.yaml"))

    @unittest.skipUnless(shutil.which("luacheck"), "there is no luacheck")
    def test_the_scripts_pass_luacheck(self) -> None:
        self.write("all.lua", code("nodes.md", "lua") + code("lua.md", "lua"))
        self.shell(f"luacheck --config '{ROOT}/.luacheckrc' all.lua")

    def test_the_page_on_lua_has_each_function_and_no_other(self) -> None:
        self.write("list.lua", "wits.task('list', {start = function()\n"
                               "for name in pairs(wits) do print('wits.' .. name) end return 'running' end})")
        self.write("list.yaml", "{scripts: list.lua, trees: {t: {root: {sequence: [list]}}}, agents: {a: {tree: t}},"
                                " scene: {entities: [{agent: a}]}}")
        name = r"\bwits\.[a-z_]+\b"
        listed = set(re.findall(name, self.shell("build/wits run list.yaml --events -")))
        self.assertEqual(set(re.findall(name, page("lua.md"))), listed)

    def test_the_consideration_in_c_scores_a_behavior(self) -> None:
        callback, _, registration = code("utility.md", "c").partition("\n\n")
        item = re.findall(r"Files can then say `(.*?)`", page("utility.md"))[0]
        self.write("ammo.c", GAME.format(callback=callback, registration=registration))
        self.write("ammo.yaml", SHOOTERS.format(item=item))
        self.shell(f"{STRICT_CC} ammo.c -o ammo.so")
        self.assertIn("1 passed", self.shell("build/wits test ammo.yaml --plugin ammo.so"))


if __name__ == "__main__":
    unittest.main()
