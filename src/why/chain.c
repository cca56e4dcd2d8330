// A chain of causes in words: one clause for each event, oldest first.
#include "why/answer.h"

#include <string.h>

#define WITSI_LONGEST_CHAIN 7u

// Whether a chain stops at this event. What led to a task or a service is the answer to another question.
static bool ends_chain(const wits_event* event)
{
    bool is_aborted = event->kind == WITS_EVENT_TASK_FINISHED && event->code == WITS_ABORTED;
    return (event->kind == WITS_EVENT_TASK_FINISHED && !is_aborted) || event->kind == WITS_EVENT_TASK_STARTED ||
           event->kind == WITS_EVENT_SERVICE_CALLED || event->kind == WITS_EVENT_BRAIN_STARTED ||
           event->kind == WITS_EVENT_QUERY_FINISHED || event->kind == WITS_EVENT_MOVE_FINISHED ||
           event->kind == WITS_EVENT_BEHAVIOR_STARTED ||
           (event->kind == WITS_EVENT_BEHAVIOR_ENDED && event->code != WITS_OUTCOME_INTERRUPTED);
}

// Whether an event only passes its cause on, and so is left out of the sentence.
static bool only_relays_cause(const wits_event* event)
{
    return event->kind == WITS_EVENT_ACTION_STARTED || event->kind == WITS_EVENT_ACTION_ENDED ||
           event->kind == WITS_EVENT_PERCEPTION_UPDATED || event->kind == WITS_EVENT_NODE_ENTERED ||
           event->kind == WITS_EVENT_STATE_ENTERED ||
           (event->kind == WITS_EVENT_TASK_FINISHED && event->code == WITS_ABORTED);
}

// With no notice_time, an agent notices a target in the moment that it senses it.
static bool is_redundant_effect(const witsi_timed_event* effect, const witsi_timed_event* cause)
{
    bool is_awareness =
        effect->event.kind == WITS_EVENT_TARGET_NOTICED || effect->event.kind == WITS_EVENT_TARGET_DISMISSED;
    return is_awareness && cause->event.kind == WITS_EVENT_TARGET_UPDATED && effect->frame == cause->frame;
}

// "" for the agent that was asked about, and such as "g2's " for another.
static witsi_phrase owner_of(const witsi_answer* answer, const wits_event* event)
{
    witsi_phrase phrase = {""};
    if (event->agent.id != answer->agent.id) {
        witsi_format(phrase.text, sizeof phrase.text, "%s's ", witsi_entity_phrase(answer, event->agent).text);
    }
    return phrase;
}

// The task that an abort cut short, or else the node that it ended.
static witsi_phrase aborted_path(witsi_answer* answer, const witsi_timed_event* abort)
{
    const wits_event *events = NULL, *aborted = &abort->event;
    uint32_t count = 0;
    if (aborted->agent.id == answer->agent.id) {
        wits_recording_agent_events(answer->recording, abort->frame, answer->agent, &events, &count);
    } else {
        wits_recording_events(answer->recording, abort->frame, &events, &count);
    }
    for (uint32_t i = 0; events && i < count && aborted == &abort->event; i++) {
        bool follows = events[i].id > aborted->id && events[i].agent.id == aborted->agent.id;
        if (follows && events[i].kind == WITS_EVENT_TASK_FINISHED && events[i].code == WITS_ABORTED) {
            aborted = &events[i];
        }
    }
    return witsi_node_path(answer, aborted->definition, aborted->index, aborted->name);
}

static void say_abort(witsi_answer* answer, const witsi_timed_event* timed, bool is_first)
{
    const wits_event* event = &timed->event;
    if (is_first) {
        const wits_recorded_element* asker = witsi_recorded_element(answer, event->definition, event->code);
        witsi_say(answer, "%s", witsi_answer_text(answer, event->detail));
        witsi_say_place(answer, asker ? asker->element.place : (wits_place){0});
        witsi_say(answer, " ");
    }
    witsi_say(answer, "aborted %s%s", owner_of(answer, event).text, aborted_path(answer, timed).text);
}

static void say_transition(witsi_answer* answer, const witsi_timed_event* timed, bool is_first)
{
    const wits_event* event = &timed->event;
    witsi_phrase words = witsi_event_words(answer, timed);
    witsi_say(answer, is_first ? "%s left %s" : "made %s leave %s", witsi_entity_phrase(answer, event->agent).text,
              witsi_answer_text(answer, event->detail));
    witsi_say(answer, "%s%s", event->name ? " for " : "", event->name ? witsi_answer_text(answer, event->name) : "");
    witsi_say(answer, words.text[0] ? " (%s)" : "%s", words.text);
}

static void say_key_change(witsi_answer* answer, const wits_event* event, const wits_event* before)
{
    witsi_phrase value = witsi_value_phrase(answer, &event->value);
    bool is_cleared = strcmp(value.text, "unset") == 0;
    bool is_obvious = before && event->value.entity.id != 0 && event->value.entity.id == before->other.id;
    witsi_say(answer, "%s%s %s%s", before ? "" : "the game ", is_cleared ? "cleared" : "set",
              owner_of(answer, event).text, witsi_answer_text(answer, event->name));
    if (!is_cleared && !is_obvious) {
        witsi_say(answer, " to %s", value.text);
    }
}

static void say_sensing(witsi_answer* answer, const wits_event* event, bool is_first)
{
    bool is_sensed = (event->flags & WITS_EVENT_SENSED) && !(event->flags & WITS_EVENT_EXPIRED);
    witsi_say(answer, "%s%s%s %s %s", is_first ? "" : "made ", owner_of(answer, event).text,
              witsi_answer_text(answer, event->name),
              is_first ? (is_sensed ? "found" : "lost") : (is_sensed ? "find" : "lose"),
              witsi_entity_phrase(answer, event->other).text);
    if (event->other.id == 0) {
        witsi_say(answer, " at %s", witsi_point_phrase(event->position).text);
    }
}

static void say_awareness(witsi_answer* answer, const wits_event* event, bool is_first)
{
    static const char* const verbs[][2] = {{"forget", "forgot"}, {"notice", "noticed"}, {"dismiss", "dismissed"}};
    witsi_say(answer, "%s%s %s %s", is_first ? "" : "made ", witsi_entity_phrase(answer, event->agent).text,
              verbs[event->kind - WITS_EVENT_TARGET_FORGOTTEN][is_first],
              witsi_entity_phrase(answer, event->other).text);
    if (event->kind == WITS_EVENT_TARGET_FORGOTTEN && event->code == WITS_FORGOTTEN_FOR_ROOM) {
        witsi_say(answer, " to stay within max_records");
    }
}

static void say_tracker_change(witsi_answer* answer, const wits_event* event, bool is_first)
{
    witsi_phrase who = witsi_entity_phrase(answer, event->agent), target = witsi_entity_phrase(answer, event->other);
    bool matches = (event->flags & WITS_EVENT_SUCCESS) != 0;
    if (is_first && event->number > 0) {
        witsi_say(answer, "%s's awareness of %s %s its tracker's min_awareness of %g", who.text, target.text,
                  matches ? "reached" : "fell below", (double)event->number);
    } else if (is_first) {
        witsi_say(answer, "%s %s %s's tracker", target.text, matches ? "came to match" : "stopped matching", who.text);
    } else {
        witsi_say(answer, "made %s's tracker %s %s", who.text, matches ? "take" : "let go of", target.text);
    }
}

// Adds one event in words. `before` is the event of the clause before, or null if this one opens the chain.
static void say_clause(witsi_answer* answer, const witsi_timed_event* timed, const wits_event* before)
{
    const wits_event* event = &timed->event;
    witsi_phrase owner = owner_of(answer, event), who = witsi_entity_phrase(answer, event->agent);
    const char *name = witsi_answer_text(answer, event->name), *detail = witsi_answer_text(answer, event->detail);
    switch (event->kind) {
    case WITS_EVENT_TARGET_UPDATED:
        say_sensing(answer, event, !before);
        break;
    case WITS_EVENT_TARGET_FORGOTTEN:
    case WITS_EVENT_TARGET_NOTICED:
    case WITS_EVENT_TARGET_DISMISSED:
        say_awareness(answer, event, !before);
        break;
    case WITS_EVENT_TRACKER_CHANGED:
        say_tracker_change(answer, event, !before);
        break;
    case WITS_EVENT_KEY_CHANGED:
        say_key_change(answer, event, before);
        break;
    case WITS_EVENT_NODE_ABORTED:
        say_abort(answer, timed, !before);
        break;
    case WITS_EVENT_TRANSITION_TAKEN:
        say_transition(answer, timed, !before);
        break;
    case WITS_EVENT_STATE_EXITED:
        witsi_say(answer, "%s%s %s %s", before ? "made " : "", who.text, before ? "leave" : "left", name);
        break;
    case WITS_EVENT_MESSAGE_DELIVERED:
        witsi_say(answer, before ? "sent %s the message \"%s\"" : "%s got the message \"%s\"", who.text, name);
        break;
    case WITS_EVENT_TASK_STARTED:
    case WITS_EVENT_SERVICE_CALLED:
        witsi_say(answer, "%s ran %s", who.text,
                  witsi_node_path(answer, event->definition, event->index, event->name).text);
        break;
    case WITS_EVENT_TASK_FINISHED:
        witsi_say(answer, "%s%s %s", owner.text,
                  witsi_node_path(answer, event->definition, event->index, event->name).text,
                  event->code == WITS_SUCCESS ? "succeeded" : "failed");
        break;
    case WITS_EVENT_TREE_FINISHED:
        witsi_say(answer, before ? "ended a pass of the tree" : "a pass of the tree ended");
        break;
    case WITS_EVENT_BEHAVIOR_STARTED:
        witsi_say(answer, "%s began %s", who.text, name);
        break;
    case WITS_EVENT_BEHAVIOR_ENDED:
        witsi_say(answer, before ? "ended %s%s (%s)" : "%s%s ended (%s)", owner.text, name, detail);
        break;
    case WITS_EVENT_BRAIN_STARTED:
        witsi_say(answer, "%sbrain started", owner.text[0] ? owner.text : "its ");
        break;
    case WITS_EVENT_QUERY_FINISHED:
        witsi_say(answer, "%squery %s ended (%s)", owner.text[0] ? owner.text : "the ", name, detail);
        break;
    case WITS_EVENT_MOVE_FINISHED:
        witsi_say(answer, "%smove ended (%s)", owner.text[0] ? owner.text : "its ", detail);
        break;
    case WITS_EVENT_SLOT_TAKEN:
        witsi_say(answer, before ? "gave %s the %s slot of %s" : "%s got the %s slot of %s", who.text, name,
                  witsi_entity_phrase(answer, event->other).text);
        break;
    case WITS_EVENT_SLOT_RELEASED:
        witsi_say(answer, before ? "made %s give up the %s slot of %s" : "%s gave up the %s slot of %s", who.text, name,
                  witsi_entity_phrase(answer, event->other).text);
        break;
    case WITS_EVENT_ENTITY_REMOVED:
        witsi_say(answer, "%s was removed", who.text);
        break;
    default:
        witsi_say(answer, "%s the event %s of %s", before ? "led to" : "came", wits_event_kind_name(event->kind),
                  who.text);
    }
}

// Follows causes backwards from the event, and then says them oldest first.
void witsi_say_chain(witsi_answer* answer, uint64_t id)
{
    witsi_timed_event chain[WITSI_LONGEST_CHAIN];
    uint32_t length = 0;
    while (id != 0 && length < WITSI_LONGEST_CHAIN &&
           wits_recording_event(answer->recording, id, &chain[length].event, &chain[length].frame) == WITS_OK) {
        const wits_event* event = &chain[length].event;
        id = event->cause < id && !ends_chain(event) ? event->cause : 0;
        if (length > 0 && is_redundant_effect(&chain[length - 1], &chain[length])) {
            chain[length - 1] = chain[length];
        } else {
            length += !only_relays_cause(event);
        }
    }
    if (id != 0 || length == 0) {
        witsi_say(answer, length == WITSI_LONGEST_CHAIN ? "of earlier events" : "of something that was not recorded");
    }
    for (uint32_t i = length; i-- > 0;) {
        bool is_first = i + 1 == length && id == 0;
        witsi_say(answer, "%s", is_first ? "" : ", which ");
        if (i + 1 == length || chain[i].frame != chain[i + 1].frame) {
            witsi_say(answer, "at %.2f s ", witsi_frame_time(answer, chain[i].frame));
        }
        const wits_event unknown = {0};
        const wits_event* before = i + 1 < length ? &chain[i + 1].event : &unknown;
        say_clause(answer, &chain[i], is_first ? NULL : before);
    }
}
