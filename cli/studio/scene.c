#include "cli/studio/scene.h"

#include "cli/json.h"

#include <stdlib.h>
#include <string.h>

#define OUT_OF_MEMORY "The studio is out of memory."

static const studio_texts* latest_texts(const studio_scene* scene)
{
    return scene->versions.items[scene->versions.count - 1];
}

static void drop_latest_texts(studio_scene* scene)
{
    studio_texts* texts = scene->versions.items[--scene->versions.count];
    texts_free(texts);
    free(texts);
}

// Adds the project's saved files as a version.
static bool add_texts(studio_scene* scene)
{
    studio_texts* texts = calloc(1, sizeof *texts);
    if (!texts || !SANDBOX_PUSH(scene->versions, texts)) {
        free(texts);
        return false;
    }
    if (!project_texts(scene->project, false, texts)) {
        drop_latest_texts(scene);
        return false;
    }
    return true;
}

static void record_step(void* user, sandbox* box, const wits_event* events, uint32_t count)
{
    studio_scene* scene = user;
    if (run_step(&scene->run) >= scene->first_to_record) {
        sandbox_record(&scene->tape->live, box, events, count);
    }
}

static const char* begin_history(studio_scene* scene)
{
    history_free(&scene->history);
    bool is_begun = tape_begin_live(scene->tape, scene->run.box) && history_note_step(&scene->history, &scene->run);
    return is_begun ? NULL : OUT_OF_MEMORY;
}

bool scene_open(studio_scene* scene, studio_project* project, studio_tape* tape)
{
    *scene = (studio_scene){.project = project, .tape = tape, .run.loader.project = project};
    sandbox_desc desc = loader_desc(&scene->run.loader, true);
    if (!add_texts(scene)) {
        return !cli_error("out of memory");
    }
    scene->run.loader.texts = latest_texts(scene);
    scene->run.box = sandbox_open(&desc);
    if (!scene->run.box) {
        cli_print(stderr, "%s has errors. The studio shows them, and runs the scene once they are fixed.\n",
                  project->path);
        wits_yaml_draft* own = &scene->versions.items[0]->items[0];
        free((void*)own->text);
        *own = (wits_yaml_draft){own->path, strdup(STUDIO_BLANK_FILE), strlen(STUDIO_BLANK_FILE)};
        scene->run.box = own->text ? sandbox_open(&desc) : NULL;
    }
    if (!scene->run.box || sandbox_add_sink(scene->run.box, WITS_ALL_EVENTS, record_step, scene) != WITS_OK ||
        begin_history(scene)) {
        return !cli_error("cannot start even an empty scene; check that the plugins register their types");
    }
    return true;
}

void scene_close(studio_scene* scene)
{
    sandbox_close(scene->run.box);
    history_free(&scene->history);
    while (scene->versions.count > 0) {
        drop_latest_texts(scene);
    }
    free((void*)scene->versions.items);
}

const char* scene_step(studio_scene* scene)
{
    if (sandbox_step(scene->run.box) != WITS_OK) {
        return sandbox_error(scene->run.box);
    }
    return scene->tape->live.result == WITS_OK && history_note_step(&scene->history, &scene->run) ? NULL
                                                                                                  : OUT_OF_MEMORY;
}

const char* scene_restart(studio_scene* scene)
{
    return sandbox_restart(scene->run.box, scene->project->desc.seed) == WITS_OK ? begin_history(scene)
                                                                                 : sandbox_error(scene->run.box);
}

// A reload leaves the entities as they are, so a change to them can only show in a new run.
static uint64_t hash_of_entities(const sandbox* box)
{
    sandbox_text json = {0};
    for (const wits_element* root = wits_document_roots(sandbox_document(box)); root; root = root->next) {
        const wits_element* entities = wits_element_find(wits_element_find(root, "scene"), "entities");
        if (entities) {
            json_element(&json, NULL, entities);
        }
    }
    uint64_t hash = sandbox_hash(1, json.bytes, json.size);
    sandbox_text_free(&json);
    return hash;
}

scene_reload_report scene_reload(studio_scene* scene)
{
    uint64_t entities = hash_of_entities(scene->run.box);
    if (!add_texts(scene)) {
        return (scene_reload_report){0};
    }
    if (run_load(&scene->run, latest_texts(scene)) != WITS_OK) {
        drop_latest_texts(scene);
        return (scene_reload_report){0};
    }
    scene_reload_report report = {.restarted_scene = hash_of_entities(scene->run.box) != entities};
    uint32_t count;
    const wits_change* changes = wits_changes(sandbox_world(scene->run.box), &count);
    for (uint32_t i = 0; i < count; i++) {
        report.restarted_brains += changes[i].kind == WITS_CHANGE_BRAIN_RESTARTED;
    }
    // The page sees only what is recorded, so the reload needs a frame to show in.
    if (report.restarted_scene || run_step(&scene->run) == 0) {
        report.reloaded = !scene_restart(scene);
    } else {
        report.reloaded = history_note_reload(&scene->history, &scene->run) && !scene_step(scene);
    }
    return report;
}

void scene_watch(studio_scene* scene, wits_entity agent)
{
    if (agent.id != 0) {
        history_watch(&scene->history, &scene->run, agent);
    }
    wits_recorder_focus(scene->tape->live.recorder, agent);
}

const char* scene_rewind(studio_scene* scene, uint64_t step)
{
    studio_run* run = &scene->run;
    scene->first_to_record = step;
    sandbox_recording_rewind(&scene->tape->live, SANDBOX_USUAL_WATCHED);
    run->loader.is_muted = true;
    wits_result result = history_replay(&scene->history, run, step);
    scene->first_to_record = 0;
    scene->tape->branch++;
    if (result != WITS_OK) {
        // The run is somewhere in between, which the tape knows nothing of.
        run_load(run, latest_texts(scene));
        run->loader.is_muted = false;
        scene_restart(scene);
        return "That step cannot be reached again, so the scene starts over.";
    }
    if (step == 0) {
        sandbox_record(&scene->tape->live, run->box, NULL, 0);
    }
    history_cut(&scene->history, step);
    bool is_current = run->loader.texts == latest_texts(scene);
    result = run_load(run, latest_texts(scene));
    run->loader.is_muted = false;
    if (result != WITS_OK) {
        return sandbox_error(run->box);
    }
    return is_current || history_note_reload(&scene->history, run) ? NULL : OUT_OF_MEMORY;
}

const char* scene_command(studio_scene* scene, uint64_t step, const char* command)
{
    const char* failure = step < run_step(&scene->run) ? scene_rewind(scene, step) : NULL;
    if (failure) {
        return failure;
    }
    scene->run.loader.is_muted = true;
    wits_result result = sandbox_command(scene->run.box, command);
    scene->run.loader.is_muted = false;
    if (result != WITS_OK) {
        return sandbox_error(scene->run.box);
    }
    return history_note_command(&scene->history, &scene->run, command) ? scene_step(scene) : OUT_OF_MEMORY;
}
