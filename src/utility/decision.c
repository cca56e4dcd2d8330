// One decision. Eligible candidates of the highest priority that beat the incumbent's commitment enter a pool. Those
// within `selection_range` of its best score are the band, from which one is picked.
//
// Behaviors that cannot enter the band are skipped (bounds.h), unless a score sheet wants every number.
#include "utility/decision.h"

#include "base/hash.h"
#include "utility/estimates.h"
#include "utility/scoring.h"

#define BAND_TOLERANCE 0.000001
#define KEYS_TO_PREFETCH 24u

// The candidates that may yet be picked are in utility->pool, in behavior order.
typedef struct selection_state {
    witsi_scoring scoring;
    int64_t priority; // Of the pool. While that is empty, the least that may enter it.
    float bar;        // What a candidate of that priority must exceed.
    float best;       // The pool's highest score.
    float range;      // How far below that a candidate still matters.
    bool dropped;     // The incumbent is not eligible.
} selection_state;

static bool begin_selection(selection_state* selection, witsi_brain* brain, double now, witsi_score_sheet* sheet)
{
    witsi_utility* utility = witsi_utility_of(brain);
    const witsi_archetype* archetype = brain->compiled;
    const witsi_archetype_options* options = &archetype->options;
    const witsi_utility_state* state = witsi_utility_state_of(brain);
    bool has_incumbent = state && state->behavior != archetype->fallback && state->ending == WITSI_END_COMPLETED;
    *selection = (selection_state){
        .scoring = {utility, brain, archetype, state, now, sheet,
                    .incumbent = has_incumbent ? state->behavior : WITSI_NO_BEHAVIOR},
        .priority = INT64_MIN,
        .range = options->selection == WITSI_SELECT_BEST && !sheet ? 0 : options->selection_range,
    };
    if (sheet) {
        sheet->candidates.count = 0;
        sheet->readings.count = 0;
    }
    utility->pool.count = 0;
    witsi_memory* memory = &brain->base->memory;
    return WITSI_RESERVE(memory, utility->bests, archetype->behavior_count) &&
           WITSI_RESERVE(memory, utility->pool, archetype->behavior_count) &&
           WITSI_RESERVE(memory, utility->samples, archetype->kept_total + archetype->most_kept + 1);
}

// A lead that the pick passed over is added, or the next rethink would undo the pick though nothing had changed.
static float score_to_beat(const witsi_scoring* scoring)
{
    const witsi_utility_state* state = scoring->state;
    double score = scoring->incumbent_score * (1.0 + scoring->archetype->options.commitment);
    if (scoring->incumbent_score > 0 && state->best_score > state->score) {
        score += (double)state->best_score - state->score;
    }
    return score < FLT_MAX ? (float)score : FLT_MAX;
}

// Sets what a rival must beat, once the incumbent is scored. During `min_run_time` only a higher priority can.
static void set_commitment_bar(selection_state* selection)
{
    const witsi_scoring* scoring = &selection->scoring;
    const witsi_behavior_options* options = &scoring->archetype->behaviors[scoring->incumbent].options;
    if (!witsi_is_due(scoring->now, scoring->state->started_at + options->min_run_time)) {
        selection->priority = options->priority;
        selection->bar = FLT_MAX;
    } else if (scoring->incumbent_score > 0) {
        selection->priority = options->priority;
        selection->bar = score_to_beat(scoring);
    } else {
        selection->dropped = true;
    }
}

// Adds an eligible candidate to the pool. One of a higher priority first empties it.
static void offer_choice(selection_state* selection, witsi_choice choice)
{
    if (choice.score <= 0) {
        return;
    }
    witsi_utility* utility = selection->scoring.utility;
    int32_t priority = selection->scoring.archetype->behaviors[choice.behavior].options.priority;
    if (priority > selection->priority) {
        selection->priority = priority;
        selection->bar = 0;
        selection->best = 0;
        utility->pool.count = 0;
    }
    if (priority < selection->priority || choice.score <= selection->bar) {
        return;
    }
    selection->best = witsi_max(selection->best, choice.score);
    WITSI_ASSERT(utility->pool.count < utility->pool.capacity);
    uint32_t at = utility->pool.count++;
    for (; at > 0 && utility->pool.items[at - 1].behavior > choice.behavior; at--) {
        utility->pool.items[at] = utility->pool.items[at - 1];
    }
    utility->pool.items[at] = choice;
}

static double band_floor(const selection_state* selection)
{
    return (double)selection->best - selection->range - BAND_TOLERANCE;
}

// A behavior of that priority matters only if its ceiling is above this.
static float ceiling_needed(const selection_state* selection, int32_t priority)
{
    float needed = witsi_max(selection->scoring.archetype->options.min_score, 0);
    if (priority == selection->priority) {
        needed = witsi_max(witsi_max(needed, selection->bar), (float)band_floor(selection));
    }
    return needed;
}

// Scores the most promising behavior first, since a good score rules out most of the others.
static void score_bound_block(selection_state* selection, const witsi_bound_block* block)
{
    witsi_scoring* scoring = &selection->scoring;
    float ceilings[WITSI_BOUND_LANES];
    uint32_t open = scoring->utility->read_bounds(
        block, scoring->brain->board->cells, ceiling_needed(selection, block->priority), scoring->incumbent, ceilings);
    while (open != 0) {
        uint32_t top = witsi_lowest_bit(open);
        for (uint32_t rest = open; rest != 0; rest &= rest - 1) {
            top = ceilings[witsi_lowest_bit(rest)] > ceilings[top] ? witsi_lowest_bit(rest) : top;
        }
        witsi_choice choice = witsi_score_behavior(scoring, block->behaviors[top]);
        WITSI_ASSERT(choice.score <= 0 || choice.score <= ceilings[top]);
        offer_choice(selection, choice);
        open &= ~(1u << top);
        float needed = ceiling_needed(selection, block->priority);
        for (uint32_t rest = open; rest != 0; rest &= rest - 1) {
            open &= ~((uint32_t)(ceilings[witsi_lowest_bit(rest)] <= needed) << witsi_lowest_bit(rest));
        }
    }
}

// Behaviors whose scoring has side effects go first, in list order (U8), then the incumbent, then those of the rest
// that can still win. For a sheet, all are scored in list order.
static void score_behaviors(selection_state* selection)
{
    witsi_scoring* scoring = &selection->scoring;
    const witsi_archetype* archetype = scoring->archetype;
    witsi_choice* bests = scoring->utility->bests.items;
    uint32_t count = 0;
    scoring->utility->scoring = true;
    for (uint32_t i = 0; i < (scoring->sheet ? archetype->behavior_count : archetype->unskippable_count); i++) {
        uint32_t index = scoring->sheet ? i : archetype->unskippable[i];
        if (index != archetype->fallback) {
            bests[count++] = witsi_score_behavior(scoring, index);
        }
    }
    if (scoring->incumbent != WITSI_NO_BEHAVIOR) {
        if (!scoring->sheet && archetype->behaviors[scoring->incumbent].skippable) {
            bests[count++] = witsi_score_behavior(scoring, scoring->incumbent);
        }
        set_commitment_bar(selection);
    }
    for (uint32_t i = 0; i < count; i++) {
        offer_choice(selection, bests[i]);
    }
    for (uint32_t i = 0; !scoring->sheet && !selection->dropped && i < archetype->block_count; i++) {
        if (archetype->blocks[i].priority >= selection->priority) {
            score_bound_block(selection, &archetype->blocks[i]);
        }
    }
    scoring->utility->scoring = false;
}

// Picks the best, or one of the band at random. The pool is not empty.
static witsi_choice pick_from_pool(const selection_state* selection)
{
    const witsi_utility* utility = selection->scoring.utility;
    uint32_t mode = selection->scoring.archetype->options.selection;
    double floor = mode == WITSI_SELECT_BEST ? selection->best : band_floor(selection);
    witsi_choice* band = utility->bests.items;
    uint32_t count = 0;
    double total = 0;
    for (uint32_t i = 0; i < utility->pool.count; i++) {
        if (utility->pool.items[i].score >= floor) {
            band[count++] = utility->pool.items[i];
            total += mode == WITSI_SELECT_WEIGHTED ? utility->pool.items[i].score : 1;
        }
    }
    WITSI_ASSERT(count > 0);
    if (mode == WITSI_SELECT_BEST || count == 1) {
        return band[0];
    }
    double left = witsi_random(&selection->scoring.brain->body->brain_stream) * total;
    uint32_t picked = 0;
    for (; picked + 1 < count; picked++) {
        left -= mode == WITSI_SELECT_WEIGHTED ? band[picked].score : 1;
        if (left < 0) {
            break;
        }
    }
    return band[picked];
}

static bool is_same_candidate(const wits_candidate* candidate, const witsi_choice* choice)
{
    return candidate->index == choice->behavior && candidate->target.id == choice->target.id;
}

// For an eligible candidate. `chosen` is null if nothing was picked.
static uint32_t verdict_on(const selection_state* selection, const wits_candidate* candidate,
                           const witsi_choice* chosen)
{
    const witsi_utility* utility = selection->scoring.utility;
    if (candidate->priority < selection->priority) {
        return WITS_VERDICT_LOWER_PRIORITY;
    }
    if (candidate->incumbent) {
        return utility->pool.count == 0 ? WITS_VERDICT_CHOSEN : WITS_VERDICT_BELOW_BAND;
    }
    if (candidate->score <= selection->bar) {
        return WITS_VERDICT_BELOW_COMMITMENT;
    }
    if (chosen && is_same_candidate(candidate, chosen)) {
        return WITS_VERDICT_CHOSEN;
    }
    for (uint32_t i = 0; i < utility->pool.count; i++) {
        if (is_same_candidate(candidate, &utility->pool.items[i])) {
            return candidate->score >= band_floor(selection) ? WITS_VERDICT_IN_BAND : WITS_VERDICT_BELOW_BAND;
        }
    }
    return WITS_VERDICT_NOT_BEST_TARGET;
}

// Points each candidate at its readings, now that their array has stopped growing, and gives the final verdicts.
static void finish_sheet(const selection_state* selection, const witsi_choice* chosen)
{
    const witsi_scoring* scoring = &selection->scoring;
    witsi_score_sheet* sheet = scoring->sheet;
    uint32_t first_reading = 0;
    for (uint32_t i = 0; i < sheet->candidates.count; i++) {
        wits_candidate* candidate = &sheet->candidates.items[i];
        candidate->reading_count -= first_reading;
        candidate->readings = candidate->reading_count > 0 ? &sheet->readings.items[first_reading] : NULL;
        first_reading += candidate->reading_count;
        if (candidate->verdict == WITS_VERDICT_IN_BAND) {
            candidate->verdict = verdict_on(selection, candidate, chosen);
        }
    }
    const witsi_progress* progress = &scoring->brain->base->progress;
    sheet->evaluation = (wits_evaluation){
        .archetype = scoring->archetype->name,
        .step = progress->step,
        .time = progress->now,
        .candidates = sheet->candidates.items,
        .candidate_count = sheet->candidates.count,
        .score_to_beat = score_to_beat(scoring),
    };
}

// Agents that were spawned together tend to rethink together, and a rethink reads most of a blackboard.
static inline void prefetch_later_keys(const witsi_brain* brain)
{
    uint32_t entity_index = witsi_brain_entity_index(brain) + 1;
    const witsi_brain* later =
        entity_index < brain->brains->entities->index_count ? witsi_brain_at(brain->brains, entity_index) : NULL;
    if (later && later->compiled == brain->compiled) {
        uint32_t count = later->board->schema->keys.count;
        witsi_prefetch(later->board->cells, (count < KEYS_TO_PREFETCH ? count : KEYS_TO_PREFETCH) * sizeof(witsi_cell));
    }
}

witsi_decision witsi_decide(witsi_brain* brain)
{
    prefetch_later_keys(brain);
    witsi_decision decision = {.kind = WITSI_DECIDE_NOTHING};
    // The fast path. A watched agent wants its scores, so it takes the general one.
    if (!brain->body->watched && witsi_incumbent_surely_stays(brain)) {
        return decision;
    }
    witsi_utility_log* log = witsi_utility_log_for(brain);
    selection_state selection;
    if (!begin_selection(&selection, brain, brain->now, log ? &log->latest : NULL)) {
        return decision;
    }
    score_behaviors(&selection);
    const witsi_scoring* scoring = &selection.scoring;
    if (selection.dropped) {
        decision.kind = WITSI_DECIDE_DROP;
        decision.veto = scoring->incumbent_veto;
    } else if (scoring->utility->pool.count > 0) {
        decision.kind = WITSI_DECIDE_CHOICE;
        decision.choice = pick_from_pool(&selection);
        ((witsi_utility_state*)brain->state)->best_score = selection.best;
        const witsi_behavior* behavior = &scoring->archetype->behaviors[decision.choice.behavior];
        for (uint32_t i = 0; i < behavior->kept_count; i++) {
            witsi_kept_samples(scoring->state, scoring->archetype)[i] =
                scoring->utility->samples.items[behavior->first_kept + i];
        }
    }
    if (log) {
        finish_sheet(&selection, decision.kind == WITSI_DECIDE_CHOICE ? &decision.choice : NULL);
    }
    return decision;
}

wits_result witsi_evaluate(witsi_brain* brain, witsi_score_sheet* sheet)
{
    witsi_base* base = brain->base;
    if (witsi_utility_of(brain)->scoring) {
        return witsi_fail(base, WITS_ERROR_NOT_NOW, "behaviors cannot be scored from a consideration");
    }
    bool failed_before = base->memory.failed;
    base->memory.failed = false;
    selection_state selection;
    if (begin_selection(&selection, brain, witsi_brain_time(brain), sheet)) {
        selection.scoring.quiet = true;
        score_behaviors(&selection);
        finish_sheet(&selection, NULL);
    }
    bool failed = base->memory.failed;
    base->memory.failed = failed_before;
    return failed ? witsi_no_memory(base) : WITS_OK;
}
