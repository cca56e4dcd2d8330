// The questions about a brain of any kind: finding what it is doing, and handing over to trees or behaviors.
#include "why/answer.h"

#include "wits/brain.h"

typedef struct doing_search {
    witsi_doing* doing;
    // Tasks whose end was met and whose start is still to come.
    struct {
        wits_name definition;
        uint32_t index;
    } ended[32];
    uint32_t ended_count;
} doing_search;

static bool take_ended_task(doing_search* search, const wits_event* start)
{
    for (uint32_t i = search->ended_count; i-- > 0;) {
        if (search->ended[i].definition == start->definition && search->ended[i].index == start->index) {
            search->ended[i] = search->ended[--search->ended_count];
            return true;
        }
    }
    return false;
}

static bool note_doing(const witsi_moment* moment, void* context)
{
    doing_search* search = context;
    witsi_doing* doing = search->doing;
    const wits_event* event = &moment->event;
    if (event->kind == WITS_EVENT_TASK_FINISHED && search->ended_count < WITS_COUNT(search->ended)) {
        search->ended[search->ended_count].definition = event->definition;
        search->ended[search->ended_count++].index = event->index;
    } else if (event->kind == WITS_EVENT_TASK_STARTED && !take_ended_task(search, event) &&
               doing->task_count < WITSI_MOST_RUNNING) {
        doing->tasks[doing->task_count++] = *moment;
    }
    return event->kind == WITS_EVENT_BRAIN_STARTED || event->kind == WITS_EVENT_BRAIN_STOPPED ||
           event->kind == WITS_EVENT_BEHAVIOR_STARTED || event->kind == WITS_EVENT_BEHAVIOR_ENDED;
}

// What began before the oldest frame shows only in a watched agent's mind.
static void add_unrecorded_starts(witsi_answer* answer, witsi_doing* doing)
{
    wits_recorded_mind mind;
    if (!witsi_answer_mind(answer, &mind)) {
        return;
    }
    if (mind.running) {
        doing->has_behavior = true;
        doing->behavior.event = (wits_event){.agent = answer->agent,
                                             .other = mind.running->target,
                                             .name = mind.running->behavior,
                                             .definition = mind.brain,
                                             .index = mind.running->index,
                                             .number = mind.running->score};
    }
    for (uint32_t i = mind.activity_count; i-- > 0 && doing->task_count == 0;) {
        if (mind.activities[i].flags & WITS_ACTIVITY_RUNNING) {
            doing->tasks[doing->task_count++].event =
                (wits_event){.definition = mind.activities[i].tree, .index = mind.activities[i].index};
        }
    }
}

void witsi_find_doing(witsi_answer* answer, witsi_doing* doing)
{
    *doing = (witsi_doing){0};
    doing->has_boundary = witsi_search_back(answer, note_doing, &(doing_search){.doing = doing}, &doing->boundary);
    doing->has_behavior = doing->has_boundary && doing->boundary.event.kind == WITS_EVENT_BEHAVIOR_STARTED;
    if (doing->has_behavior) {
        doing->behavior = doing->boundary;
    } else if (!doing->has_boundary) {
        add_unrecorded_starts(answer, doing);
    }
}

bool witsi_tell_halted(witsi_answer* answer, const witsi_doing* doing)
{
    witsi_phrase who = witsi_who(answer, answer->agent);
    wits_recorded_mind mind;
    uint32_t state = witsi_answer_mind(answer, &mind) ? mind.brain_state : WITS_BRAIN_RUNNING;
    const wits_event* boundary = &doing->boundary.event;
    if (doing->has_boundary && boundary->kind == WITS_EVENT_BRAIN_STOPPED) {
        witsi_say(answer, "%s is running nothing, because its brain stopped at %.2f s", who.text,
                  witsi_time_of(answer, doing->boundary.frame));
        witsi_say(answer, boundary->detail ? " (%s)" : "%s", witsi_word(answer, boundary->detail));
        witsi_say_end(answer, doing->boundary.frame);
        return true;
    }
    bool has_brain = wits_recording_body(answer->recording, answer->agent)->has_brain;
    if (!has_brain || state == WITS_BRAIN_STOPPED || state == WITS_BRAIN_PAUSED) {
        witsi_say(answer,
                  !has_brain                   ? "%s has no brain"
                  : state == WITS_BRAIN_PAUSED ? "%s's brain is paused"
                                               : "%s's brain has not been started",
                  who.text);
        witsi_say_end(answer, answer->frame);
    }
    return !has_brain || state == WITS_BRAIN_STOPPED;
}

static void tell_idle(witsi_answer* answer, const witsi_doing* doing)
{
    witsi_say(answer, "%s is running nothing at %.2f s", witsi_who(answer, answer->agent).text,
              witsi_time_of(answer, answer->frame));
    if (wits_recording_frame(answer->recording, answer->frame).step == 0) {
        witsi_say(answer, ", because the world has not taken a step yet");
    } else if (!doing->has_boundary) {
        witsi_say(answer, ", or else something whose start was not recorded");
    } else if (doing->boundary.event.kind == WITS_EVENT_BEHAVIOR_ENDED) {
        witsi_say(answer, ": no behavior has been chosen since %s ended at %.2f s",
                  witsi_word(answer, doing->boundary.event.name), witsi_time_of(answer, doing->boundary.frame));
    } else {
        witsi_say(answer, ": nothing is eligible, or all that it ran in this step ended at once");
    }
    witsi_say_end(answer, answer->frame);
}

wits_result wits_why_running(wits_recording* recording, uint32_t frame, wits_entity agent, wits_reason_fn* tell,
                             void* user)
{
    witsi_answer answer = {recording, frame, agent, tell, user, .result = WITS_OK};
    witsi_doing doing;
    if (!witsi_answer_open(&answer)) {
        return answer.result;
    }
    witsi_find_doing(&answer, &doing);
    if (witsi_tell_halted(&answer, &doing)) {
        return answer.result;
    }
    if (doing.has_behavior) {
        witsi_tell_behavior(&answer, &doing);
    } else if (doing.task_count == 0) {
        tell_idle(&answer, &doing);
    }
    for (uint32_t i = doing.task_count; i-- > 0;) {
        if (witsi_recorded_element(&answer, doing.tasks[i].event.definition, doing.tasks[i].event.index)) {
            witsi_tell_task(&answer, &doing, &doing.tasks[i]);
        }
    }
    return answer.result;
}

static bool is_brain_start(const witsi_moment* moment, void* context)
{
    (void)context;
    return moment->event.kind == WITS_EVENT_BRAIN_STARTED;
}

static wits_name brain_of_agent(witsi_answer* answer)
{
    wits_recorded_mind mind;
    witsi_moment start;
    return witsi_answer_mind(answer, &mind)                          ? mind.brain
           : witsi_search_back(answer, is_brain_start, NULL, &start) ? start.event.name
                                                                     : 0;
}

wits_result wits_why_not(wits_recording* recording, uint32_t frame, wits_entity agent, const char* name,
                         wits_reason_fn* tell, void* user)
{
    witsi_answer answer = {recording, frame, agent, name ? tell : NULL, user, .result = WITS_OK};
    witsi_doing doing;
    if (!witsi_answer_open(&answer)) {
        return answer.result;
    }
    witsi_find_doing(&answer, &doing);
    wits_name brain = brain_of_agent(&answer);
    bool is_told = witsi_tell_halted(&answer, &doing) || witsi_tell_behavior_not_running(&answer, &doing, brain, name);
    for (uint32_t i = 0; i <= doing.task_count && !is_told; i++) {
        wits_name tree = i < doing.task_count ? doing.tasks[i].event.definition : brain;
        is_told = witsi_tell_node_not_running(&answer, &doing, tree, wits_name_of(name));
    }
    if (!is_told) {
        witsi_say(&answer, "%s's brain, %s, has no node or behavior named \"%s\"", witsi_who(&answer, agent).text,
                  brain ? witsi_word(&answer, brain) : "whose start was not recorded", name);
        witsi_say_end(&answer, frame);
    }
    return answer.result;
}
