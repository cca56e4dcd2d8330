// The stock response curves: their option tables, their values, and bounds on those over a range.
#include "base/curves.h"

#include "base/exponential.h"
#include "base/maths.h"
#include "base/reader.h"

enum { LINEAR, POWER, LOGISTIC, LOGIT, BELL, SMOOTHSTEP, STEP, POINTS, SHAPE_COUNT };

#define PARAMETER(field, default_value, more_flags, text)                                                              \
    {                                                                                                                  \
        WITS_OPTION(witsi_curve, field, FLOAT), .flags = WITS_OPTION_FIXED | (more_flags), .initial = (default_value), \
                                                .help = (text)                                                         \
    }

static const wits_option linear_options[] = {
    PARAMETER(slope, 1, 0, "How much y rises from x = 0 to x = 1."),
    PARAMETER(offset, 0, 0, "The value at x = 0."),
};
static const wits_option power_options[] = {
    PARAMETER(exponent, 2, WITS_OPTION_POSITIVE, "Above 1 the curve starts slowly, and below 1 quickly."),
};
static const wits_option sigmoid_options[] = {
    PARAMETER(steepness, 10, 0, "How sharp the S is. A negative one falls."),
    PARAMETER(midpoint, 0.5, 0, "The centre of the S."),
};
static const wits_option bell_options[] = {
    PARAMETER(midpoint, 0.5, 0, "The x of the peak."),
    PARAMETER(width, 0.15, WITS_OPTION_POSITIVE, "The standard deviation."),
};
static const wits_option step_options[] = {
    PARAMETER(threshold, 0.5, 0, "The least x that gives 1."),
};
static const wits_option points_options[] = {
    {WITS_OPTION(witsi_curve, points, ELEMENT), .flags = WITS_OPTION_REQUIRED,
     .help = "Two or more [x, y], with x rising."},
};

static const wits_type_desc curve_shapes[SHAPE_COUNT] = {
    [LINEAR] = {.name = "linear", .help = "A straight line.", WITS_OPTIONS(witsi_curve, linear_options)},
    [POWER] = {.name = "power", .help = "x to a power.", WITS_OPTIONS(witsi_curve, power_options)},
    [LOGISTIC] = {.name = "logistic", .help = "An S: a soft threshold.", WITS_OPTIONS(witsi_curve, sigmoid_options)},
    [LOGIT] = {.name = "logit", .help = "Steep at both ends.", WITS_OPTIONS(witsi_curve, sigmoid_options)},
    [BELL] = {.name = "bell", .help = "A peak about one value.", WITS_OPTIONS(witsi_curve, bell_options)},
    [SMOOTHSTEP] = {.name = "smoothstep", .help = "Level at both ends.", .options_size = sizeof(witsi_curve)},
    [STEP] = {.name = "step", .help = "0 below a threshold, else 1.", WITS_OPTIONS(witsi_curve, step_options)},
    [POINTS] = {.name = "points", .help = "Lines through points.", WITS_OPTIONS(witsi_curve, points_options)},
};

static bool read_coordinate(const wits_element* element, float* coordinate)
{
    double number;
    if (!wits_element_number(element, &number) || fabs(number) > FLT_MAX) {
        return false;
    }
    *coordinate = (float)number;
    return true;
}

static void read_knots(wits_reader* reader, witsi_curve* curve)
{
    const wits_element* list = curve->points;
    if (list->kind != WITS_ELEMENT_LIST || list->count < 2) {
        witsi_read_error(reader, list->place, "points must be a list of two or more [x, y]");
        return;
    }
    witsi_knot* knots = wits_reader_allocate(reader, list->count * sizeof *knots);
    uint32_t count = 0;
    for (const wits_element* point = list->first; knots && point; point = point->next) {
        witsi_knot knot;
        if (point->kind != WITS_ELEMENT_LIST || point->count != 2 || !read_coordinate(point->first, &knot.x) ||
            !read_coordinate(point->first->next, &knot.y)) {
            witsi_read_error(reader, point->place, "a point must be two numbers: [x, y]");
        } else if (count > 0 && knot.x <= knots[count - 1].x) {
            witsi_read_error(reader, point->place, "the points' x must rise, but %g follows %g", knot.x,
                             knots[count - 1].x);
        } else {
            knots[count++] = knot;
        }
    }
    curve->knots = knots;
    curve->knot_count = count;
}

// Runs when a curve is loaded. It notes the shape, which the type's `user` points to, and parses any points.
static void check_curve(wits_reader* reader, const wits_item* item, void* options)
{
    witsi_curve* curve = options;
    curve->shape = (uint32_t)((const wits_type_desc*)item->type->desc.user - curve_shapes);
    if (curve->shape == LOGIT && curve->steepness == 0) {
        witsi_read_error(reader, item->place, "the steepness of logit cannot be 0");
    }
    if (curve->shape == POINTS && curve->points) {
        read_knots(reader, curve);
    }
}

wits_result witsi_curves_install(witsi_base* base)
{
    for (uint32_t shape = 0; shape < SHAPE_COUNT; shape++) {
        wits_type_desc type = curve_shapes[shape];
        type.struct_size = sizeof type;
        type.user = (void*)&curve_shapes[shape];
        type.check = check_curve;
        WITSI_TRY(witsi_types_add(base, WITS_SORT_CURVE, &type, NULL, 0));
    }
    return WITS_OK;
}

const witsi_curve* witsi_curve_of(const wits_item* item)
{
    static const witsi_curve identity = {.shape = LINEAR, .slope = 1};
    return item && item->type->desc.check == check_curve ? item->options : &identity;
}

static float logit_at(const witsi_curve* curve, float x)
{
    if (x <= 0 || x >= 1) {
        return (x >= 1) == (curve->steepness > 0) ? 1.0f : 0.0f;
    }
    return curve->midpoint + witsi_log(x / (1 - x)) / curve->steepness;
}

static float bell_at(const witsi_curve* curve, float x)
{
    float deviations = (x - curve->midpoint) / curve->width;
    return witsi_exp(-0.5f * deviations * deviations);
}

// Interpolates between the knots on each side of x, and is level beyond the first and the last.
static float points_at(const witsi_curve* curve, float x)
{
    WITSI_ASSERT(curve->knot_count > 0);
    const witsi_knot* left = curve->knots;
    const witsi_knot* last = &curve->knots[curve->knot_count - 1];
    while (left < last && x >= left[1].x) {
        left++;
    }
    if (left == last || x <= left->x) {
        return left->y;
    }
    // In doubles, where no difference of two floats overflows.
    double along = ((double)x - left->x) / ((double)left[1].x - left->x);
    return (float)(left->y + along * ((double)left[1].y - left->y));
}

static float unclamped_at(const witsi_curve* curve, float x)
{
    switch (curve->shape) {
    case POWER:
        return curve->exponent == 2 ? x * x : witsi_pow(x, curve->exponent);
    case LOGISTIC:
        return 1 / (1 + witsi_exp(curve->steepness * (curve->midpoint - x)));
    case LOGIT:
        return logit_at(curve, x);
    case BELL:
        return bell_at(curve, x);
    case SMOOTHSTEP:
        return x * x * (3 - 2 * x);
    case STEP:
        return x >= curve->threshold ? 1.0f : 0.0f;
    case POINTS:
        return points_at(curve, x);
    default:
        return curve->slope * x + curve->offset;
    }
}

float witsi_curve_at(const witsi_curve* curve, float x)
{
    return witsi_clamp(unclamped_at(curve, x), 0, 1);
}

float witsi_curve_value(const wits_item* curve, float x)
{
    return witsi_curve_at(witsi_curve_of(curve), witsi_clamp(x, 0, 1));
}

// A curve changes direction only at a bell's peak and at its knots, so its extremes lie there or at the ends.
void witsi_curve_range(const witsi_curve* curve, float from, float to, float* least, float* greatest)
{
    float first = witsi_curve_at(curve, from);
    float last = witsi_curve_at(curve, to);
    *least = witsi_min(first, last);
    *greatest = witsi_max(first, last);
    if (curve->shape == BELL && curve->midpoint >= from && curve->midpoint <= to) {
        *greatest = 1;
    }
    if (curve->shape == SMOOTHSTEP && from < to) { // Rounding can make this shape dip slightly as x rises.
        *least = witsi_max(*least - 1e-6f, 0);
        *greatest = witsi_min(*greatest + 1e-6f, 1);
    }
    for (uint32_t i = 0; i < curve->knot_count; i++) {
        if (curve->knots[i].x >= from && curve->knots[i].x <= to) {
            float y = witsi_clamp(curve->knots[i].y, 0, 1);
            *least = witsi_min(*least, y);
            *greatest = witsi_max(*greatest, y);
        }
    }
}
