#include "support/scenes.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void keep_problems(void* user, wits_document* document)
{
    wits_document_write_problems(document, sandbox_text_write, &((play*)user)->problems);
}

static void keep_warning(void* user, const char* text)
{
    sandbox_text_format(&((play*)user)->warnings, "%s\n", text);
}

static wits_result register_plugin(void* user, wits_world* world)
{
    const play* p = user;
    return p->plugin ? p->plugin(world) : WITS_OK;
}

static void keep_events(void* user, sandbox* box, const wits_event* events, uint32_t count)
{
    play* p = user;
    for (uint32_t i = 0; i < count; i++) {
        sandbox_event_json(box, &events[i], &p->events);
        sandbox_text_add(&p->events, "\n");
    }
}

play* play_open(sandbox_desc desc, wits_plugin_fn* plugin)
{
    play* p = calloc(1, sizeof *p);
    if (!p) {
        abort();
    }
    p->plugin = plugin;
    desc.path = desc.path ? desc.path : PROJECT_FOLDER "/test.yaml";
    desc.judge = true;
    desc.register_types = register_plugin;
    desc.report = keep_problems;
    desc.warn = keep_warning;
    desc.user = p;
    p->box = sandbox_open(&desc);
    if (p->box) {
        assert_int_equal(sandbox_add_sink(p->box, WITS_ALL_EVENTS, keep_events, p), WITS_OK);
    }
    return p;
}

static void require_open(const play* p)
{
    if (!p->box) {
        fail_msg("the scene was refused:\n%s", sandbox_text_get(&p->problems));
    }
}

play* play_text(const char* yaml)
{
    play* p = play_open((sandbox_desc){.text = yaml}, NULL);
    require_open(p);
    return p;
}

void play_close(play* p)
{
    sandbox_close(p->box);
    sandbox_text_free(&p->problems);
    sandbox_text_free(&p->warnings);
    sandbox_text_free(&p->events);
    free(p);
}

void play_until(play* p, double time)
{
    require_open(p);
    while (!sandbox_reached(p->box, time)) {
        if (sandbox_step(p->box) != WITS_OK) {
            fail_msg("%s", sandbox_error(p->box));
        }
    }
}

void play_command(play* p, const char* command)
{
    if (sandbox_command(p->box, command) != WITS_OK) {
        fail_msg("%s: %s", command, sandbox_error(p->box));
    }
}

wits_vec3 play_position(play* p, const char* name)
{
    wits_entity entity = sandbox_find(p->box, name);
    wits_transform body;
    assert_int_equal(wits_get_transforms(sandbox_world(p->box), &entity, &body, 1), WITS_OK);
    return body.position;
}

uint32_t play_count(const play* p, const char* part)
{
    uint32_t count = 0;
    for (const char* at = sandbox_text_get(&p->events); at && (at = strstr(at, part)); at = strchr(at, '\n')) {
        count++;
    }
    return count;
}

void play_and_judge(play* p)
{
    require_open(p);
    play_until(p, sandbox_seconds(p->box));
    sandbox_text failures = {0};
    if (sandbox_judge(p->box, &failures) > 0) {
        fprintf(stderr, "%s%s", sandbox_text_get(&p->warnings), sandbox_text_get(&failures));
        fail();
    }
    assert_true(sandbox_expectation_count(p->box) > 0);
}

void assert_scene_passes(const char* yaml)
{
    play* p = play_text(yaml);
    play_and_judge(p);
    play_close(p);
}

const char* scene_problems(const char* yaml, bool is_sound)
{
    static char problems[8192];
    play* p = play_open((sandbox_desc){.path = "test.yaml", .text = yaml}, NULL);
    snprintf(problems, sizeof problems, "%s", sandbox_text_get(&p->problems));
    bool opened = p->box;
    play_close(p);
    if (opened != is_sound) {
        fail_msg("the scene was %s:\n%s", opened ? "not refused" : "refused", problems);
    }
    return problems;
}

static void empty_folder(const char* path)
{
    DIR* folder = opendir(path);
    for (struct dirent* entry; folder && (entry = readdir(folder));) {
        char inner[4096];
        struct stat file;
        snprintf(inner, sizeof inner, "%s/%s", path, entry->d_name);
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 && lstat(inner, &file) == 0) {
            if (S_ISDIR(file.st_mode)) {
                empty_folder(inner);
            }
            remove(inner);
        }
    }
    if (folder) {
        closedir(folder);
    }
}

void enter_scratch_folder(const char* name)
{
    char path[2048];
    snprintf(path, sizeof path, BUILD_FOLDER "/tests/scratch_%s", name);
    mkdir(path, 0777);
    empty_folder(path);
    if (chdir(path) != 0) {
        perror(path);
        exit(1);
    }
}

void write_bytes(const char* path, const void* bytes, size_t size)
{
    FILE* file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void write_text(const char* path, const char* text)
{
    write_bytes(path, text, strlen(text));
}
