// Scoring one behavior. Each consideration's input is normalised and put through its curve; a filter may veto; the
// values are combined and weighted. A behavior with targets is scored once for each, and its best is kept.
#include "utility/scoring.h"

void witsi_scoring_frame_open(witsi_scoring_frame* asked, const witsi_scoring* scoring, const witsi_behavior* behavior,
                              const wits_item* item)
{
    witsi_item_bind(scoring->brain, item, asked->bound);
    witsi_frame_open(&asked->frame, scoring->brain, item, asked->bound, 0);
    asked->frame.call.now = scoring->now;
    asked->frame.call.behavior = behavior->options.name;
}

static inline witsi_sample sample_of(const witsi_consideration* consideration,
                                     const witsi_consideration_options* options, float raw)
{
    float x = witsi_normalize_input(options, raw);
    float y = witsi_curve_at(&consideration->curve, x);
    return (witsi_sample){raw, x, options->invert ? 1 - y : y, false};
}

// The input of a consideration that has no callback: its first option, which is a number or a key.
static float first_option_input(const witsi_scoring* scoring, const witsi_consideration* consideration,
                                const void* options)
{
    const wits_type_desc* type = &consideration->item->type->desc;
    if (consideration->key != WITSI_NO_KEY) {
        const witsi_cell* cell = &scoring->brain->board->cells[consideration->key];
        bool is_float = scoring->archetype->schema->keys.symbols[consideration->key].type == WITS_TYPE_FLOAT;
        return is_float ? cell->number : (float)cell->integer;
    }
    bool has_number = type->option_count > 0 && type->options->type != WITS_OPTION_KEY;
    return has_number ? (float)witsi_option_load(type->options, options) : WITS_NO_INPUT;
}

// `options` gets the shared options as they are bound.
static witsi_sample call_consideration(const witsi_scoring* scoring, const witsi_behavior* behavior,
                                       const witsi_consideration* consideration, wits_entity target,
                                       witsi_consideration_options* options)
{
    const wits_item* item = consideration->item;
    const wits_consideration_callbacks* callbacks = item->type->callbacks;
    witsi_scoring_frame asked;
    witsi_scoring_frame_open(&asked, scoring, behavior, item);
    wits_call* call = &asked.frame.call;
    call->target = target;
    float raw = callbacks->input ? callbacks->input(call) : first_option_input(scoring, consideration, call->options);
    witsi_frame_close(&asked.frame);

    witsi_consideration_options copy;
    *options = *(const witsi_consideration_options*)witsi_item_bound(item, asked.bound, true, &copy);
    if (!isfinite(raw) && !scoring->quiet && !*consideration->warned) {
        *consideration->warned = true;
        witsi_base* base = scoring->brain->base;
        witsi_warn(base, call->agent, "the consideration \"%s\" of the behavior \"%s\" is not finite, and counts as 0",
                   witsi_text(base, consideration->name), witsi_text(base, behavior->options.name));
    }
    if (!isfinite(raw) || raw == WITS_NO_INPUT) {
        return (witsi_sample){.missing = true};
    }
    return sample_of(consideration, options, raw == WITS_FULL_INPUT ? options->input_max : raw);
}

static void note_reading(const witsi_scoring* scoring, const witsi_consideration* consideration, witsi_sample sample,
                         bool kept)
{
    wits_reading* reading = WITSI_PUSH(&scoring->brain->base->memory, scoring->sheet->readings);
    if (reading) {
        *reading = (wits_reading){consideration->name,
                                  consideration->options.role,
                                  sample.missing,
                                  sample.raw,
                                  sample.normalized,
                                  sample.value,
                                  kept};
    }
}

typedef struct candidate_score {
    uint32_t verdict;
    float combined, score;
    wits_name veto;
} candidate_score;

// The `entry_only` samples are read from `kept` for the incumbent, and written there for any other.
static candidate_score read_candidate(const witsi_scoring* scoring, const witsi_behavior* behavior, wits_entity target,
                                      bool is_incumbent, witsi_sample* kept)
{
    const witsi_cell* cells = scoring->brain->board->cells;
    double total = witsi_total_of_none(behavior);
    for (uint32_t i = 0; i < behavior->consideration_count; i++) {
        const witsi_consideration* consideration = &behavior->considerations[i];
        const witsi_consideration_options* options = &consideration->options;
        witsi_consideration_options bound;
        witsi_sample sample;
        bool is_kept = options->entry_only && is_incumbent;
        if (is_kept) {
            sample = *kept++;
        } else if (consideration->input == WITSI_INPUT_CALL) {
            sample = call_consideration(scoring, behavior, consideration, target, &bound);
            options = &bound;
        } else {
            sample = sample_of(consideration, options, witsi_direct_input(consideration, cells));
        }
        if (options->entry_only && !is_incumbent) {
            *kept++ = sample;
        }
        if (scoring->sheet) {
            note_reading(scoring, consideration, sample, is_kept);
        }
        if (options->role != WITS_ROLE_SCORE && !is_kept && sample.value <= options->filter_threshold) {
            return (candidate_score){.verdict = WITS_VERDICT_VETOED, .veto = consideration->name};
        }
        if (options->role != WITS_ROLE_FILTER) {
            total = witsi_total_with(behavior, total, sample.value);
        }
    }
    float combined = witsi_total_combined(behavior, total);
    float score = combined * behavior->options.weight;
    bool is_eligible = score > 0 && score > scoring->archetype->options.min_score;
    return (candidate_score){is_eligible ? WITS_VERDICT_IN_BAND : WITS_VERDICT_TOO_LOW, combined, score, 0};
}

// Until the sheet is finished, `reading_count` is the number of readings so far.
static void note_candidate(const witsi_scoring* scoring, uint32_t index, wits_entity target, candidate_score result,
                           bool is_incumbent)
{
    const witsi_behavior_options* options = &scoring->archetype->behaviors[index].options;
    wits_candidate* candidate =
        scoring->sheet ? WITSI_PUSH(&scoring->brain->base->memory, scoring->sheet->candidates) : NULL;
    if (candidate) {
        *candidate = (wits_candidate){
            .behavior = options->name,
            .target = target,
            .veto = result.veto,
            .reading_count = scoring->sheet->readings.count,
            .index = index,
            .priority = options->priority,
            .verdict = result.verdict,
            .combined = result.combined,
            .score = result.score,
            .incumbent = is_incumbent,
        };
    }
}

static void score_incumbent(witsi_scoring* scoring)
{
    const witsi_utility_state* state = scoring->state;
    candidate_score result = read_candidate(scoring, &scoring->archetype->behaviors[state->behavior], state->target,
                                            true, witsi_kept_samples(state, scoring->archetype));
    scoring->incumbent_score = result.verdict == WITS_VERDICT_IN_BAND ? result.score : 0;
    scoring->incumbent_veto = result.veto;
    note_candidate(scoring, state->behavior, state->target, result, true);
}

// Keeps the better of this candidate and `best`. The lower entity id wins a tie. Returns its verdict.
static uint32_t score_rival(const witsi_scoring* scoring, wits_entity target, witsi_choice* best)
{
    const witsi_behavior* behavior = &scoring->archetype->behaviors[best->behavior];
    witsi_sample* samples = scoring->utility->samples.items;
    witsi_sample* trial = samples + scoring->archetype->kept_total;
    candidate_score result = read_candidate(scoring, behavior, target, false, trial);
    note_candidate(scoring, best->behavior, target, result, false);
    if (result.verdict == WITS_VERDICT_IN_BAND &&
        (result.score > best->score || (result.score == best->score && target.id < best->target.id))) {
        best->score = result.score;
        best->target = target;
        for (uint32_t i = 0; i < behavior->kept_count; i++) {
            samples[behavior->first_kept + i] = trial[i];
        }
    }
    return result.verdict;
}

// With no target, whether the whole behavior is barred.
static bool is_on_cooldown(const witsi_scoring* scoring, uint32_t index, wits_entity target)
{
    const witsi_utility_state* state = scoring->state;
    if (!state || witsi_is_due(scoring->now, state->last_cooldown_end)) {
        return false;
    }
    if (target.id == 0) {
        return !witsi_is_due(scoring->now, witsi_behavior_times_of(state, scoring->archetype)[index].ready_at);
    }
    for (uint32_t i = 0; i < state->cooldowns.count; i++) {
        const witsi_target_cooldown* cooldown = &state->cooldowns.items[i];
        if (cooldown->behavior == index && cooldown->target.id == target.id) {
            return !witsi_is_due(scoring->now, cooldown->ready_at);
        }
    }
    return false;
}

static bool is_claimed_by_another(const witsi_scoring* scoring, wits_entity target)
{
    wits_entity claimant = witsi_utility_record_at(scoring->utility, witsi_entity_index(target))->claimant;
    return claimant.id != 0 && claimant.id != scoring->brain->body->id.id;
}

static void note_barred(const witsi_scoring* scoring, uint32_t index, wits_entity target, uint32_t verdict)
{
    note_candidate(scoring, index, target, (candidate_score){.verdict = verdict}, false);
}

// Marks the behavior's candidates, which are the last on the sheet, with how many targets `max_targets` left out.
static void note_unscored(const witsi_scoring* scoring, uint32_t index, uint32_t unscored)
{
    witsi_score_sheet* sheet = scoring->sheet;
    for (uint32_t i = sheet->candidates.count; i > 0 && sheet->candidates.items[i - 1].index == index; i--) {
        sheet->candidates.items[i - 1].unscored_targets = unscored;
    }
}

// Only targets that get a score count towards `max_targets`, so those that are barred or vetoed hide no others. The
// incumbent's own target is scored even if the source no longer lists it.
static void score_each_target(witsi_scoring* scoring, witsi_choice* best)
{
    uint32_t index = best->behavior;
    const witsi_behavior* behavior = &scoring->archetype->behaviors[index];
    const witsi_entity_list* targets = &scoring->utility->targets;
    bool incumbent_unscored = index == scoring->incumbent;
    witsi_behavior_targets(scoring, behavior);
    if (targets->count == 0 && !incumbent_unscored) {
        note_barred(scoring, index, (wits_entity){0}, WITS_VERDICT_NO_TARGET);
    }
    uint32_t next = 0;
    for (int32_t scored = 0; next < targets->count && scored < behavior->options.max_targets; next++) {
        wits_entity target = targets->items[next];
        if (incumbent_unscored && target.id == scoring->state->target.id) {
            score_incumbent(scoring);
            incumbent_unscored = false;
            scored++;
        } else if (is_on_cooldown(scoring, index, target)) {
            note_barred(scoring, index, target, WITS_VERDICT_COOLDOWN);
        } else if (behavior->options.claim_target && is_claimed_by_another(scoring, target)) {
            note_barred(scoring, index, target, WITS_VERDICT_CLAIMED);
        } else {
            scored += score_rival(scoring, target, best) != WITS_VERDICT_VETOED;
        }
    }
    if (incumbent_unscored) {
        score_incumbent(scoring);
    }
    if (scoring->sheet) {
        uint32_t unscored = 0;
        for (; next < targets->count; next++) {
            unscored += !incumbent_unscored || targets->items[next].id != scoring->state->target.id;
        }
        note_unscored(scoring, index, unscored);
    }
}

witsi_choice witsi_score_behavior(witsi_scoring* scoring, uint32_t index)
{
    const wits_entity nobody = {0};
    witsi_choice best = {.behavior = index};
    bool on_cooldown = is_on_cooldown(scoring, index, nobody);
    if (scoring->archetype->behaviors[index].options.targets && !on_cooldown) {
        score_each_target(scoring, &best);
    } else if (index == scoring->incumbent) {
        score_incumbent(scoring);
    } else if (on_cooldown) {
        note_barred(scoring, index, nobody, WITS_VERDICT_COOLDOWN);
    } else {
        score_rival(scoring, nobody, &best);
    }
    return best;
}
