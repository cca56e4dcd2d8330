// From raw values to scores. These are doubles, so that two different raw values do not round to a tie.
#include "base/curves.h"
#include "query/search.h"

static double clamp_double(double value, double low, double high)
{
    value = value > low ? value : low;
    return value < high ? value : high;
}

double witsi_reduce_add(uint32_t how, double sum, double value)
{
    switch (how) {
    case WITSI_REDUCE_MIN:
        return value < sum ? value : sum;
    case WITSI_REDUCE_MAX:
        return value > sum ? value : sum;
    case WITSI_REDUCE_MULTIPLY:
        return clamp_double(sum * value, -FLT_MAX, FLT_MAX);
    default:
        return sum + value;
    }
}

float witsi_reduce_finish(uint32_t how, double sum, uint64_t count)
{
    return (float)(how == WITSI_REDUCE_AVERAGE && count > 1 ? sum / (double)count : sum);
}

void witsi_scorer_reset(const witsi_search* search, witsi_scorer* scorer)
{
    const witsi_test* test = &search->option->tests[scorer->test];
    const witsi_test_options* shared = witsi_use_shared(search, &test->use);
    const double open[2] = {shared->normalization == WITSI_ABSOLUTE ? 0 : FLT_MAX, -FLT_MAX};
    const float thresholds[2] = {shared->min, shared->max};
    for (uint32_t side = 0; side < 2; side++) {
        const witsi_limit* limit = &test->clamps[side];
        scorer->bounds[side] = limit->kind == WITSI_LIMIT_NONE     ? open[side]
                               : limit->kind == WITSI_LIMIT_NUMBER ? limit->number
                               : limit->kind == WITSI_LIMIT_FILTER ? thresholds[side]
                                                                   : (float)search->run->params.items[limit->parameter];
    }
}

static double normalized_value(const witsi_test* test, const witsi_test_options* shared, const double* bounds,
                               float raw)
{
    double low = bounds[0], high = bounds[1];
    double value = clamp_double(raw, low, high);
    if (!test->has_reference) {
        return high - low < 0.000001 ? 0 : (value - low) / (high - low);
    }
    double reference = shared->reference_value;
    double below = fabs(low - reference), above = fabs(high - reference);
    double furthest = below > above ? below : above;
    return furthest == 0 ? 1 : 1 - fabs(value - reference) / furthest;
}

static double apply_equation(const witsi_test* test, const witsi_test_options* shared, double x)
{
    switch (test->equation) {
    case WITSI_INVERSE_LINEAR:
        return 1 - x;
    case WITSI_SQUARE:
        return x * x;
    case WITSI_SQUARE_ROOT:
        return sqrt(x);
    case WITSI_CONSTANT:
        return x > 0 ? 1 : 0;
    case WITSI_CURVE:
        return witsi_curve_value(shared->curve, (float)x);
    default:
        return x;
    }
}

double witsi_contribution(const witsi_search* search, const witsi_scorer* scorer, uint32_t item)
{
    const witsi_test* test = &search->option->tests[scorer->test];
    const witsi_test_options* shared = witsi_use_shared(search, &test->use);
    // A test in which survivors cannot differ may not have run yet. It is true for them all, or has no weight.
    double x = 1;
    if (scorer->varies) {
        float raw = witsi_raws(search, scorer->test)[item];
        if (raw == WITSI_NO_VALUE) {
            return 0;
        }
        x = clamp_double(test->is_boolean ? raw : normalized_value(test, shared, scorer->bounds, raw), 0, 1);
    }
    double y = apply_equation(test, shared, x);
    return fabs((double)shared->weight) * (shared->weight < 0 ? 1 - y : y);
}

double witsi_item_score(const witsi_search* search, uint32_t item)
{
    double score = 0;
    for (uint32_t i = 0; i < search->plan.scorers.count; i++) {
        score += witsi_contribution(search, &search->plan.scorers.items[i], item);
    }
    return score;
}
