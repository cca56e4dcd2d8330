// The entry points of debug.h, and the `agent` category. Its texts are for people, so saves leave them out.
#include "world/world.h"

typedef struct debug_text {
    double until;
    uint32_t slot, color;
    char text[112];
} debug_text;

typedef WITSI_ARRAY(debug_text) debug_text_list;

typedef struct witsi_debug_texts {
    witsi_entities* entities;
    witsi_table* lists;
} witsi_debug_texts;

static bool open_debug_texts(wits_world* world, witsi_state* state)
{
    state->debug_texts = witsi_allocate(&world->base.memory, sizeof *state->debug_texts);
    if (state->debug_texts) {
        *state->debug_texts =
            (witsi_debug_texts){state->entities, witsi_entities_add_table(state->entities, sizeof(debug_text_list))};
    }
    return state->debug_texts != NULL;
}

static void free_debug_texts(witsi_debug_texts* texts, uint32_t slot)
{
    debug_text_list* list = witsi_record(texts->lists, slot);
    WITSI_FREE(&texts->entities->base->memory, *list);
}

static void close_debug_texts(witsi_state* state)
{
    if (state->debug_texts) {
        for (uint32_t slot = 0; slot < state->entities->slot_count; slot++) {
            free_debug_texts(state->debug_texts, slot);
        }
        witsi_release(&state->entities->base->memory, state->debug_texts, sizeof *state->debug_texts);
    }
}

static void remove_debug_texts(wits_world* world, uint32_t slot)
{
    free_debug_texts(world->state.debug_texts, slot);
}

static void sketch_entity(const wits_world* world, const witsi_body* body, witsi_sketch* sketch)
{
    char line[360];
    witsi_format(line, sizeof line, "%s%sid %llu, kind %s, team ", witsi_text(&world->base, body->name),
                 body->name ? ": " : "", (unsigned long long)body->id.id,
                 body->kind ? witsi_text(&world->base, body->kind) : "none");
    witsi_append(line, sizeof line, body->team == WITS_NO_TEAM ? "none" : "%d", body->team);
    for (uint32_t i = 0; i < body->tags.count; i++) {
        witsi_append(line, sizeof line, "%s%s", i == 0 ? ", tags " : " ",
                     witsi_text(&world->base, body->tags.items[i]));
    }
    witsi_sketch_text(sketch, WITS_WHITE, "%s", line);
}

static void sketch_brain(const wits_world* world, const witsi_brain* brain, witsi_sketch* sketch)
{
    const witsi_base* base = &world->base;
    const witsi_brain_extras* extras = brain->extras;
    const char* state = !brain->mailbox->open ? "stopped" : brain->mailbox->holds ? "paused" : "running";
    const char* reason = extras ? witsi_text(base, extras->reason) : "";
    witsi_sketch_text(sketch, WITS_WHITE, "brain: %s %s, %s%s%s", brain->type->name, witsi_text(base, brain->name),
                      state, reason[0] ? "; last halted for: " : "", reason);
    witsi_sketch_text(sketch, WITS_WHITE, "queued messages: %u", brain->mailbox->queue.count);
    uint32_t count = extras ? extras->delivery_count : 0;
    for (uint32_t i = count > WITSI_MESSAGE_HISTORY ? count - WITSI_MESSAGE_HISTORY : 0; i < count; i++) {
        const witsi_message_record* delivery = &extras->deliveries[i % WITSI_MESSAGE_HISTORY];
        witsi_sketch_text(sketch, WITS_GREY, "%.2f s: %s, %u observer%s", delivery->time,
                          witsi_text(base, delivery->type), delivery->observers, delivery->observers == 1 ? "" : "s");
    }
}

static void sketch_agent(wits_world* world, uint32_t slot, witsi_sketch* sketch)
{
    sketch_entity(world, witsi_body_at(world->state.entities, slot), sketch);
    if (witsi_brain_at(world->state.brains, slot)->type) {
        sketch_brain(world, witsi_brain_at(world->state.brains, slot), sketch);
    }
    const debug_text_list* list = witsi_record(world->state.debug_texts->lists, slot);
    for (uint32_t i = 0; i < list->count; i++) {
        if (!witsi_is_due(world->base.progress.now, list->items[i].until)) {
            witsi_sketch_text(sketch, list->items[i].color, "%s", list->items[i].text);
        }
    }
}

const witsi_part witsi_debug_part = {
    .name = "debug",
    .open = open_debug_texts,
    .close = close_debug_texts,
    .remove = remove_debug_texts,
    .debug_category = WITS_DEBUG_AGENT,
    .debug = sketch_agent,
};

wits_result wits_debug_snapshot(wits_world* world, wits_entity agent, uint32_t categories, wits_snapshot* snapshot)
{
    witsi_base* base = &world->base;
    witsi_sketch* sketch = &world->sketch;
    WITSI_TRY(witsi_require_alive(world->state.entities, agent));
    witsi_sketch_clear(sketch);
    bool failed_before = base->memory.failed;
    base->memory.failed = false;
    for (sketch->category = 1; sketch->category < WITS_DEBUG_ALL; sketch->category <<= 1) {
        for (uint32_t i = 0; i < WITSI_PART_COUNT; i++) {
            if (witsi_parts[i]->debug && (witsi_parts[i]->debug_category & categories) == sketch->category) {
                witsi_parts[i]->debug(world, witsi_slot(agent), sketch);
            }
        }
    }
    WITSI_TRY(base->memory.failed ? witsi_no_memory(base) : WITS_OK);
    base->memory.failed = failed_before;
    *snapshot = (wits_snapshot){sketch->lines.items, sketch->shapes.items, sketch->lines.count, sketch->shapes.count};
    return WITS_OK;
}

wits_result wits_watch(wits_world* world, wits_entity agent, bool watched)
{
    WITSI_TRY(witsi_require_alive(world->state.entities, agent));
    witsi_body_at(world->state.entities, witsi_slot(agent))->watched = watched;
    return WITS_OK;
}

bool wits_is_watched(const wits_world* world, wits_entity agent)
{
    return wits_entity_alive(world, agent) && witsi_body_of(world->state.entities, agent)->watched;
}

// The slot's line, or else one that has run out, or else null.
static debug_text* line_for_slot(const debug_text_list* list, uint32_t slot, double now)
{
    debug_text* spare = NULL;
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->items[i].slot == slot) {
            return &list->items[i];
        }
        spare = !spare && witsi_is_due(now, list->items[i].until) ? &list->items[i] : spare;
    }
    return spare;
}

wits_result wits_debug_text(wits_world* world, wits_entity agent, uint32_t slot, const char* text, uint32_t color,
                            double duration)
{
    witsi_base* base = &world->base;
    WITSI_TRY(witsi_require_own_or_alive(world->state.entities, agent));
    if (!text || !(duration >= 0 && duration <= FLT_MAX)) {
        return witsi_fail(base, WITS_ERROR_INVALID,
                          "debug text needs a text, and a finite duration that is not negative");
    }
    debug_text_list* list = witsi_record(world->state.debug_texts->lists, witsi_slot(agent));
    debug_text* line = line_for_slot(list, slot, base->progress.now);
    line = line ? line : WITSI_PUSH(&base->memory, *list);
    if (!line) {
        return witsi_no_memory(base);
    }
    *line = (debug_text){base->progress.now + duration, slot, color, ""};
    witsi_format(line->text, sizeof line->text, "%s", text);
    witsi_emit(
        base, &(wits_event){.kind = WITS_EVENT_DEBUG_TEXT, .agent = agent, .text = text, .code = color, .index = slot});
    return WITS_OK;
}
