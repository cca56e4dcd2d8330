// What every answer needs: building sentences, finding events, and following their causes. A function named `say` adds
// words to the current sentence, and one named `tell` gives whole sentences to the caller.
#pragma once
#include "base/text.h"
#include "wits/why.h"

typedef struct witsi_answer {
    wits_recording* recording;
    uint32_t frame;
    wits_entity agent;
    wits_reason_fn* tell;
    void* user;
    wits_result result; // The recording's first failure.
    char sentence[900];
    wits_place place;   // The first place in a file that the sentence mentions.
    uint64_t told[128]; // The hashes of the first sentences.
    uint32_t told_count;
} witsi_answer;

// A few words, returned by value so that several can be arguments of one witsi_say.
typedef struct witsi_phrase {
    char text[200];
} witsi_phrase;

// An event and its frame. Only witsi_search_back gives one whose text lasts.
typedef struct witsi_timed_event {
    wits_event event;
    uint32_t frame;
} witsi_timed_event;

// Seeks to the frame. False if that fails, or if the agent is not in the world then, which it tells the caller.
bool witsi_answer_open(witsi_answer* answer);
bool witsi_answer_seek(witsi_answer* answer, uint32_t frame);
// False if the agent was not watched in the frame that was sought last.
bool witsi_answer_mind(witsi_answer* answer, wits_recorded_mind* mind);

void witsi_say(witsi_answer* answer, const char* format, ...) WITSI_PRINTF(2);
// Adds " (file:line)", if the place is known.
void witsi_say_place(witsi_answer* answer, wits_place place);
// Ends the sentence, which is about that frame, and tells it.
void witsi_say_end(witsi_answer* answer, uint32_t frame);
// Ends a sentence about something that only watching would have recorded.
void witsi_say_unwatched(witsi_answer* answer, const char* what);

static inline const char* witsi_answer_text(const witsi_answer* answer, wits_name name)
{
    return wits_recording_text(answer->recording, name);
}

static inline double witsi_frame_time(const witsi_answer* answer, uint32_t frame)
{
    return wits_recording_frame(answer->recording, frame).time;
}

// The name of the entity, or its serial number such as "#12".
witsi_phrase witsi_entity_phrase(const witsi_answer* answer, wits_entity entity);
witsi_phrase witsi_point_phrase(wits_vec3 point);
witsi_phrase witsi_value_phrase(const witsi_answer* answer, const wits_value* value);
// A node under its named ancestors, such as "engage > wait". `label` serves if the tree was not recorded.
witsi_phrase witsi_node_path(const witsi_answer* answer, wits_name tree, uint32_t index, wits_name label);
// Null if there is none.
const wits_recorded_element* witsi_recorded_element(const witsi_answer* answer, wits_name tree, uint32_t index);

// Whether the element is a state's own node, which bears the state's name. The tree has it.
static inline bool witsi_is_node_of_state(const wits_recorded_element* elements, uint32_t index)
{
    const wits_tree_element* node = &elements[index].element;
    return node->parent < index && elements[node->parent].element.type == wits_name_of("state") &&
           elements[node->parent].element.end == node->end;
}
// The text of one of the agent's events, or nothing.
witsi_phrase witsi_event_words(witsi_answer* answer, const witsi_timed_event* timed);

// Offers the agent's events from the answer's frame backwards, until `matches` returns true for one.
typedef bool witsi_event_match_fn(const witsi_timed_event* timed, void* context);
bool witsi_search_back(witsi_answer* answer, witsi_event_match_fn* matches, void* context, witsi_timed_event* found);

// Adds what led to the event with that id, and the event itself: "at 3.00 s sight found p, which set target".
void witsi_say_chain(witsi_answer* answer, uint64_t event);

#define WITSI_MOST_RUNNING 8u

// What the agent is in the middle of.
typedef struct witsi_running_work {
    witsi_timed_event
        tasks[WITSI_MOST_RUNNING]; // Their task_started events, newest first. An id of zero was not recorded.
    uint32_t task_count;
    witsi_timed_event behavior; // Its behavior_started event, if `has_behavior`.
    bool has_behavior;
    witsi_timed_event boundary; // The start or end of a brain, pass or behavior that the search stopped at, if any.
    bool has_boundary;
} witsi_running_work;

void witsi_find_running_work(witsi_answer* answer, witsi_running_work* work);
// Tells that the agent's brain is absent, stopped or paused, and returns whether it was one of the first two.
bool witsi_tell_halted(witsi_answer* answer, const witsi_running_work* work);

void witsi_tell_task(witsi_answer* answer, const witsi_running_work* work, const witsi_timed_event* task);
// False if the tree has no node of that name.
bool witsi_tell_node_not_running(witsi_answer* answer, const witsi_running_work* work, wits_name tree, wits_name name);

void witsi_tell_behavior(witsi_answer* answer, const witsi_running_work* work);
// False if the archetype has no behavior of that name.
bool witsi_tell_behavior_not_running(witsi_answer* answer, const witsi_running_work* work, wits_name archetype,
                                     const char* name);

// Tells of the slot that the agent holds, queues for, lost or was refused, if that was the last that it had to do with
// one.
void witsi_tell_slot(witsi_answer* answer);

// Tells of the agent's latest query, if it ended in `since_frame` or later, and returns whether it did.
bool witsi_tell_query(witsi_answer* answer, uint32_t since_frame);

// The answer to each public question, once witsi_answer_open has succeeded.
void witsi_tell_running(witsi_answer* answer);
void witsi_tell_not_running(witsi_answer* answer, const char* name);
void witsi_tell_sight(witsi_answer* answer, wits_entity entity);
void witsi_tell_latest_query(witsi_answer* answer);
