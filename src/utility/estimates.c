// The fast path of a rethink: tables of lines that enclose each curve, and the proof that the incumbent stays.
#include "utility/estimates.h"

#define ESTIMATE_SEGMENTS 32u
#define PIECES_PER_SEGMENT 64u
// Tables are slow to build and change no result, so a load that has grown past this many bytes does without.
#define LARGEST_ESTIMATED_LOAD (64u << 20)
// Each is far above the rounding that it covers: of a line's value, and of a score.
#define LINE_MARGIN 0.00005f
#define SCORE_MARGIN 0.0001f

enum { ESTIMATE_BELOW, ESTIMATE_ABOVE };

// Two parallel lines over the bucket position.
typedef struct enclosing_lines {
    float slope;
    float offsets[2];
} enclosing_lines;

typedef struct witsi_estimate_table {
    witsi_buckets buckets;
    uint32_t key;
    enclosing_lines segments[ESTIMATE_SEGMENTS];
} witsi_estimate_table;

// Takes the slope from the segment's ends, and moves two such lines apart until every piece of the curve is between.
static enclosing_lines enclose_segment(const witsi_consideration* consideration, witsi_buckets buckets, float start)
{
    float slope = witsi_values_for_positions(consideration, buckets, start + 1, start + 1).least -
                  witsi_values_for_positions(consideration, buckets, start, start).least;
    float below = FLT_MAX;
    float above = -FLT_MAX;
    for (uint32_t piece = 0; piece < PIECES_PER_SEGMENT; piece++) {
        float from = start + (float)piece / PIECES_PER_SEGMENT;
        float to = from + 1.0f / PIECES_PER_SEGMENT;
        witsi_value_range values = witsi_values_for_positions(consideration, buckets, from, to);
        below = witsi_min(below, values.least - witsi_max(slope * from, slope * to));
        above = witsi_max(above, values.greatest - witsi_min(slope * from, slope * to));
    }
    return (enclosing_lines){slope, {below - LINE_MARGIN, above + LINE_MARGIN}};
}

void witsi_estimates_build(wits_reader* reader, witsi_behavior* behavior)
{
    bool is_direct = !behavior->options.targets && reader->allocated < LARGEST_ESTIMATED_LOAD;
    for (uint32_t i = 0; i < behavior->consideration_count; i++) {
        is_direct = is_direct && behavior->considerations[i].input != WITSI_INPUT_CALL;
    }
    witsi_estimate_table* tables =
        is_direct ? wits_reader_allocate(reader, behavior->consideration_count * sizeof *tables) : NULL;
    behavior->is_plain_average = tables && behavior->options.combine == WITSI_COMBINE_AVERAGE;
    for (uint32_t i = 0; tables && i < behavior->consideration_count; i++) {
        const witsi_consideration_options* options = &behavior->considerations[i].options;
        tables[i].buckets = witsi_buckets_between(witsi_min(options->input_min, options->input_max),
                                                  witsi_max(options->input_min, options->input_max), ESTIMATE_SEGMENTS);
        tables[i].key = behavior->considerations[i].key;
        behavior->is_plain_average &= behavior->considerations[i].input == WITSI_INPUT_FLOAT_KEY &&
                                      options->role == WITS_ROLE_SCORE && !options->entry_only;
        for (uint32_t segment = 0; segment < ESTIMATE_SEGMENTS; segment++) {
            tables[i].segments[segment] =
                enclose_segment(&behavior->considerations[i], tables[i].buckets, (float)segment);
        }
    }
    behavior->estimates = tables;
}

static inline float estimate_value(const witsi_estimate_table* table, float input, uint32_t side)
{
    float position = witsi_bucket_position(table->buckets, input);
    WITSI_ASSERT(position >= 0 && position < ESTIMATE_SEGMENTS);
    const enclosing_lines* lines = &table->segments[(int32_t)position];
    return lines->slope * position + lines->offsets[side];
}

static inline float estimate_plain_average(const witsi_behavior* behavior, const witsi_cell* cells, uint32_t side)
{
    double sum = 0;
    for (uint32_t i = 0; i < behavior->consideration_count; i++) {
        sum += estimate_value(&behavior->estimates[i], cells[behavior->estimates[i].key].number, side);
    }
    return (float)(sum * behavior->share);
}

static float estimate_combined(const witsi_behavior* behavior, const witsi_cell* cells, uint32_t side,
                               const witsi_sample* kept)
{
    double total = witsi_total_of_none(behavior);
    for (uint32_t i = 0; i < behavior->consideration_count; i++) {
        const witsi_consideration* consideration = &behavior->considerations[i];
        const witsi_consideration_options* options = &consideration->options;
        float value = kept && options->entry_only
                          ? (kept++)->value
                          : estimate_value(&behavior->estimates[i], witsi_direct_input(consideration, cells), side);
        if (options->role != WITS_ROLE_SCORE && value <= options->filter_threshold) {
            return 0;
        }
        if (options->role != WITS_ROLE_FILTER) {
            total = witsi_total_with(behavior, total, witsi_clamp(value, 0, 1));
        }
    }
    return witsi_total_combined(behavior, total);
}

// A floor for the incumbent, whose `entry_only` samples are `kept`, or a ceiling for a rival.
static inline float estimate_score(const witsi_behavior* behavior, const witsi_cell* cells, uint32_t side,
                                   const witsi_sample* kept)
{
    float combined = behavior->is_plain_average ? estimate_plain_average(behavior, cells, side)
                                                : estimate_combined(behavior, cells, side, kept);
    return combined * (side == ESTIMATE_BELOW ? 1 - SCORE_MARGIN : 1 + SCORE_MARGIN) * behavior->options.weight;
}

// The block's coarse ceilings rule out most rivals, and the closer estimates must rule out the rest.
static bool has_no_rival_above(const witsi_brain* brain, const witsi_bound_block* block, float needed)
{
    const witsi_archetype* archetype = brain->compiled;
    const witsi_utility_state* state = brain->state;
    const witsi_cell* cells = brain->board->cells;
    float ceilings[WITSI_BOUND_LANES];
    uint32_t rivals = witsi_utility_of(brain)->read_bounds(block, cells, needed, state->behavior, ceilings);
    for (; rivals != 0; rivals &= rivals - 1) {
        const witsi_behavior* rival = &archetype->behaviors[block->behaviors[witsi_lowest_bit(rivals)]];
        if (!rival->estimates || estimate_score(rival, cells, ESTIMATE_ABOVE, NULL) > needed) {
            return false;
        }
    }
    return true;
}

bool witsi_incumbent_surely_stays(const witsi_brain* brain)
{
    const witsi_archetype* archetype = brain->compiled;
    const witsi_utility_state* state = brain->state;
    if (state->behavior == WITSI_NO_BEHAVIOR || state->behavior == archetype->fallback ||
        archetype->unskippable_count > 0) {
        return false;
    }
    const witsi_behavior* incumbent = &archetype->behaviors[state->behavior];
    float eligible = witsi_max(archetype->options.min_score, 0);
    float floor = incumbent->estimates ? estimate_score(incumbent, brain->board->cells, ESTIMATE_BELOW,
                                                        witsi_kept_samples(state, archetype))
                                       : 0;
    if (floor <= eligible) {
        return false;
    }
    int32_t priority = incumbent->options.priority;
    for (uint32_t i = 0; i < archetype->block_count && archetype->blocks[i].priority >= priority; i++) {
        float needed =
            archetype->blocks[i].priority > priority ? eligible : floor * (1 + archetype->options.commitment);
        if (!has_no_rival_above(brain, &archetype->blocks[i], needed)) {
            return false;
        }
    }
    return true;
}
