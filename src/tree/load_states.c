// Reading `states`. A state is written as a node with a few more keys. It becomes a node of its own, which has the
// name, the services and the transitions, and whose children are the `enter` nodes and then the node as written.
#include "tree/source.h"
#include "tree/states.h"

enum { GIVEN_STATE = 1 << 0, GIVEN_EXIT = 1 << 1, GIVEN_RESULT = 1 << 4, GIVEN_AFTER = 1 << 5 };

static const wits_option transition_options[] = {
    {WITS_OPTION(witsi_transition_options, state, NAME), .flags = WITS_OPTION_FIXED,
     .help = "The state that it leads to."},
    {WITS_OPTION(witsi_transition_options, exit, CHOICE), .flags = WITS_OPTION_FIXED, .choices = "success|failure",
     .help = "In place of a state: ends the whole composite with this result."},
    {.name = "if",
     .type = WITS_OPTION_EXPRESSION,
     .offset = offsetof(witsi_transition_options, condition),
     .accepts = WITS_TYPE_BIT(WITS_TYPE_BOOL),
     .help = "A condition that must hold."},
    {WITS_OPTION(witsi_transition_options, message, NAME), .flags = WITS_OPTION_FIXED,
     .help = "A type of message that must have just come."},
    {WITS_OPTION(witsi_transition_options, result, CHOICE), .flags = WITS_OPTION_FIXED,
     .choices = "success|failure|any", .help = "If given, the state's node must have just ended with this result."},
    {WITS_OPTION(witsi_transition_options, after, SECONDS), .flags = WITS_OPTION_NOT_NEGATIVE, .unit = "s",
     .help = "The time that must have passed in the state."},
};

static void check_transition(wits_reader* reader, const wits_item* item, void* values)
{
    witsi_transition_options* options = values;
    if (!(item->given & GIVEN_STATE) == !(item->given & GIVEN_EXIT)) {
        wits_reader_error(reader, item->place, "a transition has either a \"state\" or an \"exit\"");
    }
    options->results =
        item->given & GIVEN_RESULT ? options->result + 1 : 0; // The choices are in the order of the bits.
    options->is_timed = item->given & GIVEN_AFTER;
}

static const wits_type_desc transition_table = {
    .name = "transition",
    .help = "A way out of a state. It is taken when all that it names holds.",
    WITS_OPTIONS(witsi_transition_options, transition_options),
    .memory_size = sizeof(witsi_transition_memory),
    .check = check_transition,
};

static const wits_option state_options[] = {
    {WITS_OPTION(witsi_state_options, enter, ELEMENT),
     .help = "A list of nodes that run once on each entry, before its own, whatever their results."},
    {WITS_OPTION(witsi_state_options, to, ELEMENT), .help = "A list of transitions. The first that holds is taken."},
};

const wits_type_desc witsi_state_table = {
    .name = "state",
    .help = "What a child of `states` may have beside its name and all else that a node has.",
    WITS_OPTIONS(witsi_state_options, state_options),
    .memory_size = sizeof(witsi_state_memory),
};

wits_result witsi_install_states(witsi_base* base)
{
    WITSI_TRY(witsi_types_add_stock(base, WITS_SORT_TABLE, &witsi_state_table, NULL, 0));
    return witsi_types_add_stock(base, WITS_SORT_TABLE, &transition_table, NULL, 0);
}

static const wits_item* read_table_item(wits_reader* reader, const char* table, const wits_element* element,
                                        wits_place place)
{
    return witsi_read_item_of(reader, witsi_types_find(&reader->base->types, WITS_SORT_TABLE, wits_name_of(table)),
                              element, place);
}

// The text of a scalar in the map, or null.
static const char* word_in(const wits_element* map, const char* key)
{
    const wits_element* found = map->kind == WITS_ELEMENT_MAP ? wits_element_find(map, key) : NULL;
    return found && found->kind == WITS_ELEMENT_SCALAR ? found->text : NULL;
}

// The first state of that name in the list, as it is written, or null.
static const wits_element* state_written_as(const wits_element* states, const char* name)
{
    const wits_element* state = name && states && states->kind == WITS_ELEMENT_LIST ? states->first : NULL;
    while (state && !(word_in(state, "name") && strcmp(word_in(state, "name"), name) == 0)) {
        state = state->next;
    }
    return state;
}

// A state that is itself a `states` has one `to`. A transition there is the inner composite's if it names one of its
// states and none of the outer one's.
static bool leads_inwards(const wits_element* transition, const wits_element* outer, const wits_element* inner)
{
    const char* name = word_in(transition, "state");
    return state_written_as(inner, name) && !state_written_as(outer, name);
}

static void report_unknown_state(wits_reader* reader, const wits_element* transition, const wits_element* states,
                                 const wits_element* inner)
{
    const wits_element* name = wits_element_find(transition, "state");
    witsi_suggestion suggestion = {.wrong = name->text};
    const wits_element* lists[] = {states, inner};
    for (uint32_t i = 0; i < WITS_COUNT(lists) && witsi_reader_suggests(reader); i++) {
        for (const wits_element* state = lists[i] ? lists[i]->first : NULL; state; state = state->next) {
            if (word_in(state, "name")) {
                witsi_suggestion_offer(&suggestion, word_in(state, "name"));
            }
        }
    }
    witsi_read_unknown(reader, name->place, "state", &suggestion);
}

// Reads those transitions of the map's `to` that lead among `states`. `outer` and `inner` are the lists that may claim
// the others.
static bool read_transitions(wits_reader* reader, witsi_source_node* node, const wits_element* map,
                             const wits_element* states, const wits_element* outer, const wits_element* inner)
{
    const wits_element* list = wits_element_find(map, "to");
    if (!list || list->kind == WITS_ELEMENT_NULL) {
        return true;
    }
    if (list->kind != WITS_ELEMENT_LIST) {
        return outer || witsi_read_kind(reader, list, WITS_ELEMENT_LIST, "to");
    }
    bool sound = true;
    const witsi_source_transition** link = &node->transitions;
    for (const wits_element* element = list->first; element; element = element->next) {
        if (outer ? !leads_inwards(element, outer, states) : leads_inwards(element, states, inner)) {
            continue;
        }
        const wits_item* item = witsi_read_kind(reader, element, WITS_ELEMENT_MAP, "a transition")
                                    ? read_table_item(reader, "transition", element, element->place)
                                    : NULL;
        const char* name = word_in(element, "state");
        if (name && !state_written_as(states, name)) {
            report_unknown_state(reader, element, states, inner);
            item = NULL;
        }
        witsi_source_transition* transition = item ? wits_reader_allocate(reader, sizeof *transition) : NULL;
        sound = sound && transition;
        if (transition) {
            transition->item = item;
            *link = transition;
            link = &transition->next;
            witsi_source_grow(node, 1, 0);
        }
    }
    return sound;
}

// Returns the last, or null. `sound` is cleared if any is faulty.
static witsi_source_node* read_enter_nodes(witsi_tree_reading* reading, witsi_source_node* state,
                                           const wits_element* list, bool* sound)
{
    witsi_source_node* last = NULL;
    if (!witsi_read_expect(reading->reader, list, WITS_ELEMENT_LIST, "enter")) {
        *sound = *sound && (!list || list->kind == WITS_ELEMENT_NULL);
        return NULL;
    }
    for (const wits_element* element = list->first; element; element = element->next) {
        witsi_source_node* child = witsi_read_tree_node(reading, element);
        *sound = *sound && child;
        if (child) {
            witsi_source_add_child(reading->reader, state, last, child);
            last = child;
        }
    }
    return last;
}

static witsi_source_node* read_state(witsi_tree_reading* reading, const wits_element* element,
                                     const wits_element* states)
{
    wits_reader* reader = reading->reader;
    const char* name = word_in(element, "name");
    if (!name || !name[0]) {
        witsi_read_error(reader, element->place, "a state needs a name, as in {name: calm, wait: 2}");
        return NULL;
    }
    bool sound = state_written_as(states, name) == element;
    if (!sound) {
        witsi_read_error(reader, wits_element_find(element, "name")->place, "there is already a state \"%s\" (line %u)",
                         name, state_written_as(states, name)->place.line);
    }
    witsi_source_node* state = wits_reader_allocate(reader, sizeof *state);
    const wits_item* item = read_table_item(reader, "state", NULL, element->place);
    if (!state || !item) {
        return NULL;
    }
    *state = (witsi_source_node){.kind = WITSI_STATE,
                                 .size = 1,
                                 .depth = 1,
                                 .weight = 1,
                                 .item = item,
                                 .written_in = reading->name,
                                 .place = element->place};
    reading->depth++;
    witsi_source_node* node = witsi_read_node_of_state(reading, element, states);
    // A game's task that is called `enter` may be the state's node.
    bool is_task = node && node->item->type->name == wits_name_of("enter");
    witsi_source_node* last =
        read_enter_nodes(reading, state, is_task ? NULL : wits_element_find(element, "enter"), &sound);
    reading->depth--;
    sound = read_transitions(reader, state, element, states, NULL, wits_element_find(element, "states")) && sound;
    if (!node || !sound) {
        return NULL;
    }
    witsi_source_add_child(reader, state, last, node);
    state->name = node->name;
    state->icon = node->icon;
    state->services = node->services;
    state->holds = node->holds;
    node->services = (wits_items){0};
    return state;
}

bool witsi_read_states(witsi_tree_reading* reading, witsi_source_node* node, const wits_element* element,
                       const wits_element* outer_states)
{
    wits_reader* reader = reading->reader;
    const wits_element* list = element->kind == WITS_ELEMENT_MAP ? wits_element_find(element, "states") : NULL;
    if (!list || list->kind != WITS_ELEMENT_LIST || list->count == 0) {
        witsi_read_error(reader, list ? list->key_place : element->place, "states needs a list of one or more states");
        return false;
    }
    if (list->count > WITS_MAX_TREE_ELEMENTS / 2) {
        witsi_read_error(reader, list->key_place, "states has more than %d states", WITS_MAX_TREE_ELEMENTS / 2);
        return false;
    }
    bool sound = read_transitions(reader, node, element, list, outer_states, NULL);
    witsi_source_node* last = NULL;
    for (const wits_element* written = list->first; written; written = written->next) {
        witsi_source_node* state = read_state(reading, written, list);
        sound = sound && state;
        if (state && node->item) {
            witsi_source_add_child(reader, node, last, state);
            last = state;
        }
    }
    return sound;
}
