#include "robust/zoo.h"

#include "adapters/common/data.h"
#include "wits/adapters/yaml.h"

#include <math.h>

// No input here has a right to this much at once.
#define LARGEST_BLOCK ((size_t)256 << 20)

static void* heap_allocate(void* user, size_t size, size_t alignment)
{
    zoo_heap* heap = user;
    bool fails = heap->until_failure == 1;
    heap->until_failure -= heap->until_failure > 0 && !(fails && heap->stays_out);
    heap->failures += fails;
    assert_true(size <= LARGEST_BLOCK);
    void* block = NULL;
    if (fails || posix_memalign(&block, alignment, size) != 0) {
        return NULL;
    }
    heap->bytes += size;
    return block;
}

static void heap_release(void* user, void* block, size_t size)
{
    ((zoo_heap*)user)->bytes -= size;
    free(block);
}

void zoo_heap_open(zoo_heap* heap)
{
    *heap = (zoo_heap){.allocator = {heap_allocate, heap_release, heap}};
}

static uint64_t number_from(const char* variable, uint64_t usual)
{
    const char* text = getenv(variable);
    return text ? strtoull(text, NULL, 10) : usual;
}

uint64_t zoo_first_seed(void)
{
    return number_from("ZOO_SEED", 1);
}

uint64_t zoo_seed_count(uint64_t usual)
{
    return number_from("ZOO_SEEDS", usual);
}

static void overwrite_each(char* text, const char* from, const char* to)
{
    for (char* at = strstr(text, from); at; at = strstr(at + 1, from)) {
        for (size_t i = 0; to[i]; i++) {
            at[i] = to[i];
        }
    }
}

const char* zoo_yaml(bool edited)
{
    static char* texts[2];
    if (!texts[edited]) {
        texts[edited] = witsi_read_whole_file(PROJECT_FOLDER "/tests/robust/zoo.yaml", 1 << 20, &(size_t){0});
        assert_non_null(texts[edited]);
        if (edited) {
            overwrite_each(texts[edited], "0.35", "0.45");
            overwrite_each(texts[edited], "spare: name", "spare: bool");
        }
    }
    return texts[edited];
}

wits_document* zoo_document(bool edited)
{
    static wits_document* documents[2];
    if (!documents[edited] || wits_document_error_count(documents[edited]) > 0) {
        wits_document_destroy(documents[edited]);
        documents[edited] = wits_document_create(NULL);
        const char* yaml = zoo_yaml(edited);
        assert_int_equal(wits_yaml_read_text(documents[edited], "zoo.yaml", yaml, strlen(yaml)), WITS_OK);
    }
    return documents[edited];
}

wits_result zoo_reload(zoo* z)
{
    wits_result result = wits_reload(z->world, zoo_document(!z->memory.edited), NULL, NULL);
    const wits_element* schema = wits_definition_element(z->world, WITS_SECTION_SCHEMAS, wits_name_of("full"));
    z->memory.edited = strcmp(wits_element_find(wits_element_find(schema, "keys"), "spare")->text, "bool") == 0;
    return result;
}

wits_result zoo_create(zoo* z)
{
    wits_world_desc desc = {sizeof desc, .stand_ins = true, .allocator = &z->heap.allocator, .log = zoo_log,
                            .log_user = z};
    wits_result result = wits_world_create(&desc, &z->world);
    result = result == WITS_OK ? zoo_register_types(z) : result;
    return result == WITS_OK ? zoo_set_backends(z) : result;
}

zoo* zoo_open(uint64_t seed, zoo_manners manners)
{
    zoo* z = calloc(1, sizeof *z);
    if (!z) {
        abort();
    }
    zoo_heap_open(&z->heap);
    z->memory.seed = seed;
    assert_int_equal(zoo_create(z), WITS_OK);
    if (wits_load(z->world, zoo_document(false)) != WITS_OK) {
        buffer problems = {0};
        wits_document_write_problems(zoo_document(false), buffer_write, &problems);
        fail_msg("%s", problems.bytes);
    }
    wits_events_subscribe(z->world, WITS_ALL_EVENTS);
    for (uint32_t i = 0; i < 7; i++) {
        wits_entity* entity = &z->memory.entities[i];
        assert_int_equal(wits_spawn(z->world, wits_definition_at(z->world, WITS_SECTION_AGENTS, i % 4), NULL, entity),
                         WITS_OK);
        assert_int_equal(wits_entity_set_position(z->world, *entity, pick_point(z)), WITS_OK);
        assert_int_equal(wits_watch(z->world, *entity, i < 4), WITS_OK);
    }
    z->manners = manners;
    return z;
}

void zoo_close(zoo* z)
{
    wits_world_destroy(z->world);
    size_t bytes = z->heap.bytes;
    int32_t hoards = z->hoards;
    free(z);
    assert_int_equal(bytes, 0);
    assert_int_equal(hoards, 0);
}

static bool is_finite(wits_vec3 v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

wits_result zoo_step(zoo* z, double dt)
{
    wits_result result = wits_step(z->world, dt);
    uint32_t count = 0;
    const wits_steering* steering = result == WITS_OK ? wits_active_steering(z->world, &count) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        wits_steering s = steering[i];
        assert_true(is_finite(s.desired_velocity) && is_finite(s.desired_facing));
        assert_true(is_finite(s.desired_look) && is_finite(s.aim_direction));
        wits_transform t;
        if (wits_get_transforms(z->world, &s.agent, &t, 1) == WITS_OK) {
            t.position.x += s.desired_velocity.x * (float)dt;
            t.position.z += s.desired_velocity.z * (float)dt;
            wits_result moved = wits_set_transforms(
                z->world, &s.agent, &(wits_transform){t.position, s.desired_facing, s.desired_velocity}, 1);
            assert_int_not_equal(moved, WITS_ERROR_NO_MEMORY);
        }
    }
    return result;
}

static void require(zoo* z, wits_result result)
{
    if (result != WITS_OK) {
        fail_msg("%s, after %s", wits_last_error(z->world), z->call);
    }
}

void zoo_keep(zoo* z, zoo_save* save)
{
    save->bytes.size = 0;
    require(z, wits_save(z->world, NULL, 0, buffer_write, &save->bytes));
    save->memory = z->memory;
    save->hash = wits_world_hash(z->world);
}

void zoo_return(zoo* z, const zoo_save* save)
{
    zoo_manners manners = z->manners;
    z->manners.mischief = 0;
    require(z, wits_restore(z->world, save->bytes.bytes, save->bytes.size));
    if (z->memory.edited != save->memory.edited) {
        require(z, zoo_reload(z));
        require(z, wits_restore(z->world, save->bytes.bytes, save->bytes.size));
    }
    z->manners = manners;
    z->memory = save->memory;
    if (wits_world_hash(z->world) != save->hash) {
        fail_msg("a restore gave another state, after %s", z->call);
    }
}
