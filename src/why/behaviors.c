// Why a utility brain is running one behavior, and not another.
#include "why/answer.h"

#include <string.h>

// Where the archetype's behavior of that name is written, or null if it has none.
static const wits_element* behavior_element(const witsi_answer* answer, wits_name archetype, const char* name)
{
    const wits_element* sections = wits_recording_definitions(answer->recording);
    const wits_element* written =
        wits_element_find(wits_element_find(sections, "archetypes"), witsi_answer_text(answer, archetype));
    const wits_element* list = wits_element_find(written, "behaviors");
    for (const wits_element* behavior = list ? list->first : NULL; behavior; behavior = behavior->next) {
        const wits_element* own_name = wits_element_find(behavior, "name");
        if (strcmp(own_name ? own_name->text : behavior->text, name) == 0) {
            const wits_element* shared =
                own_name ? NULL : wits_element_find(wits_element_find(sections, "behaviors"), name);
            return shared ? shared : behavior;
        }
    }
    return NULL;
}

static void say_behavior(witsi_answer* answer, wits_name archetype, const char* name, wits_entity target)
{
    const wits_element* element = behavior_element(answer, archetype, name);
    witsi_say(answer, "%s", name);
    if (target.id) {
        witsi_say(answer, " on %s", witsi_entity_phrase(answer, target).text);
    }
    witsi_say_place(answer, element ? element->key_place : (wits_place){0});
}

// Adds each consideration's input and the value that its curve gave, then any weight and cap that counted.
static void say_readings(witsi_answer* answer, const wits_candidate* candidate)
{
    for (uint32_t i = 0; i < candidate->reading_count; i++) {
        const wits_reading* reading = &candidate->readings[i];
        witsi_say(answer, "%s %s ", i == 0 ? ":" : ",", witsi_answer_text(answer, reading->name));
        if (reading->missing) {
            witsi_say(answer, "had nothing to read");
        } else {
            witsi_say(answer, "was %.3g, which gave %.2f", reading->raw, reading->value);
        }
    }
    if (candidate->combined > 0 && candidate->score != candidate->combined) {
        witsi_say(answer, "; that made %.2f, times its weight of %.3g", candidate->combined,
                  (double)candidate->score / candidate->combined);
    }
    if (candidate->unscored_targets > 0) {
        witsi_say(answer, "; max_targets left %u further target%s unscored", candidate->unscored_targets,
                  candidate->unscored_targets == 1 ? "" : "s");
    }
}

// The best candidate of that behavior, or with `of_others` of all the other behaviors. May be null.
static const wits_candidate* best_candidate(const wits_evaluation* evaluation, wits_name behavior, bool of_others)
{
    const wits_candidate* best = NULL;
    for (uint32_t i = 0; i < evaluation->candidate_count; i++) {
        const wits_candidate* candidate = &evaluation->candidates[i];
        bool is_better = !best || candidate->verdict == WITS_VERDICT_CHOSEN ||
                         (best->verdict != WITS_VERDICT_CHOSEN && candidate->score > best->score);
        if ((candidate->behavior != behavior) == of_others && is_better) {
            best = candidate;
        }
    }
    return best;
}

// Adds why a candidate is not running, and then its readings.
static void say_verdict(witsi_answer* answer, const wits_evaluation* evaluation, const wits_candidate* candidate)
{
    const wits_candidate* rival = best_candidate(evaluation, candidate->behavior, true);
    const char* winner = rival ? witsi_answer_text(answer, rival->behavior) : "another";
    switch (candidate->verdict) {
    case WITS_VERDICT_CHOSEN:
        witsi_say(answer, "it was chosen, with %.2f, and it has ended since", candidate->score);
        break;
    case WITS_VERDICT_IN_BAND:
        witsi_say(answer,
                  rival && rival->score == candidate->score
                      ? "it scored %.2f, and lost a tie to %s"
                      : "it scored %.2f and could have been picked, but the pick fell on %s",
                  candidate->score, winner);
        break;
    case WITS_VERDICT_LOWER_PRIORITY:
        witsi_say(answer, "it scored %.2f, but %s has a higher priority", candidate->score, winner);
        break;
    case WITS_VERDICT_BELOW_COMMITMENT:
        witsi_say(answer,
                  "it scored %.2f, but the brain was committed to %s (a challenger had to exceed %.2f, after any "
                  "min_run_time)",
                  candidate->score, winner, evaluation->score_to_beat);
        break;
    case WITS_VERDICT_TOO_LOW:
        witsi_say(answer, "it scored %.2f, too low to be eligible", candidate->score);
        break;
    case WITS_VERDICT_COOLDOWN:
        witsi_say(answer, "it was on cooldown");
        break;
    case WITS_VERDICT_VETOED:
        witsi_say(answer, "its filter %s vetoed it", witsi_answer_text(answer, candidate->veto));
        break;
    case WITS_VERDICT_CLAIMED:
        witsi_say(answer, "another agent had claimed its target");
        break;
    case WITS_VERDICT_NO_TARGET:
        witsi_say(answer, "it had no target");
        break;
    default:
        witsi_say(answer, "it scored %.2f, against %.2f for %s", candidate->score, rival ? rival->score : 0, winner);
    }
    say_readings(answer, candidate);
}

// Tells the scores as they were when the behavior was chosen. It leaves the recording at that frame.
static void tell_scores(witsi_answer* answer, const witsi_timed_event* start)
{
    wits_recorded_mind mind;
    if (!witsi_answer_seek(answer, start->frame) || !witsi_answer_mind(answer, &mind) || !mind.evaluation) {
        witsi_say_unwatched(answer, "The scores were");
        return;
    }
    const wits_candidate* chosen = best_candidate(mind.evaluation, start->event.name, false);
    const wits_candidate* rival = best_candidate(mind.evaluation, start->event.name, true);
    if (!chosen) {
        witsi_say(answer, "It is the fallback, and nothing else was eligible");
        witsi_say_end(answer, start->frame);
    } else if (chosen->reading_count > 0) {
        witsi_say(answer, "Its score came from");
        say_readings(answer, chosen);
        witsi_say_end(answer, start->frame);
    }
    if (rival) {
        witsi_say(answer, "The nearest rival was ");
        say_behavior(answer, start->event.definition, witsi_answer_text(answer, rival->behavior), rival->target);
        witsi_say(answer, ", and ");
        say_verdict(answer, mind.evaluation, rival);
        witsi_say_end(answer, start->frame);
    }
}

void witsi_tell_behavior(witsi_answer* answer, const witsi_running_work* work)
{
    const witsi_timed_event* start = &work->behavior;
    const wits_event* event = &start->event;
    witsi_say(answer, "%s is running ", witsi_entity_phrase(answer, answer->agent).text);
    say_behavior(answer, event->definition, witsi_answer_text(answer, event->name), event->other);
    if (event->id == 0) {
        witsi_say(answer, ", which scored %.2f, but how it was chosen was not recorded", event->number);
        witsi_say_end(answer, answer->frame);
        return;
    }
    witsi_say(answer, " because it was chosen at %.2f s, with a score of %.2f", witsi_frame_time(answer, start->frame),
              event->number);
    witsi_say_end(answer, start->frame);
    if (event->cause != 0) {
        witsi_say(answer, "It chose then because ");
        witsi_say_chain(answer, event->cause);
        witsi_say_end(answer, start->frame);
    }
    tell_scores(answer, start);
    if (!witsi_answer_seek(answer, answer->frame)) {
        return;
    }
    if (work->task_count > 0) {
        const witsi_timed_event* action = &work->tasks[work->task_count - 1];
        witsi_say(answer, "Its action %s started at %.2f s", witsi_answer_text(answer, action->event.name),
                  witsi_frame_time(answer, action->frame));
        witsi_say_end(answer, action->frame);
    }
    if (work->task_count <= 1) {
        witsi_tell_query(answer, start->frame);
    }
}

bool witsi_tell_behavior_not_running(witsi_answer* answer, const witsi_running_work* work, wits_name archetype,
                                     const char* name)
{
    if (!behavior_element(answer, archetype, name)) {
        return false;
    }
    if (work->has_behavior && work->behavior.event.name == wits_name_of(name)) {
        witsi_tell_behavior(answer, work);
        return true;
    }
    wits_recorded_mind mind;
    const wits_evaluation* evaluation = witsi_answer_mind(answer, &mind) ? mind.evaluation : NULL;
    const wits_candidate* candidate = evaluation ? best_candidate(evaluation, wits_name_of(name), false) : NULL;
    witsi_say(answer, "%s is not running ", witsi_entity_phrase(answer, answer->agent).text);
    say_behavior(answer, archetype, name, candidate ? candidate->target : (wits_entity){0});
    if (!evaluation) {
        witsi_say_unwatched(answer, ", but its scores were");
        return true;
    }
    witsi_say(answer, " because at the latest scoring, at %.2f s, ", evaluation->time);
    if (candidate) {
        say_verdict(answer, evaluation, candidate);
    } else {
        witsi_say(answer, "another behavior was eligible, and this one is the fallback");
    }
    witsi_say_end(answer, wits_recording_find_step(answer->recording, evaluation->step));
    return true;
}
