#include "released/released.h"

// Long enough for each node that was caught half way to finish.
#define STORY_SECONDS 2

// These say little, and a query that the host starts before a save tells only the first run.
#define UNTOLD                                                                                                         \
    (WITS_EVENT_BIT(WITS_EVENT_TRACKER_CHANGED) | WITS_EVENT_BIT(WITS_EVENT_DEBUG_TEXT) |                              \
     WITS_EVENT_BIT(WITS_EVENT_PERCEPTION_UPDATED) | WITS_EVENT_BIT(WITS_EVENT_NODE_ENTERED) |                         \
     WITS_EVENT_BIT(WITS_EVENT_NODE_REJECTED) | WITS_EVENT_BIT(WITS_EVENT_QUERY_STARTED))

static void tell_events(void* out, sandbox* box, const wits_event* events, uint32_t count)
{
    const wits_world* world = sandbox_world(box);
    for (const wits_event* e = events; e < events + count; e++) {
        bool is_drift = e->kind == WITS_EVENT_KEY_CHANGED && e->value.type == WITS_TYPE_FLOAT;
        if (is_drift || (UNTOLD & WITS_EVENT_BIT(e->kind))) {
            continue;
        }
        const char* words[] = {sandbox_name(box, e->agent),    wits_event_kind_name(e->kind),
                               wits_name_text(world, e->name), wits_name_text(world, e->detail),
                               sandbox_name(box, e->other),    e->text};
        sandbox_text_format(out, "%u", (unsigned)wits_step_count(world));
        for (uint32_t i = 0; i < WITS_COUNT(words); i++) {
            if (words[i] && words[i][0]) {
                sandbox_text_format(out, " %s", words[i]);
            }
        }
        sandbox_text_add(out, "\n");
    }
}

// A hold ends with no event, so one that its node forgot shows only in who still looks somewhere.
static void tell_holds(sandbox* box, sandbox_text* out)
{
    for (uint32_t i = 0; i < sandbox_entity_count(box); i++) {
        wits_entity entity = sandbox_entity_at(box, i);
        wits_focus focus;
        wits_steering steering;
        if (wits_get_focus(sandbox_world(box), entity, WITS_SLOT_DEFAULT, &focus) == WITS_OK &&
            focus.kind != WITS_FOCUS_NONE) {
            sandbox_text_format(out, "%s ends with a focus\n", sandbox_name(box, entity));
        }
        if (wits_get_steering(sandbox_world(box), &entity, &steering, 1) == WITS_OK && steering.sets_look) {
            sandbox_text_format(out, "%s ends in a scan\n", sandbox_name(box, entity));
        }
    }
}

void tell_story(play* p, sandbox_text* out)
{
    assert_int_equal(sandbox_add_sink(p->box, WITS_ALL_EVENTS, tell_events, out), WITS_OK);
    play_until(p, wits_now(sandbox_world(p->box)) + STORY_SECONDS);
    tell_holds(p->box, out);
}
