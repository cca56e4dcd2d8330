// Response curves: each maps 0..1 to 0..1. Considerations and query tests name them as items of WITS_SORT_CURVE.
#pragma once
#include "base/options.h"

typedef struct witsi_knot {
    float x, y;
} witsi_knot;

// The options struct of every curve type.
typedef struct witsi_curve {
    uint32_t shape;
    uint32_t knot_count;
    union {
        float slope, exponent, steepness, width, threshold;
    };
    union {
        float offset, midpoint;
    };
    const witsi_knot* knots;
    const wits_element* points;
} witsi_curve;

wits_result witsi_curves_install(witsi_base* base);

// The curve of an item. Null, and a type that a file only declares, stand for the line y = x.
const witsi_curve* witsi_curve_of(const wits_item* item);

// `x` is from 0 to 1, and so is the result.
float witsi_curve_at(const witsi_curve* curve, float x);

// The same for an item, which may be null. `x` is clamped to 0..1.
float witsi_curve_value(const wits_item* curve, float x);

// Bounds on the values between two inputs.
void witsi_curve_range(const witsi_curve* curve, float from, float to, float* least, float* greatest);
