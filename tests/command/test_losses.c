// The command loses no file and no run, and its answers name the true cause.
#include "command/shell.h"
#include "wits/adapters/lua.h"

#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define SCRIPT "wits.task('speak', {start = function() print('hello') return 'running' end})"
#define SCENE "include: [more.yaml]\nscene: {seconds: 1, entities: [{name: x, agent: a}]}"
#define MORE "scripts: [speak.lua]\ntrees: {t: {root: {sequence: [speak]}}}\nagents: {a: {tree: t}}"

static void write_project(void)
{
    write_text("speak.lua", SCRIPT);
    write_text("more.yaml", MORE);
    write_text("scene.yaml", SCENE);
}

static void assert_no_file(const char* pattern)
{
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), GLOB_NOMATCH);
    globfree(&found);
}

static const char* const output_flags[] = {"events", "svg", "stats", "save", "record"};

// X40
static void no_output_replaces_an_input(void** state)
{
    (void)state;
    write_project();
    wits(0, "run scene.yaml --save s.save");
    assert_int_equal(system("cp s.save s.copy && cp '" BUILD_FOLDER "/guard_nodes.so' p.so && ln -s s.save soft && "
                            "ln s.save hard && mkdir sub"),
                     0);
    static const char* const inputs[] = {"s.save", "soft", "hard", "sub/../s.save", "p.so", "speak.lua", "more.yaml"};
    for (uint32_t i = 0; i < WITS_COUNT(inputs); i++) {
        wits(2, "run scene.yaml --plugin p.so --resume s.save --%s %s", output_flags[i % 5], inputs[i]);
        assert_contains(contents("err"), "will not write over");
    }
    static const char* const others[] = {
        "test scene.yaml --junit speak.lua", "test scene.yaml --plugin p.so --junit p.so",
        "bake scene.yaml --plugin p.so --output p.so", "schema --plugin p.so --output p.so"};
    for (uint32_t i = 0; i < WITS_COUNT(others); i++) {
        wits(2, "%s", others[i]);
        assert_contains(contents("err"), "will not write over");
    }
    assert_int_equal(system("cmp s.save s.copy && cmp '" BUILD_FOLDER "/guard_nodes.so' p.so"), 0);
    assert_string_equal(contents("speak.lua"), SCRIPT);
    assert_no_file("*.tmp-*");
}

// X40
static void no_output_replaces_another(void** state)
{
    (void)state;
    write_project();
    assert_int_equal(system("mkdir real && ln -s real alias && ln -s real/new dangling"), 0);
    static const char* const spellings[] = {"real/new", "./real//new", "alias/new", "dangling", "real/../real/new"};
    for (uint32_t i = 0; i < 5; i++) {
        wits(2, "run scene.yaml --%s real/new --%s %s", output_flags[i], output_flags[(i + 1) % 5], spellings[i]);
        assert_contains(contents("err"), "are the same file");
        assert_no_file("real/*");
    }
    wits(2, "run scene.yaml --save - --events -");
    wits(0, "run scene.yaml --save /dev/null --events /dev/null --svg real/new --stats new");
}

// X41
static void a_run_that_fails_at_its_start_spares_the_old_recording(void** state)
{
    (void)state;
    write_text("old.rec", "precious");
    write_project();
    // A limit on the size of files lets the recording begin, and refuses its first step.
    write_text("speak.lua", "wits.task('speak', {start = function() print(('x'):rep(16000)) return 'running' end})");
    int status = system("trap '' XFSZ; ulimit -f 12; " WITS_PROGRAM " run scene.yaml --quiet --record old.rec 2>err");
    assert_int_equal(WEXITSTATUS(status), 2);
    assert_contains(contents("err"), "cannot write \"old.rec\"");
    assert_string_equal(contents("old.rec"), "precious");
}

static int status_after_signal(int number)
{
    write_text("told.txt", "");
    pid_t child = fork();
    if (child == 0) {
        execl("/bin/sh", "sh", "-c",
              "exec " WITS_PROGRAM " run talk.yaml --seconds 1e8 --record cut.rec --record-limit 0.1 --save cut.save "
              "--stats cut.json >told.txt 2>&1",
              NULL);
        _exit(127);
    }
    for (int i = 0; i < 3000 && !strstr(contents("told.txt"), "says"); i++) {
        nanosleep(&(struct timespec){0, 10000000}, NULL);
    }
    int status;
    kill(child, number);
    kill(child, number); // As `timeout` does.
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

// X41
static void an_interrupted_run_leaves_its_outputs_whole(void** state)
{
    (void)state;
    write_text("talk.yaml", "trees: {t: {root: {sequence: [{log: hi}, {wait: 1}]}}}\nagents: {a: {tree: t}}\n"
                            "scene: {entities: [{name: x, agent: a}]}");
    assert_int_equal(status_after_signal(SIGKILL), -1);
    static const int signals[] = {SIGINT, SIGTERM};
    for (uint32_t i = 0; i < WITS_COUNT(signals); i++) {
        assert_int_equal(status_after_signal(signals[i]), 130);
        assert_no_file("*.tmp-*"); // Nor those of the run that was killed.
        wits(0, "why cut.rec x");
        wits(0, "run talk.yaml --resume cut.save --seconds 1");
        assert_contains(contents("cut.json"), "hash");
        assert_int_equal(system("rm cut.*"), 0);
    }
}

// X46
static void why_names_a_trackers_threshold(void** state)
{
    (void)state;
    write_text("stare.yaml",
               "schemas: {s: {keys: {suspect: entity}}}\n"
               "trees: {t: {schema: s, root: {selector: [\n"
               "  {name: stare, decorators: [{blackboard: {key: suspect, aborts: both}}], wait: 99},\n"
               "  {name: idle, wait: 99}]}}}\n"
               "agents: {a: {tree: t, senses: {sight: {notice_time: 4, calm_time: 4}},\n"
               "             trackers: [{min_awareness: 0.3, without_tags: friend, key: suspect}]}}\n"
               "scene: {seconds: 4, dt: 0.1, entities: [{name: g, agent: a}, {name: p, position: [0, 0, 5]}],\n"
               "        timeline: [{at: 3, set: {entity: p, tags: [friend]}}]}");
    wits(0, "run stare.yaml --record stare.rec");
    wits(0, "why stare.rec g --at 2");
    assert_contains(contents("out"),
                    "g's awareness of p reached its tracker's min_awareness of 0.3, which set suspect");
    wits(0, "why stare.rec g --at 4");
    assert_contains(contents("out"), "p stopped matching g's tracker, which cleared suspect");

    // The camera's awareness climbs back to 1 with no new target_noticed.
    wits(0, "run '" PROJECT_FOLDER "/examples/heist/heist.yaml' --seconds 21 --all-events --events heist.jsonl");
    assert_contains(contents("heist.jsonl"), "\"key\": \"intruder\", \"matches\": true, \"min_awareness\": 1,");
}

// X47
static void deep_recursion_fails_the_node_on_a_small_stack(void** state)
{
    (void)state;
    static const char* const bodies[] = {
        "return (string.gsub('a', 'a', f))",
        "return (('a'):gsub('a', function() table.sort({1, 2}, f) end))",
        "table.sort({1, 2}, f)",
        "assert(pcall(f))",
        "for _ in f do end",
        "n = (n or 0) + 1 if n < 150 then for _ in f, n do end else local function g() ('a'):gsub('a', g) end g() end",
    };
    write_text("deep.yaml", "scripts: [deep.lua]\ntrees: {t: {root: {selector: [deep, {log: survived}]}}}\n"
                            "agents: {a: {tree: t}}\nscene: {seconds: 0.05, entities: [{agent: a}]}");
    for (uint32_t i = 0; i < WITS_COUNT(bodies); i++) {
        char script[512];
        snprintf(script, sizeof script,
                 "wits.task('deep', {start = function() local n local function f() %s end f() return 'success' end})",
                 bodies[i]);
        write_text("deep.lua", script);
        assert_int_equal(system("ulimit -s 256; " WITS_PROGRAM " run deep.yaml >out 2>err"), 0);
        assert_contains(contents("out"), "survived");
    }
}

static bool read_whole(const char* path, buffer* bytes)
{
    FILE* file = fopen(path, "rb");
    char piece[4096];
    for (size_t size; file && (size = fread(piece, 1, sizeof piece, file)) > 0;) {
        buffer_write(bytes, piece, size);
    }
    return file && fclose(file) == 0;
}

// X48
static void a_baked_file_holds_its_scripts(void** state)
{
    rig* r = *state;
    write_project();
    wits(0, "bake scene.yaml");
    write_text("speak.lua", "error('this is not the script that was checked')");
    buffer baked = {0};
    assert_true(read_whole("scene.witsbake", &baked));
    wits_document* document = wits_document_create(NULL);
    wits_lua* lua;
    assert_ok(r, wits_document_unbake(document, baked.bytes, baked.size));
    assert_ok(r, wits_lua_create(r->world, NULL, &lua, NULL));
    assert_ok(r, wits_lua_load(lua, document));
    spawn(r, "a", (wits_vec3){0, 0, 0});
    steps(r, 1);
    assert_string_equal(logs(r), "hello");
    rig_destroy(r);
    wits_lua_destroy(lua);
    wits_document_destroy(document);
    buffer_free(&baked);
}

static int enter_folder(void** state)
{
    (void)state;
    enter_scratch_folder("losses");
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_output_replaces_an_input),
        cmocka_unit_test(no_output_replaces_another),
        cmocka_unit_test(a_run_that_fails_at_its_start_spares_the_old_recording),
        cmocka_unit_test(an_interrupted_run_leaves_its_outputs_whole),
        cmocka_unit_test(why_names_a_trackers_threshold),
        cmocka_unit_test(deep_recursion_fails_the_node_on_a_small_stack),
        cmocka_unit_test_setup(a_baked_file_holds_its_scripts, rig_setup),
    };
    return cmocka_run_group_tests(tests, enter_folder, NULL);
}
