// States as the command shows them: in the story, to a script, and in the answers of wits why.
#include "command/shell.h"

static const char ogre[] = "scripts: ogre.lua\n"
                           "schemas: {s: {keys: {health: {type: float, initial: 100}}}}\n"
                           "trees:\n"
                           "  t:\n"
                           "    schema: s\n"
                           "    root:\n"
                           "      to: [{state: dead, if: health <= 0}]\n"
                           "      states:\n"
                           "        - {name: calm, wait: 9, to: [{state: angry, if: health < 60}]}\n"
                           "        - name: angry\n"
                           "          enter: [tell]\n"
                           "          random_selector: [{name: slam, wait: {time: 2, interruptible: false}}, {name: "
                           "kick, weight: 0, wait: 1}]\n"
                           "        - {name: dead, wait: 99}\n"
                           "agents: {ogre: {tree: t}}\n"
                           "scene:\n"
                           "  seconds: 4\n"
                           "  dt: 0.1\n"
                           "  entities: [{agent: ogre}]\n"
                           "  timeline:\n"
                           "    - {at: 1, set_key: {agent: ogre, key: health, value: 50}}\n"
                           "    - {at: 2, set_key: {agent: ogre, key: health, value: 0}}\n"
                           "  expect:\n"
                           "    - {event: transition_taken, from: calm, to: angry, count: 1}\n"
                           "    - {event: node_entered, node: angry, count: 1}\n"
                           "    - {event: state_exited, state: angry, between: [2.95, 3.05]}\n";

static const char* answer_to(const char* question)
{
    wits(0, "why ogre.rec ogre %s", question);
    return contents("out");
}

// S11, S14
static void the_story_and_why_give_the_values_at_the_time(void** state)
{
    (void)state;
    write_text("ogre.lua",
               "wits.task('tell', {start = function() print('in', wits.current_state()) return 'success' end})");
    write_text("ogre.yaml", ogre);
    wits(0, "test ogre.yaml");
    wits(0, "run ogre.yaml --record ogre.rec");
    assert_contains(contents("out"), "leaves \"calm\" (health 50 < 60), enters \"angry\"");
    assert_contains(contents("out"), "\"in angry\"");

    assert_contains(answer_to("--at 0.5"), "calm > wait because calm is the first state");
    assert_contains(answer_to("--at 2.5"),
                    "ogre is running angry > slam because health 50 < 60 at 1.00 s, so it left calm (ogre.yaml:9).\n"
                    "That is because at 1.00 s the game set health to 50.\n"
                    "It drew angry > slam (ogre.yaml:12) at random at 1.00 s.\n");
    assert_contains(answer_to("--at 0.5 --not angry"),
                    "it is in the state calm (ogre.yaml:9).\n"
                    "The transition to angry (ogre.yaml:9) needs health < 60; now health is 100.\n");
    assert_contains(answer_to("--at 2.5 --not dead"),
                    "wait for angry > slam (ogre.yaml:12), which is not interruptible");
    assert_contains(answer_to("--at 2.5 --not kick"), "slam (ogre.yaml:12) was drawn at random before it");
    assert_contains(answer_to("--not angry"), "It left angry at 3.00 s because health 0 <= 0.\n"
                                              "No transition leads from dead to angry; it is reached from calm.\n");
}

int main(void)
{
    enter_scratch_folder("states");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_story_and_why_give_the_values_at_the_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
