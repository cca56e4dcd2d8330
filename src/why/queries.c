// Why a query chose its point, or found none.
#include "base/maths.h"
#include "why/answer.h"

static uint32_t count_items_with_fate(const wits_captured_option* option, uint32_t fate, uint32_t test)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < option->item_count; i++) {
        count += option->items[i].fate == fate && (fate != WITS_FATE_FILTERED || option->items[i].removed_by == test);
    }
    return count;
}

// Tells how many items an option's generator gave, and what removed how many of them.
static void tell_removals(witsi_answer* answer, const wits_captured_option* option, uint32_t frame)
{
    static const char* const fates[] = {[WITS_FATE_NOT_PROJECTED] = "had no ground",
                                        [WITS_FATE_DUPLICATE] = "fell on another",
                                        [WITS_FATE_NO_PATH] = "had no path",
                                        [WITS_FATE_DEAD] = "died",
                                        [WITS_FATE_CLAIMED] = "lay in another agent's claim"};
    witsi_say(answer, "The generator %s", witsi_answer_text(answer, option->generator));
    witsi_say_place(answer, option->place);
    witsi_say(answer, " gave %u item%s", option->item_count, option->item_count == 1 ? "" : "s");
    if (option->max_items > 0) {
        witsi_say(answer, ", and would have given more but for max_items (%u)", option->max_items);
    }
    if (option->empty_context) {
        witsi_say(answer, ", because the context %s was empty", option->empty_context);
    }
    for (uint32_t fate = WITS_FATE_NOT_PROJECTED; fate <= WITS_FATE_CLAIMED; fate++) {
        uint32_t count = count_items_with_fate(option, fate, 0);
        if (count > 0) {
            witsi_say(answer, "; %u %s", count, fates[fate]);
        }
    }
    for (uint32_t test = 0; test < option->test_count; test++) {
        uint32_t count = count_items_with_fate(option, WITS_FATE_FILTERED, test);
        if (count > 0) {
            witsi_say(answer, "; the filter %s", witsi_answer_text(answer, option->tests[test].name));
            witsi_say_place(answer, option->tests[test].place);
            witsi_say(answer, " removed %u", count);
        }
    }
    witsi_say_end(answer, frame);
}

static witsi_phrase item_phrase(const witsi_answer* answer, const wits_captured_item* item)
{
    return item->entity.id ? witsi_entity_phrase(answer, item->entity) : witsi_point_phrase(item->position);
}

static void tell_item_score(witsi_answer* answer, const wits_captured_option* option, uint32_t item,
                            const char* opening, uint32_t frame)
{
    witsi_say(answer, "%s, %s, scored %.2f", opening, item_phrase(answer, &option->items[item]).text,
              option->items[item].score);
    for (uint32_t test = 0, said = 0; test < option->test_count; test++) {
        const wits_captured_value* value = &option->values[item * option->test_count + test];
        if (option->tests[test].scores) {
            witsi_say(answer, "%s %.2f from %s", said++ ? "," : ":", value->contribution,
                      witsi_answer_text(answer, option->tests[test].name));
            witsi_say_place(answer, option->tests[test].place);
            witsi_say(answer, value->has_value ? " at %.3g" : ", which had no value", value->raw);
        }
    }
    witsi_say_end(answer, frame);
}

// Tells why the winner won, and compares its score with that of the best other item.
static void tell_winner(witsi_answer* answer, const wits_captured_run* run, const wits_captured_option* option,
                        uint32_t frame)
{
    const wits_captured_item* winner = &option->items[option->winner];
    uint32_t rival = WITS_QUERY_NONE;
    for (uint32_t i = 0; i < option->item_count; i++) {
        bool is_better = rival == WITS_QUERY_NONE || option->items[i].score > option->items[rival].score;
        // A point that keep_margin holds is an item of its own, beside the generator's at the same place.
        bool is_winner = option->items[i].entity.id == winner->entity.id &&
                         witsi_distance(option->items[i].position, winner->position) < 0.001f;
        if (!is_winner && option->items[i].fate == WITS_FATE_SURVIVED && is_better) {
            rival = i;
        }
    }
    witsi_say(answer, "At %.2f s the query %s chose %s because ", run->time, witsi_answer_text(answer, run->query),
              item_phrase(answer, winner).text);
    if (rival == WITS_QUERY_NONE) {
        witsi_say(answer, "it was the only item left");
    } else if (option->winner == option->held && winner->score < option->items[rival].score) {
        witsi_say(answer, "the key held it already, and it scored within keep_margin of the best");
    } else if (run->run_mode == WITS_QUERY_RANDOM_BEST_5 || run->run_mode == WITS_QUERY_RANDOM_BEST_25) {
        witsi_say(answer, "it was drawn at random from the best of the %u items left", option->survivor_count);
    } else {
        witsi_say(answer,
                  winner->score > option->items[rival].score ? "it scored highest of the %u items left"
                                                             : "it came first among the best of the %u items left",
                  option->survivor_count);
    }
    witsi_say_end(answer, frame);
    if (rival != WITS_QUERY_NONE) {
        tell_item_score(answer, option, option->winner, "The winner", frame);
        tell_item_score(answer, option, rival, "The best of the rest", frame);
    }
}

bool witsi_tell_query(witsi_answer* answer, uint32_t since_frame)
{
    wits_recorded_mind mind;
    const wits_captured_run* run = witsi_answer_mind(answer, &mind) ? mind.query : NULL;
    uint32_t frame = run ? wits_recording_find_step(answer->recording, run->step) : 0;
    if (!run || (since_frame > 0 && frame <= since_frame)) {
        return false;
    }
    const wits_captured_option* last = run->option_count > 0 ? &run->options[run->option_count - 1] : NULL;
    if (last && run->status == WITS_QUERY_SUCCESS && last->winner < last->item_count) {
        tell_winner(answer, run, last, frame);
        if (run->run_mode == WITS_QUERY_ALL_MATCHING && run->result_count < last->survivor_count) {
            witsi_say(answer, "Of those %u, max_results kept %u", last->survivor_count, run->result_count);
            witsi_say_end(answer, frame);
        }
    } else {
        witsi_say(answer, "At %.2f s the query %s chose nothing (%s)", run->time, witsi_answer_text(answer, run->query),
                  wits_query_status_name(run->status));
        witsi_say_end(answer, frame);
    }
    for (uint32_t i = 0; last && i < run->option_count; i++) {
        tell_removals(answer, &run->options[i], frame);
    }
    return true;
}

void witsi_tell_latest_query(witsi_answer* answer)
{
    if (witsi_tell_query(answer, 0)) {
        return;
    }
    if (wits_recording_body(answer->recording, answer->agent)->watched) {
        witsi_say(answer, "No query of %s's was recorded by then", witsi_entity_phrase(answer, answer->agent).text);
        witsi_say_end(answer, answer->frame);
    } else {
        witsi_say_unwatched(answer, "Its queries' items were");
    }
}
