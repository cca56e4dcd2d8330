#include "utility/bounds.h"

#include "base/exponential.h"
#include "base/sort.h"

#define LOSS_STEPS_PER_UNIT 2048.0f
#define TOTAL_LOSS 1000.0 // More than a row can hold.
#define BUCKET_OVERLAP 0.001
// Far above the rounding of a score or of its ceiling.
#define CEILING_MARGIN 1.0001f

// The least that the behavior loses to one consideration while its input is between two numbers.
static double least_loss(const witsi_behavior* behavior, const witsi_consideration* consideration, double from,
                         double to)
{
    const witsi_consideration_options* options = &consideration->options;
    float first = witsi_normalize_input(options, from);
    float last = witsi_normalize_input(options, to);
    float least, greatest;
    witsi_curve_range(&consideration->curve, witsi_min(first, last), witsi_max(first, last), &least, &greatest);
    float best = options->invert ? 1 - least : greatest;
    if (options->role != WITS_ROLE_SCORE && best <= options->filter_threshold) {
        return TOTAL_LOSS;
    }
    if (options->role == WITS_ROLE_FILTER) {
        return 0;
    }
    if (behavior->options.combine == WITSI_COMBINE_AVERAGE) {
        return (1.0 - best) * behavior->share;
    }
    if (best <= 0) {
        return TOTAL_LOSS;
    }
    double loss = -witsi_log((float)witsi_compensate(behavior, best));
    return behavior->options.combine == WITSI_COMBINE_PRODUCT ? loss : loss * behavior->share;
}

// Rounds down, by a margin, and keeps each consideration to its share of what a lane can hold.
static void add_loss(uint16_t* lane, const witsi_behavior* behavior, double loss)
{
    uint32_t most = UINT16_MAX / behavior->consideration_count;
    double steps = loss * LOSS_STEPS_PER_UNIT - 0.01;
    if (steps > 0) {
        *lane = (uint16_t)(*lane + (steps < most ? (uint32_t)steps : most));
    }
}

static bool reads_key_directly(const witsi_consideration* consideration, uint32_t key)
{
    return consideration->input <= WITSI_INPUT_INT_KEY && consideration->key == key;
}

// Spreads the buckets over all the input ranges on the table's key. Beyond those, no value changes.
static void span_loss_table(const witsi_archetype* archetype, const witsi_bound_block* block, witsi_loss_table* table)
{
    float low = FLT_MAX;
    float high = -FLT_MAX;
    for (uint32_t lane = 0; lane < block->lane_count; lane++) {
        const witsi_behavior* behavior = &archetype->behaviors[block->behaviors[lane]];
        for (uint32_t i = 0; i < behavior->consideration_count; i++) {
            const witsi_consideration_options* options = &behavior->considerations[i].options;
            if (reads_key_directly(&behavior->considerations[i], table->key)) {
                low = witsi_min(low, witsi_min(options->input_min, options->input_max));
                high = witsi_max(high, witsi_max(options->input_min, options->input_max));
            }
        }
    }
    table->low = low;
    table->buckets_per_unit = WITSI_BOUND_BUCKETS / ((double)high - low);
}

static void fill_loss_lane(const witsi_behavior* behavior, const witsi_loss_table* table, witsi_loss_row* rows,
                           uint32_t lane)
{
    for (uint32_t i = 0; i < behavior->consideration_count; i++) {
        if (!reads_key_directly(&behavior->considerations[i], table->key)) {
            continue;
        }
        for (uint32_t bucket = 0; bucket < WITSI_BOUND_BUCKETS; bucket++) {
            double from = table->low + (bucket - BUCKET_OVERLAP) / table->buckets_per_unit;
            double to = table->low + (bucket + 1 + BUCKET_OVERLAP) / table->buckets_per_unit;
            add_loss(&rows[bucket].lanes[lane], behavior, least_loss(behavior, &behavior->considerations[i], from, to));
        }
    }
}

// Sets what does not depend on any key, and returns how many keys the rest depends on.
static uint32_t prepare_lanes(const witsi_archetype* archetype, witsi_bound_block* block, witsi_key_set* keys)
{
    uint32_t key_count = 0;
    for (uint32_t lane = 0; lane < block->lane_count; lane++) {
        const witsi_behavior* behavior = &archetype->behaviors[block->behaviors[lane]];
        block->weights[lane] = behavior->options.weight;
        block->multiplies[lane] = behavior->options.combine != WITSI_COMBINE_AVERAGE;
        for (uint32_t i = 0; i < behavior->consideration_count; i++) {
            const witsi_consideration* consideration = &behavior->considerations[i];
            if (consideration->input == WITSI_INPUT_CONSTANT && fabsf(consideration->constant) < FLT_MAX) {
                add_loss(&block->fixed_loss.lanes[lane], behavior,
                         least_loss(behavior, consideration, consideration->constant, consideration->constant));
            } else if (consideration->input <= WITSI_INPUT_INT_KEY && !witsi_key_set_has(keys, consideration->key)) {
                witsi_key_set_add(keys, consideration->key);
                key_count++;
            }
        }
    }
    return key_count;
}

static void build_bound_block(wits_reader* reader, const witsi_archetype* archetype, witsi_bound_block* block)
{
    witsi_key_set keys = {0};
    witsi_loss_table* tables = wits_reader_allocate(reader, prepare_lanes(archetype, block, &keys) * sizeof *tables);
    block->tables = tables;
    for (uint32_t key = 0; tables && key < archetype->schema->keys.count; key++) {
        witsi_loss_row* rows =
            witsi_key_set_has(&keys, key) ? wits_reader_allocate(reader, WITSI_BOUND_BUCKETS * sizeof *rows) : NULL;
        if (!rows) {
            continue;
        }
        witsi_loss_table* table = &tables[block->table_count++];
        table->key = key;
        table->is_float = archetype->schema->keys.symbols[key].type == WITS_TYPE_FLOAT;
        table->rows = rows;
        span_loss_table(archetype, block, table);
        for (uint32_t lane = 0; lane < block->lane_count; lane++) {
            fill_loss_lane(&archetype->behaviors[block->behaviors[lane]], table, rows, lane);
        }
    }
}

// Deals the ranked behaviors into blocks, and returns how many that takes. With no blocks it only counts.
static uint32_t deal_lanes(const witsi_archetype* archetype, const witsi_ranked* ranked, uint32_t count,
                           witsi_bound_block* blocks)
{
    uint32_t block_count = 0;
    for (uint32_t i = 0, lane = 0; i < count; i++, lane++) {
        if (i == 0 || lane == WITSI_BOUND_LANES || ranked[i].key != ranked[i - 1].key) {
            block_count++;
            lane = 0;
        }
        if (blocks) {
            witsi_bound_block* block = &blocks[block_count - 1];
            block->priority = archetype->behaviors[ranked[i].value].options.priority;
            block->behaviors[lane] = (uint32_t)ranked[i].value;
            block->lane_count++;
        }
    }
    return block_count;
}

void witsi_bounds_build(wits_reader* reader, witsi_archetype* archetype)
{
    witsi_ranked* ranked = wits_reader_allocate(reader, (size_t)archetype->behavior_count * 2 * sizeof *ranked);
    if (!ranked) {
        return;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < archetype->behavior_count; i++) {
        const witsi_behavior* behavior = &archetype->behaviors[i];
        if (behavior->skippable && i != archetype->fallback) {
            ranked[count++] = (witsi_ranked){(uint64_t)((int64_t)INT32_MAX - behavior->options.priority), i};
        }
    }
    witsi_sort(ranked, ranked + count, count);
    witsi_bound_block* blocks =
        wits_reader_allocate(reader, deal_lanes(archetype, ranked, count, NULL) * sizeof *blocks);
    if (!blocks) {
        return;
    }
    archetype->blocks = blocks;
    archetype->block_count = deal_lanes(archetype, ranked, count, blocks);
    for (uint32_t i = 0; i < archetype->block_count; i++) {
        build_bound_block(reader, archetype, &blocks[i]);
    }
}

static uint32_t bucket_of(const witsi_loss_table* table, const witsi_cell* cells)
{
    const witsi_cell* cell = &cells[table->key];
    double at = ((table->is_float ? cell->number : (float)cell->integer) - table->low) * table->buckets_per_unit;
    at = at > 0 ? at : 0;
    return (uint32_t)(int32_t)(at < WITSI_BOUND_BUCKETS - 1 ? at : WITSI_BOUND_BUCKETS - 1);
}

// The loops have fixed lengths and no branches, for the compiler to widen.
void witsi_bounds_read(const witsi_bound_block* block, const witsi_cell* cells, float ceilings[WITSI_BOUND_LANES])
{
    witsi_loss_row total = block->fixed_loss;
    for (uint32_t i = 0; i < block->table_count; i++) {
        const witsi_loss_row* row = &block->tables[i].rows[bucket_of(&block->tables[i], cells)];
        for (uint32_t lane = 0; lane < WITSI_BOUND_LANES; lane++) {
            total.lanes[lane] = (uint16_t)(total.lanes[lane] + row->lanes[lane]);
        }
    }
    for (uint32_t lane = 0; lane < WITSI_BOUND_LANES; lane++) {
        float loss = (float)total.lanes[lane] * (1 / LOSS_STEPS_PER_UNIT);
        float exponent = loss * block->multiplies[lane];
        float below_exp = 1 + exponent * (1 + exponent * (0.5f + exponent * (1.0f / 6)));
        ceilings[lane] = block->weights[lane] * ((CEILING_MARGIN - (loss - exponent)) / below_exp);
    }
}
