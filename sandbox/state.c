// The sandbox's section of a save. One function visits the state, to write it or to read it.
#include "sandbox/box.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STATE_MAGIC = 0x786f6273, STATE_VERSION = 2 };

typedef struct transfer {
    sandbox_text* out; // Null when reading.
    const uint8_t* in;
    size_t left;
    bool failed;
} transfer;

typedef SANDBOX_LIST(sandbox_obstacle) fixture_states;

// Little-endian, whatever the machine is.
static uint64_t pass_bits(transfer* t, uint64_t value, size_t size)
{
    if (t->out) {
        uint8_t bytes[8];
        for (size_t i = 0; i < size; i++) {
            bytes[i] = (uint8_t)(value >> 8 * i);
        }
        t->failed |= !sandbox_text_write(t->out, bytes, size);
        return value;
    }
    t->failed |= t->left < size;
    value = 0;
    for (size_t i = 0; !t->failed && i < size; i++, t->left--) {
        value |= (uint64_t)*t->in++ << 8 * i;
    }
    return value;
}

static void pass_u32(transfer* t, uint32_t* value)
{
    *value = (uint32_t)pass_bits(t, *value, 4);
}

static void pass_u64(transfer* t, uint64_t* value)
{
    *value = pass_bits(t, *value, 8);
}

static void pass_bool(transfer* t, bool* value)
{
    *value = pass_bits(t, *value, 1) != 0;
}

static void pass_float(transfer* t, float* value)
{
    uint32_t bits;
    memcpy(&bits, value, sizeof bits);
    pass_u32(t, &bits);
    memcpy(value, &bits, sizeof bits);
    t->failed |= !isfinite(*value);
}

static void pass_seconds(transfer* t, double* value)
{
    uint64_t bits;
    memcpy(&bits, value, sizeof bits);
    pass_u64(t, &bits);
    memcpy(value, &bits, sizeof bits);
    t->failed |= !isfinite(*value) || *value < 0;
}

static void pass_vector(transfer* t, wits_vec3* value)
{
    pass_float(t, &value->x);
    pass_float(t, &value->y);
    pass_float(t, &value->z);
}

// A text that is read points into the save.
static const char* pass_text(transfer* t, const char* text)
{
    if (t->out) {
        t->failed |= !sandbox_text_write(t->out, text, strlen(text) + 1);
        return text;
    }
    const uint8_t* end = t->failed || t->left == 0 ? NULL : memchr(t->in, 0, t->left);
    if (!end) {
        t->failed = true;
        return "";
    }
    text = (const char*)t->in;
    t->left -= (size_t)(end + 1 - t->in);
    t->in = end + 1;
    return text;
}

// Passes a list's count, and when reading makes that many zeroed items.
static void pass_list(transfer* t, void* items_pointer, uint32_t* count, uint32_t* capacity, size_t item_size)
{
    uint32_t total = (uint32_t)pass_bits(t, *count, 4);
    if (t->out || total == 0) {
        return;
    }
    void* items = !t->failed && total <= t->left / 16 ? calloc(total, item_size) : NULL;
    memcpy(items_pointer, &items, sizeof items);
    *count = *capacity = items ? total : 0;
    t->failed |= !items;
}

#define PASS_LIST(t, list) pass_list(t, &(list).items, &(list).count, &(list).capacity, sizeof *(list).items)

static void pass_cast(transfer* t, cast* c)
{
    uint32_t count = (uint32_t)pass_bits(t, c->members.count, 4);
    for (uint64_t i = 0, previous = 0; !t->failed && i < count; i++) {
        cast_member member = i < c->members.count ? c->members.items[i] : (cast_member){0};
        pass_u64(t, &member.entity.id);
        pass_u64(t, &member.agent);
        const char* name = pass_text(t, t->out ? cast_name(c, &member) : "");
        t->failed |= member.entity.id <= previous || (!t->out && !cast_add(c, member.entity, name, member.agent));
        previous = member.entity.id;
    }
}

static void pass_walk(transfer* t, walk* w)
{
    pass_u64(t, &w->entity.id);
    pass_float(t, &w->speed);
    pass_bool(t, &w->loops);
    pass_bool(t, &w->is_crossing);
    pass_bool(t, &w->has_path);
    pass_u32(t, &w->next_stop);
    pass_u32(t, &w->next_point);
    pass_seconds(t, &w->wait_left);
    PASS_LIST(t, w->stops);
    for (uint32_t i = 0; i < w->stops.count; i++) {
        pass_vector(t, &w->stops.items[i].point);
        pass_seconds(t, &w->stops.items[i].wait);
        pass_float(t, &w->stops.items[i].yaw);
        pass_u32(t, &w->stops.items[i].has_yaw);
    }
    PASS_LIST(t, w->path);
    for (uint32_t i = 0; i < w->path.count; i++) {
        pass_vector(t, &w->path.items[i].position);
        pass_u32(t, &w->path.items[i].link);
    }
    bool has_goal = w->is_crossing ? w->stops.count == 0 : !w->has_path || w->next_stop < w->stops.count;
    t->failed |= w->speed < 0 || !has_goal || (w->has_path && w->next_point >= w->path.count);
}

static void pass_shape(transfer* t, wits_prism* shape)
{
    pass_u32(t, &shape->point_count);
    pass_float(t, &shape->bottom);
    pass_float(t, &shape->top);
    pass_float(t, &shape->radius);
    for (uint32_t i = 0; i < shape->point_count && i < WITS_MAX_PRISM_POINTS; i++) {
        pass_float(t, &shape->points[i].x);
        pass_float(t, &shape->points[i].z);
    }
    // A link or a piece has no points.
    t->failed |= shape->point_count > 0 && wits_prism_check(shape, NULL) != WITS_OK;
}

// In version 1, every shape is an unturned box.
static void read_box(transfer* t, wits_prism* shape)
{
    wits_box box = {0};
    pass_vector(t, &box.min);
    pass_vector(t, &box.max);
    t->failed |= box_fault(box) != NULL;
    *shape = wits_prism_box(box, 0);
}

static void pass_state(transfer* t, run* state, fixture_states* fixtures)
{
    t->failed |= pass_bits(t, STATE_MAGIC, 4) != STATE_MAGIC;
    uint64_t version = pass_bits(t, STATE_VERSION, 4);
    t->failed |= version < 1 || version > STATE_VERSION;
    pass_u64(t, &state->random);
    pass_cast(t, &state->cast);
    PASS_LIST(t, state->walks);
    for (uint32_t i = 0; i < state->walks.count; i++) {
        pass_walk(t, &state->walks.items[i]);
        t->failed |= i > 0 && state->walks.items[i].entity.id <= state->walks.items[i - 1].entity.id;
    }
    PASS_LIST(t, state->animations);
    for (uint32_t i = 0; i < state->animations.count; i++) {
        pass_u64(t, &state->animations.items[i].token.agent.id);
        pass_u64(t, &state->animations.items[i].token.id);
        pass_seconds(t, &state->animations.items[i].ends_at);
    }
    PASS_LIST(t, *fixtures);
    for (uint32_t i = 0; i < fixtures->count; i++) {
        sandbox_obstacle* f = &fixtures->items[i];
        f->name = pass_text(t, f->name);
        pass_bool(t, &f->open);
        (version == 1 ? read_box : pass_shape)(t, &f->shape);
    }
}

wits_result sandbox_save(sandbox* box, wits_write_fn* write, void* user)
{
    sandbox_text bytes = {0};
    transfer t = {.out = &bytes};
    fixture_states changed = {0};
    for (uint32_t i = 0; i < box->scene.stage.fixtures.count; i++) {
        const fixture* f = &box->scene.stage.fixtures.items[i];
        t.failed |= fixture_has_changed(f) && !SANDBOX_PUSH(changed, f->now);
    }
    pass_state(&t, &box->run, &changed);
    wits_result result = t.failed ? box_fail(box, WITS_ERROR_NO_MEMORY, "out of memory")
                                  : box_check(box, wits_save(box->world, bytes.bytes, bytes.size, write, user));
    free(changed.items);
    sandbox_text_free(&bytes);
    return result;
}

wits_result sandbox_restore(sandbox* box, const void* bytes, size_t size)
{
    const void* own;
    transfer t = {0};
    wits_result result = box_check(box, wits_save_host_bytes(box->world, bytes, size, &own, &t.left));
    if (result != WITS_OK) {
        return result;
    }
    t.in = own;
    run state = {0};
    fixture_states changed = {0};
    pass_state(&t, &state, &changed);
    result = t.failed || t.left > 0 ? box_fail(box, WITS_ERROR_BAD_DATA, "this is not a save of the sandbox's")
                                    : box_check(box, wits_restore(box->world, bytes, size));
    if (result == WITS_OK) {
        run replaced = box->run;
        box->run = state;
        state = replaced;
        stage_reset(&box->scene.stage);
        for (uint32_t i = 0; i < changed.count; i++) {
            stage_adopt(&box->scene.stage, &changed.items[i]);
        }
        reset_expectations(&box->scene);
        seek_timeline(box);
        result = stage_update(&box->scene.stage, box_jobs(box), &box->error);
    }
    run_free(&state);
    free(changed.items);
    return result;
}
