// Puts events into words.
#include "cli/run/story.h"
#include "wits/movement.h"
#include "wits/query.h"
#include "wits/sight.h"
#include "wits/tree.h"

#include <string.h>

#define KIND(name) WITS_EVENT_BIT(WITS_EVENT_##name)

uint64_t told_kinds(void)
{
    return KIND(TARGET_UPDATED) | KIND(TARGET_FORGOTTEN) | KIND(TARGET_NOTICED) | KIND(TARGET_DISMISSED) |
           KIND(KEY_CHANGED) | KIND(MESSAGE_DELIVERED) | KIND(NODE_ENTERED) | KIND(NODE_ABORTED) | KIND(TASK_STARTED) |
           KIND(TASK_FINISHED) | KIND(TREE_FINISHED) | KIND(BEHAVIOR_STARTED) | KIND(BEHAVIOR_ENDED) |
           KIND(QUERY_FINISHED) | KIND(MOVE_STARTED) | KIND(MOVE_FINISHED) | KIND(LINK_REACHED) | KIND(LOG) |
           KIND(DEBUG_TEXT) | KIND(SLOT_TAKEN) | KIND(SLOT_QUEUED) | KIND(SLOT_RELEASED) | KIND(SLOT_REFUSED) |
           KIND(STATE_ENTERED) | KIND(TRANSITION_TAKEN);
}

bool is_glimpse_of_friend(sandbox* box, const wits_event* event)
{
    return event->kind == WITS_EVENT_TARGET_UPDATED && event->index == WITS_SENSE_SIGHT &&
           wits_attitude(sandbox_world(box), event->agent, event->other) == WITS_FRIENDLY;
}

typedef struct teller {
    sandbox* box;
    wits_world* world;
    const wits_event* event;
    const char *name, *detail, *other; // The event's, as texts.
    bool brief;
    sandbox_text* out;
} teller;

void tell_position(wits_vec3 position, sandbox_text* out)
{
    const float coordinates[] = {position.x, position.y, position.z};
    for (uint32_t i = 0; i < WITS_COUNT(coordinates); i++) {
        sandbox_text_add(out, i ? ", " : "(");
        sandbox_text_number(out, coordinates[i], 1);
    }
    sandbox_text_add(out, ")");
}

static void tell_value(const teller* t, wits_value value)
{
    if (value.type == WITS_TYPE_VECTOR || value.type == WITS_TYPE_ROTATION) {
        tell_position(value.vector, t->out);
    } else if (value.type == WITS_TYPE_ENTITY) {
        sandbox_text_add(t->out, sandbox_name(t->box, value.entity));
    } else {
        sandbox_value_json(t->box, value, t->out);
    }
}

static const char* why_unseen(const teller* t)
{
    static const char* const reasons[WITS_SIGHT_VISIBLE + 1] = {
        [WITS_SIGHT_SENSE_DISABLED] = " (its sight is off)", [WITS_SIGHT_OUT_OF_RANGE] = " (too far away)",
        [WITS_SIGHT_NEAR_CLIPPED] = " (too close)",          [WITS_SIGHT_OUTSIDE_CONE] = " (outside its view)",
        [WITS_SIGHT_BLOCKED] = " (behind something)",
    };
    wits_sight_explanation sight;
    bool known = wits_explain_sight(t->world, t->event->agent, t->event->other, &sight) == WITS_OK;
    return known && sight.outcome < WITS_COUNT(reasons) && reasons[sight.outcome] ? reasons[sight.outcome] : "";
}

static void tell_stimulus(const teller* t)
{
    static const char* const verbs[WITS_BUILT_IN_SENSES] = {"sees",          "hears",      "is hurt by",
                                                            "is touched by", "is told of", "expects"};
    const wits_event* event = t->event;
    const char* target = event->other.id ? t->other : "something";
    if (event->flags & WITS_EVENT_EXPIRED) {
        if (!t->brief) {
            sandbox_text_format(t->out, "no longer trusts what %s told it of %s", t->name, target);
        }
    } else if (!(event->flags & WITS_EVENT_SENSED)) {
        bool is_sight = event->index == WITS_SENSE_SIGHT;
        sandbox_text_format(t->out, "loses %s of %s%s", is_sight ? "sight" : "track", target,
                            is_sight && !t->brief ? why_unseen(t) : "");
    } else {
        bool has_verb = event->index < WITS_BUILT_IN_SENSES;
        sandbox_text_format(t->out, "%s %s", has_verb ? verbs[event->index] : "senses", target);
        if (!has_verb || *t->detail) {
            sandbox_text_format(t->out, " (%s)", *t->detail ? t->detail : t->name);
        }
        if (!t->brief) {
            sandbox_text_add(t->out, " at ");
            tell_position(event->position, t->out);
        }
    }
}

// Without a notice time, noticing says no more than sensing does.
static bool notices_slowly(const teller* t)
{
    const void* sight = NULL;
    return wits_get_sense(t->world, t->event->agent, WITS_SENSE_SIGHT, NULL, 0, &sight) == WITS_OK && sight &&
           ((const wits_sight_desc*)sight)->notice_time > 0;
}

static void tell_node(const teller* t)
{
    const wits_event* event = t->event;
    wits_tree_element node = {0};
    wits_tree_element_at(t->world, event->definition, event->index, &node);
    wits_tree_element parent = {0};
    wits_tree_element_at(t->world, event->definition, node.parent, &parent);
    if (node.type == wits_name_of("state")) {
        return;
    }
    // A state's node bears the name of the state, which has had its own line.
    bool is_of_state = parent.type == wits_name_of("state") && parent.end == node.end;
    const char* name = is_of_state ? wits_name_text(t->world, node.type) : t->name;
    bool is_named = node.label != node.type && !is_of_state;
    // Moves, queries, keys and logs have lines of their own.
    static const char* const told_otherwise[] = {"move_to", "run_query", "set_key", "clear_key", "log"};
    bool is_plain = false;
    for (uint32_t i = 0; i < WITS_COUNT(told_otherwise); i++) {
        is_plain |= strcmp(name, told_otherwise[i]) == 0;
    }
    if (is_named &&
        event->kind == (node.sort == WITS_SORT_COMPOSITE ? WITS_EVENT_NODE_ENTERED : WITS_EVENT_TASK_STARTED)) {
        sandbox_text_format(t->out, "begins \"%s\"", name);
    } else if (t->brief) {
        return;
    } else if (event->kind == WITS_EVENT_NODE_ABORTED) {
        sandbox_text_format(t->out, is_named ? "breaks off \"%s\"" : "breaks off %s", name);
    } else if (event->kind == WITS_EVENT_TASK_STARTED && !is_plain) {
        sandbox_text_format(t->out, strcmp(name, "wait") ? "runs %s" : "%ss", name);
    } else if (event->kind == WITS_EVENT_TASK_FINISHED && event->code != WITS_SUCCESS && event->code != WITS_ABORTED) {
        sandbox_text_format(t->out, "fails at %s", name);
    }
}

static void tell_move(const teller* t)
{
    const wits_event* event = t->event;
    static const char* const endings[WITS_MOVE_RESULT_COUNT] = {
        [WITS_MOVE_SUCCESS] = "arrives",
        [WITS_MOVE_PARTIAL] = "gets as near as it can",
        [WITS_MOVE_BLOCKED] = "is stuck",
        [WITS_MOVE_OFF_PATH] = "has strayed from its path",
        [WITS_MOVE_INVALID] = "finds no way there",
        [WITS_MOVE_ABORTED] = "stops walking",
    };
    if (event->kind == WITS_EVENT_MOVE_FINISHED) {
        sandbox_text_add(t->out, event->code < WITS_MOVE_RESULT_COUNT ? endings[event->code] : "");
        return;
    }
    bool is_link = event->kind == WITS_EVENT_LINK_REACHED;
    static const char* const crossings[WITS_LINK_KIND_COUNT] = {"takes a link", "drops", "jumps"};
    sandbox_text_format(t->out, "%s to %s", is_link ? crossings[wits_link_kind(event->index)] : "walks", t->other);
    if (!event->other.id) {
        tell_position(is_link ? event->value.vector : event->position, t->out);
    }
}

static void tell_message(const teller* t)
{
    static const char* const built_in[] = {"move_finished", "query_finished", "ai_task_finished", "slot_changed"};
    for (uint32_t i = 0; i < WITS_COUNT(built_in); i++) {
        if (strcmp(t->name, built_in[i]) == 0) {
            return;
        }
    }
    sandbox_text_format(t->out, "gets the message \"%s\"%s%s", t->name, *t->other ? " from " : "", t->other);
}

static void tell_slot(const teller* t)
{
    const wits_event* event = t->event;
    if (event->kind == WITS_EVENT_SLOT_TAKEN) {
        sandbox_text_format(t->out, "takes the %s slot of %s", t->name, t->other);
    } else if (t->brief) {
        return;
    } else if (event->kind == WITS_EVENT_SLOT_QUEUED) {
        sandbox_text_format(t->out, "is number %u in the queue at %s", event->index, t->other);
    } else if (event->kind == WITS_EVENT_SLOT_REFUSED) {
        sandbox_text_format(t->out, "gets no slot: %s", event->text);
    } else if (event->index > 0) {
        sandbox_text_format(t->out, "leaves the queue at %s", t->other);
    } else {
        sandbox_text_format(t->out, "%s the %s slot of %s", strcmp(t->detail, "released") ? "loses" : "frees", t->name,
                            t->other);
    }
}

// What only the full story tells.
static void tell_detail(const teller* t)
{
    const wits_event* event = t->event;
    bool is_unset =
        event->value.type == WITS_TYPE_NONE || (event->value.type == WITS_TYPE_ENTITY && !event->value.entity.id);
    switch (event->kind) {
    case WITS_EVENT_TARGET_FORGOTTEN:
        sandbox_text_format(t->out, "forgets %s", event->other.id ? t->other : "what it sensed");
        break;
    case WITS_EVENT_KEY_CHANGED:
        sandbox_text_format(t->out, is_unset ? "clears %s" : "sets %s to ", t->name);
        if (!is_unset) {
            tell_value(t, event->value);
        }
        break;
    case WITS_EVENT_TREE_FINISHED:
        if (event->code != WITS_SUCCESS || wits_brain_state(t->world, event->agent) == WITS_BRAIN_STOPPED) {
            sandbox_text_format(t->out, "ends its tree with %s", t->detail);
        }
        break;
    case WITS_EVENT_BEHAVIOR_ENDED:
        sandbox_text_format(t->out, "ends \"%s\" (%s)", t->name, t->detail);
        break;
    case WITS_EVENT_QUERY_FINISHED:
        if (event->code == WITS_QUERY_SUCCESS) {
            sandbox_text_format(t->out, "picks a spot with the query %s", t->name);
        } else if (event->code == WITS_QUERY_NO_ITEMS) {
            sandbox_text_format(t->out, "finds nothing with the query %s", t->name);
        }
        break;
    case WITS_EVENT_TRANSITION_TAKEN:
        sandbox_text_format(t->out, "leaves \"%s\" (%s)", t->detail, event->text);
        break;
    case WITS_EVENT_DEBUG_TEXT:
        sandbox_text_format(t->out, "shows \"%s\"", event->text);
        break;
    case WITS_EVENT_LOG:
        sandbox_text_format(t->out, "says \"%s\"", event->text);
        break;
    case WITS_EVENT_MOVE_STARTED:
    case WITS_EVENT_MOVE_FINISHED:
    case WITS_EVENT_LINK_REACHED:
        tell_move(t);
        break;
    default:
        break;
    }
}

void tell_event(sandbox* box, const wits_event* event, bool brief, sandbox_text* out)
{
    wits_world* world = sandbox_world(box);
    teller t = {box,
                world,
                event,
                wits_name_text(world, event->name),
                wits_name_text(world, event->detail),
                sandbox_name(box, event->other),
                brief,
                out};
    switch (event->kind) {
    case WITS_EVENT_TARGET_UPDATED:
        tell_stimulus(&t);
        break;
    case WITS_EVENT_TARGET_NOTICED:
    case WITS_EVENT_TARGET_DISMISSED:
        if (event->other.id && notices_slowly(&t)) {
            sandbox_text_format(
                out, event->kind == WITS_EVENT_TARGET_NOTICED ? "is now sure of %s" : "calms down about %s", t.other);
        }
        break;
    case WITS_EVENT_SLOT_TAKEN:
    case WITS_EVENT_SLOT_QUEUED:
    case WITS_EVENT_SLOT_RELEASED:
    case WITS_EVENT_SLOT_REFUSED:
        tell_slot(&t);
        break;
    case WITS_EVENT_MESSAGE_DELIVERED:
        tell_message(&t);
        break;
    case WITS_EVENT_NODE_ENTERED:
    case WITS_EVENT_NODE_ABORTED:
    case WITS_EVENT_TASK_STARTED:
    case WITS_EVENT_TASK_FINISHED:
        tell_node(&t);
        break;
    case WITS_EVENT_STATE_ENTERED:
        sandbox_text_format(out, "enters \"%s\"", t.name);
        break;
    case WITS_EVENT_BEHAVIOR_STARTED:
        sandbox_text_format(out, "begins \"%s\"%s%s", t.name, *t.other ? " with " : "", t.other);
        if (!brief) {
            sandbox_text_format(out, " (score %.2f)", event->number);
        }
        break;
    default:
        if (!brief) {
            tell_detail(&t);
        }
    }
}
