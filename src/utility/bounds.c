// Building the tables of least losses at load, and the scalar kernel that turns them into ceilings. See bounds.h.
#include "utility/bounds.h"

#include "base/sort.h"

#define TOTAL_LOSS 1000.0 // More than a row can hold.

// The least that the behavior loses to a consideration whose value is at most `best`.
static double least_loss(const witsi_behavior* behavior, const witsi_consideration* consideration, float best)
{
    const witsi_consideration_options* options = &consideration->options;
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
    double steps = loss / WITSI_LOSS_UNIT - 0.01;
    if (steps > 0) {
        *lane = (uint16_t)(*lane + (steps < most ? (uint32_t)steps : most));
    }
}

static bool reads_key_directly(const witsi_consideration* consideration, uint32_t key)
{
    return consideration->input <= WITSI_INPUT_INT_KEY && consideration->key == key;
}

// Spreads the buckets over all the input ranges on a key. Beyond those, no value changes.
static witsi_buckets buckets_of_key(const witsi_archetype* archetype, const witsi_bound_block* block, uint32_t key)
{
    float low = FLT_MAX;
    float high = -FLT_MAX;
    for (uint32_t lane = 0; lane < block->lane_count; lane++) {
        const witsi_behavior* behavior = &archetype->behaviors[block->behaviors[lane]];
        for (uint32_t i = 0; i < behavior->consideration_count; i++) {
            const witsi_consideration_options* options = &behavior->considerations[i].options;
            if (reads_key_directly(&behavior->considerations[i], key)) {
                low = witsi_min(low, witsi_min(options->input_min, options->input_max));
                high = witsi_max(high, witsi_max(options->input_min, options->input_max));
            }
        }
    }
    return witsi_buckets_between(low, high, WITSI_BOUND_BUCKETS);
}

static void fill_loss_lane(const witsi_behavior* behavior, uint32_t key, witsi_buckets buckets, witsi_loss_row* rows,
                           uint32_t lane)
{
    for (uint32_t i = 0; i < behavior->consideration_count; i++) {
        const witsi_consideration* consideration = &behavior->considerations[i];
        for (uint32_t bucket = 0; reads_key_directly(consideration, key) && bucket < WITSI_BOUND_BUCKETS; bucket++) {
            float greatest = witsi_values_for_positions(consideration, buckets, bucket, bucket + 1).greatest;
            add_loss(&rows[bucket].lanes[lane], behavior, least_loss(behavior, consideration, greatest));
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
        block->any_multiplies |= block->multiplies[lane] > 0;
        for (uint32_t i = 0; i < behavior->consideration_count; i++) {
            const witsi_consideration* consideration = &behavior->considerations[i];
            if (consideration->input == WITSI_INPUT_CONSTANT) {
                float greatest =
                    witsi_values_for_inputs(consideration, consideration->constant, consideration->constant).greatest;
                add_loss(&block->fixed_loss.lanes[lane], behavior, least_loss(behavior, consideration, greatest));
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
    uint32_t key_count = prepare_lanes(archetype, block, &keys);
    uint32_t group_count = (key_count + WITSI_BOUND_GROUP - 1) / WITSI_BOUND_GROUP;
    witsi_key_group* groups = wits_reader_allocate(reader, group_count * sizeof *groups);
    uint8_t* room = wits_reader_allocate(reader, (key_count * WITSI_BOUND_BUCKETS + 2) * sizeof(witsi_loss_row));
    if (!groups || !room) {
        return;
    }
    witsi_loss_row* rows = (void*)(room + (0 - (uintptr_t)room) % sizeof *rows); // Each row is one cache line.
    block->rows = rows;
    block->groups = groups;
    block->group_count = group_count;
    for (uint32_t key = 0, count = 0; key < archetype->schema->keys.count; key++) {
        if (!witsi_key_set_has(&keys, key)) {
            continue;
        }
        witsi_buckets buckets = buckets_of_key(archetype, block, key);
        witsi_key_group* group = &groups[count / WITSI_BOUND_GROUP];
        uint32_t at = group->count++;
        group->low[at] = buckets.low;
        group->high[at] = buckets.high;
        group->per_unit[at] = buckets.per_unit;
        group->keys[at] = key;
        group->is_float[at] = -(archetype->schema->keys.symbols[key].type == WITS_TYPE_FLOAT);
        group->first_row[at] = 1 + count++ * WITSI_BOUND_BUCKETS;
        for (uint32_t lane = 0; lane < block->lane_count; lane++) {
            fill_loss_lane(&archetype->behaviors[block->behaviors[lane]], key, buckets, &rows[group->first_row[at]],
                           lane);
        }
    }
}

// Gives each ranked behavior a SIMD lane in a block, and returns how many blocks that takes. With none it only counts.
static uint32_t assign_lanes(const witsi_archetype* archetype, const witsi_sort_item* ranked, uint32_t count,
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
    witsi_sort_item* ranked = wits_reader_allocate(reader, (size_t)archetype->behavior_count * 2 * sizeof *ranked);
    if (!ranked) {
        return;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < archetype->behavior_count; i++) {
        const witsi_behavior* behavior = &archetype->behaviors[i];
        if (behavior->skippable && i != archetype->fallback) {
            ranked[count++] = (witsi_sort_item){(uint64_t)((int64_t)INT32_MAX - behavior->options.priority), i};
        }
    }
    witsi_sort(ranked, ranked + count, count);
    witsi_bound_block* blocks =
        wits_reader_allocate(reader, assign_lanes(archetype, ranked, count, NULL) * sizeof *blocks);
    if (!blocks) {
        return;
    }
    archetype->blocks = blocks;
    archetype->block_count = assign_lanes(archetype, ranked, count, blocks);
    for (uint32_t i = 0; i < archetype->block_count; i++) {
        build_bound_block(reader, archetype, &blocks[i]);
    }
}

uint32_t witsi_bounds_scalar(const witsi_bound_block* block, const witsi_cell* cells, float needed, uint32_t incumbent,
                             float* restrict ceilings)
{
    witsi_loss_row total = block->fixed_loss;
    for (const witsi_key_group* group = block->groups; group < block->groups + block->group_count; group++) {
        for (uint32_t i = 0; i < group->count; i++) {
            const witsi_cell* cell = &cells[group->keys[i]];
            float position = witsi_bucket_position((witsi_buckets){group->low[i], group->high[i], group->per_unit[i]},
                                                   group->is_float[i] ? cell->number : (float)cell->integer);
            const witsi_loss_row* row = &block->rows[group->first_row[i] + (uint32_t)position];
            for (uint32_t word = 0; word < WITS_COUNT(total.words); word++) {
                total.words[word] += row->words[word];
            }
        }
    }
    // An average is at most 1 - loss, and a product at most exp(-loss). The first terms of the series lie below
    // exp(loss), so dividing by them errs upwards.
    for (uint32_t lane = 0; lane < WITSI_BOUND_LANES; lane++) {
        float loss = (float)total.lanes[lane] * WITSI_LOSS_UNIT;
        float exponent = loss * block->multiplies[lane];
        float below_exp = 1 + exponent * (1 + exponent * (0.5f + exponent * (1.0f / 6)));
        ceilings[lane] = block->weights[lane] * ((WITSI_CEILING_MARGIN - (loss - exponent)) / below_exp);
    }
    uint32_t above = 0;
    for (uint32_t lane = 0; lane < block->lane_count; lane++) {
        above |= (uint32_t)((ceilings[lane] > needed) & (block->behaviors[lane] != incumbent)) << lane;
    }
    return above;
}
