// Why an agent is in one state, and not in another.
#include "why/trees.h"

#include <string.h>

// The transition that an event follows from, if it leads to that state.
static bool transition_behind(const witsi_tree_view* tree, const witsi_timed_event* effect, uint32_t state,
                              witsi_timed_event* taken)
{
    const wits_event* event = &taken->event;
    return effect->event.cause != 0 &&
           wits_recording_event(tree->answer->recording, effect->event.cause, &taken->event, &taken->frame) ==
               WITS_OK &&
           event->kind == WITS_EVENT_TRANSITION_TAKEN && event->definition == tree->name &&
           event->index < tree->count && event->name == witsi_element_in(tree, state)->label;
}

uint32_t witsi_end_with_state_entry(const witsi_tree_view* tree, uint32_t state)
{
    witsi_answer* answer = tree->answer;
    witsi_timed_event entry, taken;
    if (!witsi_latest_about(tree, state, false, WITS_EVENT_BIT(WITS_EVENT_STATE_ENTERED), &entry)) {
        witsi_say(answer, ", but how that began was not recorded");
        entry.frame = 0;
    } else if (transition_behind(tree, &entry, state, &taken)) {
        witsi_say(answer, " because %s at %.2f s, so it left %s", witsi_event_words(answer, &taken).text,
                  witsi_frame_time(answer, taken.frame), witsi_answer_text(answer, taken.event.detail));
        witsi_say_place(answer, witsi_element_in(tree, taken.event.index)->place);
        if (witsi_cause_is_recorded(answer, &taken.event)) {
            witsi_say_end(answer, taken.frame);
            witsi_say(answer, "That is because ");
            witsi_say_chain(answer, taken.event.cause);
        }
    } else {
        witsi_say(answer, " because %s is the first state, and no transition has been taken since %.2f s",
                  witsi_answer_text(answer, witsi_element_in(tree, state)->label),
                  witsi_frame_time(answer, entry.frame));
    }
    witsi_say_end(answer, entry.frame);
    return entry.frame;
}

// The map at that place, at or under the element.
static const wits_element* map_written_at(const wits_element* element, wits_place place)
{
    if (!element || (element->kind == WITS_ELEMENT_MAP && element->place.line == place.line &&
                     element->place.column == place.column && wits_element_find(element, "state"))) {
        return element;
    }
    const wits_element* found = NULL;
    for (const wits_element* child = element->first; child && !found; child = child->next) {
        found = map_written_at(child, place);
    }
    return found;
}

// Such as ` needs health <= 0 and the message alarm`, from the transition as it was written.
static void say_needs(const witsi_tree_view* tree, const wits_tree_element* transition)
{
    static const char* const wordings[][3] = {{"if", "", ""},
                                              {"message", "the message ", ""},
                                              {"result", "its node to end with ", ""},
                                              {"after", "", " s in that state"}};
    witsi_answer* answer = tree->answer;
    const wits_element* trees = wits_element_find(wits_recording_definitions(answer->recording), "trees");
    const wits_element* written =
        map_written_at(wits_element_find(trees, witsi_answer_text(answer, transition->written_in)), transition->place);
    uint32_t said = 0;
    for (uint32_t i = 0; i < WITS_COUNT(wordings); i++) {
        const wits_element* option = wits_element_find(written, wordings[i][0]);
        if (option) {
            bool is_any = strcmp(wordings[i][0], "result") == 0 && strcmp(option->text, "any") == 0;
            witsi_say(answer, " %s %s%s%s", said++ ? "and" : "needs", wordings[i][1],
                      is_any ? "any result" : option->text, wordings[i][2]);
        }
    }
    if (said == 0) {
        witsi_say(answer, " has not been taken");
    }
}

static bool is_transition_to(const witsi_tree_view* tree, uint32_t index, uint32_t state)
{
    const wits_tree_element *transition = witsi_element_in(tree, index), *target = witsi_element_in(tree, state);
    return witsi_is_of_type(tree, index, "transition") && transition->subtree == target->label &&
           transition->parent != WITS_NO_ELEMENT &&
           (transition->parent == target->parent ||
            (witsi_is_of_type(tree, transition->parent, "state") &&
             witsi_element_in(tree, transition->parent)->parent == target->parent));
}

// Tells what each transition that could lead there now needs, or else which other states have one.
static void tell_ways_to(const witsi_tree_view* tree, uint32_t wanted, uint32_t current)
{
    witsi_answer* answer = tree->answer;
    uint32_t composite = witsi_element_in(tree, wanted)->parent, end = witsi_element_in(tree, composite)->end;
    const char* name = witsi_answer_text(answer, witsi_element_in(tree, wanted)->label);
    uint32_t told = 0;
    for (uint32_t i = composite; i < end && told < 8; i++) {
        const wits_tree_element* transition = witsi_element_in(tree, i);
        if (is_transition_to(tree, i, wanted) && (transition->parent == composite || transition->parent == current)) {
            witsi_say(answer, "The transition to %s", name);
            witsi_say_place(answer, transition->place);
            say_needs(tree, transition);
            witsi_say_key_values(tree, tree->elements[i].keys);
            witsi_say_end(answer, answer->frame);
            told++;
        }
    }
    if (told > 0) {
        witsi_tell_holders(tree, current);
        return;
    }
    witsi_say(answer, "No transition leads from %s to %s",
              witsi_answer_text(answer, witsi_element_in(tree, current)->label), name);
    for (uint32_t i = composite, last = wanted; i < end && told < 8; i++) {
        uint32_t from = witsi_element_in(tree, i)->parent;
        if (is_transition_to(tree, i, wanted) && from != last && from != wanted) {
            witsi_say(answer, "%s %s", told++ ? " or" : "; it is reached from",
                      witsi_answer_text(answer, witsi_element_in(tree, from)->label));
            last = from;
        }
    }
    witsi_say_end(answer, answer->frame);
}

void witsi_tell_state_not_running(const witsi_tree_view* tree, uint32_t node, uint32_t wanted, uint32_t current)
{
    witsi_answer* answer = tree->answer;
    witsi_say(answer, "%s is not running ", witsi_entity_phrase(answer, answer->agent).text);
    witsi_say_node(tree, node);
    witsi_say(answer, " because it is in the state ");
    witsi_say_node(tree, current);
    witsi_say_end(answer, answer->frame);
    witsi_timed_event exit, taken;
    if (witsi_latest_about(tree, wanted, false, WITS_EVENT_BIT(WITS_EVENT_STATE_EXITED), &exit)) {
        witsi_say(answer, "It left %s at %.2f s", witsi_answer_text(answer, exit.event.name),
                  witsi_frame_time(answer, exit.frame));
        if (exit.event.cause != 0 &&
            wits_recording_event(answer->recording, exit.event.cause, &taken.event, &taken.frame) == WITS_OK &&
            taken.event.kind == WITS_EVENT_TRANSITION_TAKEN && taken.event.detail == exit.event.name) {
            witsi_say(answer, " because %s", witsi_event_words(answer, &taken).text);
        }
        witsi_say_end(answer, exit.frame);
    }
    tell_ways_to(tree, wanted, current);
}
