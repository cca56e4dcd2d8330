// Transforms that take a model's vertices into world space.
#pragma once
#include "formats.h"

typedef struct witsi_affine {
    double m[3][4];
} witsi_affine;

#define WITSI_IDENTITY ((witsi_affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

static inline witsi_affine witsi_affine_multiply(const witsi_affine* outer, const witsi_affine* inner)
{
    witsi_affine product = {0};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            for (int k = 0; k < 3; k++) {
                product.m[row][column] += outer->m[row][k] * inner->m[k][column];
            }
        }
        product.m[row][3] += outer->m[row][3];
    }
    return product;
}

// Mirroring turns faces over, so they must be wound the other way to keep floors up.
static inline bool witsi_affine_is_mirror(const witsi_affine* t)
{
    double determinant = 0;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        determinant += t->m[0][i] * (t->m[1][j] * t->m[2][k] - t->m[1][k] * t->m[2][j]);
    }
    return determinant < 0;
}

static inline wits_vec3 witsi_affine_apply(const witsi_affine* t, double x, double y, double z)
{
    float moved[3];
    for (int i = 0; i < 3; i++) {
        moved[i] = (float)(t->m[i][0] * x + t->m[i][1] * y + t->m[i][2] * z + t->m[i][3]);
    }
    return (wits_vec3){moved[0], moved[1], moved[2]};
}

// Scales to metres and turns the up axis to +Y. The file's unit and axis (0, 1 or 2, times `sign`) apply unless the
// caller gave its own.
static inline witsi_affine witsi_affine_to_world(const witsi_level_source* source, double unit, double axis,
                                                 double sign)
{
    if (source->up != WITS_UP_FROM_FILE) {
        axis = source->up - WITS_UP_X;
        sign = 1;
    }
    double scale = source->scale > 0 ? source->scale : unit, s = sign < 0 ? -scale : scale;
    if (axis == 0) {
        return (witsi_affine){{{0, -s, 0, 0}, {s, 0, 0, 0}, {0, 0, scale, 0}}};
    }
    if (axis == 2) {
        return (witsi_affine){{{scale, 0, 0, 0}, {0, 0, s, 0}, {0, -s, 0, 0}}};
    }
    return (witsi_affine){{{scale, 0, 0, 0}, {0, s, 0, 0}, {0, 0, s, 0}}};
}
