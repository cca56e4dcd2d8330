// Saves of the zoo and of a sandbox, told apart by the host's bytes. A restored world is inspected, stepped and called.
#include "base/bytes.h"
#include "fuzz/fuzz.h"
#include "robust/zoo.h"

#include <string.h>

static zoo* z;
static zoo_save model;
static play* yard;

// Leaves out all but one of the names, which would otherwise take most of the mutations.
static void add_save(fuzz_corpus* corpus, buffer save)
{
    corpus_add_body(corpus, save);
    buffer* body = &corpus->inputs[corpus->count - 1];
    uint8_t* count = (uint8_t*)body->bytes + 4 + witsi_get32((uint8_t*)body->bytes);
    uint8_t *second = count + 8 + witsi_get32(count + 4), *rest = second;
    for (uint32_t i = 1; i < witsi_get32(count); i++) {
        rest += 4 + witsi_get32(rest);
    }
    witsi_put32(count, 1);
    memmove(second, rest, body->size - (size_t)(rest - (uint8_t*)body->bytes));
    body->size -= (size_t)(rest - second);
}

static void seed_saves(fuzz_corpus* corpus)
{
    for (uint64_t seed = 1; seed <= 12; seed++) {
        if (z) {
            zoo_close(z);
        }
        z = zoo_open(seed, (zoo_manners){0});
        for (uint32_t i = 0; i < 3 * seed; i++) {
            zoo_antic(z);
            assert_int_equal(zoo_step(z, 0.1), WITS_OK);
        }
        for (uint32_t i = 0; i < 40; i++) {
            zoo_antic(z);
        }
        zoo_keep(z, &model);
        add_save(corpus, model.bytes);
    }
    yard = play_open((sandbox_desc){.path = PROJECT_FOLDER "/tests/fuzz/yard.yaml"}, NULL);
    buffer save = {0};
    play_until(yard, 0.4);
    assert_int_equal(sandbox_save(yard->box, buffer_write, &save), WITS_OK);
    add_save(corpus, save);
    buffer_free(&save);
}

static bool resume_yard(buffer save)
{
    bool accepted = sandbox_restore(yard->box, save.bytes, save.size) == WITS_OK;
    for (uint32_t i = 0; accepted && i < 4 && sandbox_step(yard->box) == WITS_OK; i++) {
    }
    sandbox_text_clear(&yard->events);
    sandbox_text_clear(&yard->warnings);
    sandbox_text_clear(&yard->problems);
    return accepted;
}

static bool resume_zoo(buffer save)
{
    z->memory = model.memory;
    z->memory.seed = save.size + (uint8_t)save.bytes[save.size - 1];
    if (wits_restore(z->world, save.bytes, save.size) != WITS_OK) {
        return false;
    }
    wits_entity_list(z->world, z->memory.entities, ZOO_KEPT);
    for (uint32_t i = 0; i < ZOO_KEPT; i++) {
        wits_watch(z->world, z->memory.entities[i], i < 3);
    }
    for (uint32_t i = 0; i < 4; i++) {
        zoo_inspect(z, pick_entity(z));
        assert_int_not_equal(zoo_step(z, 0.15), WITS_ERROR_NO_MEMORY);
        zoo_antic(z);
        zoo_antic(z);
    }
    assert_int_not_equal(wits_world_hash(z->world), 0);
    for (uint32_t i = 0; i < ZOO_KEPT; i++) {
        wits_entity_destroy(z->world, z->memory.entities[i]);
    }
    assert_int_not_equal(zoo_step(z, 1), WITS_ERROR_NO_MEMORY);
    return true;
}

static bool read_save(uint8_t* bytes, size_t size)
{
    buffer save = sealed_body(model.bytes, bytes, size);
    bool accepted = size >= 4 && witsi_get32(bytes) > 0 ? resume_yard(save) : resume_zoo(save);
    buffer_free(&save);
    return accepted;
}

const fuzz_target fuzz_saves = {"saves", false, 1000, seed_saves, read_save};
