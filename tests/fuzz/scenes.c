// Definitions and scenes, as YAML and baked. One that is sound is checked, built, run, judged and reloaded.
#include "fuzz/fuzz.h"
#include "robust/zoo.h"
#include "sandbox/recording.h"
#include "wits/adapters/yaml.h"

#include <math.h>
#include <string.h>

static bool is_modest(const wits_element* element)
{
    double number = 0;
    bool modest = !wits_element_number(element, &number) || number == 0 || (fabs(number) > 0.1 && fabs(number) < 40);
    for (const wits_element* child = element->first; modest && child; child = child->next) {
        modest = is_modest(child);
    }
    return modest;
}

static bool is_small(const wits_element* element, bool has_level)
{
    static const char* const costly[] = {"count", "boxes", "navmesh", "radius"};
    bool small = true;
    for (uint32_t i = 0; i < (has_level ? WITS_COUNT(costly) : 1); i++) {
        small = small && (strcmp(element->key, costly[i]) != 0 || is_modest(element));
    }
    for (const wits_element* child = element->first; small && child; child = child->next) {
        small = is_small(child, has_level);
    }
    return small;
}

bool is_small_scene(const wits_document* document)
{
    for (const wits_element* root = wits_document_roots(document); root; root = root->next) {
        const wits_element* scene = wits_element_find(root, "scene");
        if (scene && !is_small(scene, wits_element_find(scene, "boxes") != NULL)) {
            return false;
        }
    }
    return true;
}

static void write_events(void* user, sandbox* box, const wits_event* events, uint32_t count)
{
    sandbox_text json = {0};
    for (uint32_t i = 0; i < count; i++) {
        sandbox_event_json(box, &events[i], &json);
    }
    sandbox_text_free(&json);
    sandbox_record(user, box, events, count);
}

static void play_briefly(sandbox* box)
{
    sandbox_recording recording;
    sandbox_text failures = {0};
    wits_recorder_desc desc = {.struct_size = sizeof desc, .notes_per_step = 1, .byte_limit = 1 << 16};
    assert_int_equal(sandbox_recording_begin(&recording, box, &desc, 4), WITS_OK);
    assert_int_equal(sandbox_add_sink(box, WITS_ALL_EVENTS, write_events, &recording), WITS_OK);
    for (uint32_t i = 0; i < 8 && sandbox_step(box) == WITS_OK; i++) {
    }
    sandbox_judge(box, &failures);
    sandbox_text_free(&failures);
    wits_recorder_destroy(recording.recorder);

    buffer save = {0};
    uint64_t hash = wits_world_hash(sandbox_world(box));
    if (sandbox_save(box, buffer_write, &save) != WITS_OK || sandbox_restore(box, save.bytes, save.size) != WITS_OK) {
        fail_msg("%s", sandbox_error(box));
    }
    assert_int_equal(wits_world_hash(sandbox_world(box)), hash);
    buffer_free(&save);
}

typedef struct source {
    zoo keeper; // Of the types that the seeds use.
    buffer bytes;
    bool is_baked;
} source;

static wits_result read_source(void* user, wits_document* document, const char* path)
{
    const source* s = user;
    wits_result result = s->is_baked ? wits_document_unbake(document, s->bytes.bytes, s->bytes.size)
                                     : wits_yaml_read_text(document, path, s->bytes.bytes, s->bytes.size);
    return result == WITS_OK && !is_small_scene(document) ? WITS_ERROR_LIMIT : result;
}

static wits_result register_types(void* user, wits_world* world)
{
    zoo* z = &((source*)user)->keeper;
    z->world = world;
    z->memory = (zoo_memory){.seed = 1};
    return zoo_register_types(z);
}

static void write_problems(void* user, wits_document* document)
{
    (void)user;
    buffer text = {0};
    assert_true(wits_document_write_problems(document, buffer_write, &text));
    buffer_free(&text);
}

static bool play_source(buffer bytes, bool is_baked)
{
    static source s;
    s.bytes = bytes;
    s.is_baked = is_baked;
    sandbox_desc desc = {.path = "test.yaml",
                         .read = read_source,
                         .judge = true,
                         .register_types = register_types,
                         .report = write_problems,
                         .user = &s};
    sandbox* box = sandbox_open(&desc);
    if (box) {
        play_briefly(box);
        sandbox_close(box);
    }
    return box != NULL;
}

static void seed_definitions(fuzz_corpus* corpus)
{
    static const char zoo_scene[] = "scene: {dt: 0.1, entities: [{agent: guard}, {agent: scout, position: [0, 0, 2]}, "
                                    "{agent: villager, position: [2, 0, 1]}, {agent: robot, position: [1, 0, 5]}]}\n";
    corpus_add_text(corpus, zoo_yaml(false));
    buffer_write(&corpus->inputs[0], zoo_scene, strlen(zoo_scene));
    corpus_add_file(corpus, "tests/fuzz/commands.yaml");
    corpus_add_file(corpus, "tests/fuzz/yard.yaml");
}

static bool read_definitions(uint8_t* bytes, size_t size)
{
    confine_paths(bytes, size);
    return play_source((buffer){(char*)bytes, size}, false);
}

const fuzz_target fuzz_definitions = {"definitions", true, 300, seed_definitions, read_definitions};

// Places are left out, so that no line number looks like a path's separator.
static void copy_unplaced(wits_document* document, const wits_element* parent, const wits_element* element)
{
    wits_element copy = *element;
    copy.place = copy.key_place = (wits_place){"test.yaml", 1, 1};
    const wits_element* added = wits_document_add(document, parent, &copy);
    for (const wits_element* child = element->first; child; child = child->next) {
        copy_unplaced(document, added, child);
    }
}

static buffer baked_model;

static void seed_baked(fuzz_corpus* corpus)
{
    fuzz_corpus texts = {0};
    seed_definitions(&texts);
    for (uint32_t i = 0; i < texts.count; i++) {
        wits_document *read = wits_document_create(NULL), *copy = wits_document_create(NULL);
        assert_int_equal(wits_yaml_read_text(read, "test.yaml", texts.inputs[i].bytes, texts.inputs[i].size), WITS_OK);
        copy_unplaced(copy, NULL, wits_document_roots(read));
        baked_model.size = 0;
        assert_int_equal(wits_document_bake(copy, buffer_write, &baked_model), WITS_OK);
        corpus_add_body(corpus, baked_model);
        wits_document_destroy(read);
        wits_document_destroy(copy);
    }
    corpus_free(&texts);
}

static bool read_baked(uint8_t* bytes, size_t size)
{
    confine_paths(bytes, size);
    buffer sealed = sealed_body(baked_model, bytes, size);
    bool accepted = play_source(sealed, true);
    buffer_free(&sealed);
    return accepted;
}

const fuzz_target fuzz_baked = {"baked", false, 300, seed_baked, read_baked};
