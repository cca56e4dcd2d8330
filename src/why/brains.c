// The questions about a brain of any kind: finding what it is doing, and handing over to trees or behaviors.
#include "why/answer.h"

#include "wits/brain.h"

typedef struct work_search {
    witsi_running_work* work;
    // Tasks whose end was met and whose start is still to come.
    struct {
        wits_name definition;
        uint32_t index;
    } ended[32];
    uint32_t ended_count;
} work_search;

static bool take_ended_task(work_search* search, const wits_event* start)
{
    for (uint32_t i = search->ended_count; i-- > 0;) {
        if (search->ended[i].definition == start->definition && search->ended[i].index == start->index) {
            search->ended[i] = search->ended[--search->ended_count];
            return true;
        }
    }
    return false;
}

// Sees the agent's events newest first. A task whose start comes without an end is still running. The search stops
// where a brain or a behavior started or ended.
static bool collect_running_work(const witsi_timed_event* timed, void* context)
{
    work_search* search = context;
    witsi_running_work* work = search->work;
    const wits_event* event = &timed->event;
    if (event->kind == WITS_EVENT_TASK_FINISHED && search->ended_count < WITS_COUNT(search->ended)) {
        search->ended[search->ended_count].definition = event->definition;
        search->ended[search->ended_count++].index = event->index;
    } else if (event->kind == WITS_EVENT_TASK_STARTED && !take_ended_task(search, event) &&
               work->task_count < WITSI_MOST_RUNNING) {
        work->tasks[work->task_count++] = *timed;
    }
    return event->kind == WITS_EVENT_BRAIN_STARTED || event->kind == WITS_EVENT_BRAIN_STOPPED ||
           event->kind == WITS_EVENT_BEHAVIOR_STARTED || event->kind == WITS_EVENT_BEHAVIOR_ENDED;
}

// What began before the oldest frame shows only in a watched agent's mind.
static void add_unrecorded_starts(witsi_answer* answer, witsi_running_work* work)
{
    wits_recorded_mind mind;
    if (!witsi_answer_mind(answer, &mind)) {
        return;
    }
    if (mind.running) {
        work->has_behavior = true;
        work->behavior.event = (wits_event){.agent = answer->agent,
                                            .other = mind.running->target,
                                            .name = mind.running->behavior,
                                            .definition = mind.brain,
                                            .index = mind.running->index,
                                            .number = mind.running->score};
    }
    for (uint32_t i = mind.activity_count; i-- > 0 && work->task_count == 0;) {
        if (mind.activities[i].flags & WITS_ACTIVITY_RUNNING) {
            work->tasks[work->task_count++].event =
                (wits_event){.definition = mind.activities[i].tree, .index = mind.activities[i].index};
        }
    }
}

void witsi_find_running_work(witsi_answer* answer, witsi_running_work* work)
{
    *work = (witsi_running_work){0};
    work->has_boundary = witsi_search_back(answer, collect_running_work, &(work_search){.work = work}, &work->boundary);
    work->has_behavior = work->has_boundary && work->boundary.event.kind == WITS_EVENT_BEHAVIOR_STARTED;
    if (work->has_behavior) {
        work->behavior = work->boundary;
    } else if (!work->has_boundary) {
        add_unrecorded_starts(answer, work);
    }
}

bool witsi_tell_halted(witsi_answer* answer, const witsi_running_work* work)
{
    witsi_phrase who = witsi_entity_phrase(answer, answer->agent);
    wits_recorded_mind mind;
    uint32_t state = witsi_answer_mind(answer, &mind) ? mind.brain_state : WITS_BRAIN_RUNNING;
    const wits_event* boundary = &work->boundary.event;
    if (work->has_boundary && boundary->kind == WITS_EVENT_BRAIN_STOPPED) {
        witsi_say(answer, "%s is running nothing, because its brain stopped at %.2f s", who.text,
                  witsi_frame_time(answer, work->boundary.frame));
        witsi_say(answer, boundary->detail ? " (%s)" : "%s", witsi_answer_text(answer, boundary->detail));
        witsi_say_end(answer, work->boundary.frame);
        return true;
    }
    bool has_brain = wits_recording_body(answer->recording, answer->agent)->has_brain;
    if (!has_brain || state == WITS_BRAIN_STOPPED || state == WITS_BRAIN_PAUSED) {
        if (has_brain) {
            witsi_say(answer, "%s's brain %s", who.text,
                      state == WITS_BRAIN_PAUSED ? "is paused" : "has not been started");
        } else {
            witsi_say(answer, "%s has no brain", who.text);
        }
        witsi_say_end(answer, answer->frame);
    }
    return !has_brain || state == WITS_BRAIN_STOPPED;
}

static void tell_idle(witsi_answer* answer, const witsi_running_work* work)
{
    witsi_say(answer, "%s is running nothing at %.2f s", witsi_entity_phrase(answer, answer->agent).text,
              witsi_frame_time(answer, answer->frame));
    if (wits_recording_frame(answer->recording, answer->frame).step == 0) {
        witsi_say(answer, ", because the world has not taken a step yet");
    } else if (!work->has_boundary) {
        witsi_say(answer, ", or else something whose start was not recorded");
    } else if (work->boundary.event.kind == WITS_EVENT_BEHAVIOR_ENDED) {
        witsi_say(answer, ": no behavior has been chosen since %s ended at %.2f s",
                  witsi_answer_text(answer, work->boundary.event.name), witsi_frame_time(answer, work->boundary.frame));
    } else {
        witsi_say(answer, ": nothing is eligible, or all that it ran in this step ended at once");
    }
    witsi_say_end(answer, answer->frame);
}

void witsi_tell_running(witsi_answer* answer)
{
    witsi_running_work work;
    witsi_find_running_work(answer, &work);
    if (witsi_tell_halted(answer, &work)) {
        return;
    }
    if (work.has_behavior) {
        witsi_tell_behavior(answer, &work);
    } else if (work.task_count == 0) {
        tell_idle(answer, &work);
    }
    for (uint32_t i = work.task_count; i-- > 0;) {
        if (witsi_recorded_element(answer, work.tasks[i].event.definition, work.tasks[i].event.index)) {
            witsi_tell_task(answer, &work, &work.tasks[i]);
        }
    }
    witsi_tell_slot(answer);
}

static bool is_brain_start(const witsi_timed_event* timed, void* context)
{
    (void)context;
    return timed->event.kind == WITS_EVENT_BRAIN_STARTED;
}

// The name of the agent's tree or archetype, or zero if it was not recorded.
static wits_name brain_of_agent(witsi_answer* answer)
{
    wits_recorded_mind mind;
    witsi_timed_event start;
    if (witsi_answer_mind(answer, &mind)) {
        return mind.brain;
    }
    return witsi_search_back(answer, is_brain_start, NULL, &start) ? start.event.name : 0;
}

void witsi_tell_not_running(witsi_answer* answer, const char* name)
{
    witsi_running_work work;
    witsi_find_running_work(answer, &work);
    wits_name brain = brain_of_agent(answer);
    bool is_told = witsi_tell_halted(answer, &work) || witsi_tell_behavior_not_running(answer, &work, brain, name);
    // The node may be in the tree of any running task, or else in the brain's own.
    for (uint32_t i = 0; i <= work.task_count && !is_told; i++) {
        wits_name tree = i < work.task_count ? work.tasks[i].event.definition : brain;
        is_told = witsi_tell_node_not_running(answer, &work, tree, wits_name_of(name));
    }
    if (!is_told) {
        witsi_say(answer, "%s's brain, %s, has no node or behavior named \"%s\"",
                  witsi_entity_phrase(answer, answer->agent).text,
                  brain ? witsi_answer_text(answer, brain) : "whose start was not recorded", name);
        witsi_say_end(answer, answer->frame);
    }
}
