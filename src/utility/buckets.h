// Cutting an input's range into buckets, for the tables that bound scores.
#pragma once
#include "utility/archetype.h"

// Tables treat each bucket as this much wider at both ends, which is far more than rounding can misplace an input by.
#define WITSI_BUCKET_OVERLAP 0.001

// Zeros put every input in the first bucket.
typedef struct witsi_buckets {
    float low, high, per_unit;
} witsi_buckets;

static inline witsi_buckets witsi_buckets_between(float low, float high, uint32_t count)
{
    double range = (double)high - low;
    bool is_sound = range > 1e-30 && range < 1e30;
    return is_sound ? (witsi_buckets){low, high, (float)((count - WITSI_BUCKET_OVERLAP) / range)} : (witsi_buckets){0};
}

// Its whole part is the bucket.
static inline float witsi_bucket_position(witsi_buckets buckets, float input)
{
    return (witsi_clamp(input, buckets.low, buckets.high) - buckets.low) * buckets.per_unit;
}

typedef struct witsi_value_range {
    float least, greatest;
} witsi_value_range;

static inline witsi_value_range witsi_values_for_inputs(const witsi_consideration* consideration, double from,
                                                        double to)
{
    float first = witsi_normalize_input(&consideration->options, from);
    float last = witsi_normalize_input(&consideration->options, to);
    witsi_value_range y;
    witsi_curve_range(&consideration->curve, witsi_min(first, last), witsi_max(first, last), &y.least, &y.greatest);
    return consideration->options.invert ? (witsi_value_range){1 - y.greatest, 1 - y.least} : y;
}

static inline witsi_value_range witsi_values_for_positions(const witsi_consideration* consideration,
                                                           witsi_buckets buckets, double from, double to)
{
    if (buckets.per_unit == 0) {
        return witsi_values_for_inputs(consideration, -FLT_MAX, FLT_MAX);
    }
    return witsi_values_for_inputs(consideration, buckets.low + (from - WITSI_BUCKET_OVERLAP) / buckets.per_unit,
                                   buckets.low + (to + WITSI_BUCKET_OVERLAP) / buckets.per_unit);
}
