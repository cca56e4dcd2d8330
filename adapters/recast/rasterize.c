// Clips triangles to the columns of a heightfield.
#include "heightfield.h"

// A triangle that reaches less than this many cells into a column does not touch it.
#define TOUCH 1e-3
// Columns are tested for being inside a closed mesh a little off their centres, where no edge of a level lies.
#define SAMPLE_X 0.5013717
#define SAMPLE_Z 0.5007193
#define MAX_CLIPPED_CORNERS 12

enum { X, Y, Z };

typedef struct clipped {
    double corners[MAX_CLIPPED_CORNERS][3];
    uint32_t count;
} clipped;

typedef struct raster_triangle {
    clipped shape;
    double slope_x, slope_z; // The rise across one cell. Zero for an upright triangle.
    uint8_t face, degrees;
} raster_triangle;

// Keeps the part of a convex polygon that is beyond `limit` in the direction of `sign`.
static void clip(const clipped* in, int axis, double limit, double sign, clipped* out)
{
    out->count = 0;
    for (uint32_t i = 0, k = in->count - 1; i < in->count && out->count + 2 <= MAX_CLIPPED_CORNERS; k = i++) {
        const double *from = in->corners[k], *to = in->corners[i];
        double before = sign * (from[axis] - limit), after = sign * (to[axis] - limit);
        if ((before < 0) != (after < 0)) {
            double *crossing = out->corners[out->count++], part = before / (before - after);
            for (int j = 0; j < 3; j++) {
                crossing[j] = from[j] + (to[j] - from[j]) * part;
            }
            crossing[axis] = limit;
        }
        if (after >= 0) {
            memcpy(out->corners[out->count++], to, sizeof(double[3]));
        }
    }
}

static void clip_to_cell(const clipped* in, int axis, int32_t cell, clipped* out)
{
    clipped half;
    clip(in, axis, cell - 2 * TOUCH, 1, &half);
    clip(&half, axis, cell + 1 + 2 * TOUCH, -1, out);
}

typedef struct extent {
    double low, high;
} extent;

static const extent no_extent = {DBL_MAX, -DBL_MAX};

static extent extended(extent range, double value)
{
    return (extent){value < range.low ? value : range.low, value > range.high ? value : range.high};
}

static extent extent_of(const clipped* shape, int axis)
{
    extent range = no_extent;
    for (uint32_t i = 0; i < shape->count; i++) {
        range = extended(range, shape->corners[i][axis]);
    }
    return range;
}

// The field's cells that a range touches. One that lies on the line between two cells goes to the later.
static void cells_of(const witsi_heightfield* field, extent range, int32_t* first, int32_t* last)
{
    double low = floor(range.low + TOUCH), high = fmax(low, ceil(range.high - TOUCH) - 1);
    *first = (int32_t)fmin(fmax(low, 0), field->side);
    *last = (int32_t)fmax(fmin(high, field->side - 1), -1);
}

static double plane_height(const raster_triangle* triangle, double x, double z)
{
    const double* a = triangle->shape.corners[0];
    return a[Y] + triangle->slope_x * (x - a[X]) + triangle->slope_z * (z - a[Z]);
}

static bool covers(const clipped* triangle, double x, double z)
{
    uint32_t left = 0, right = 0;
    for (uint32_t i = 0; i < 3; i++) {
        const double *a = triangle->corners[i], *b = triangle->corners[(i + 1) % 3];
        double side = (a[X] - x) * (b[Z] - z) - (a[Z] - z) * (b[X] - x);
        left += side > 0;
        right += side < 0;
    }
    return left == 3 || right == 3;
}

static uint8_t part_of_cell(double part)
{
    return (uint8_t)(part < 0 ? 0 : part > 1 ? 255 : part * 255 + 0.5);
}

static witsi_fragment fragment_of(const raster_triangle* triangle, const clipped* piece, int32_t x, int32_t z)
{
    // Askew, so that no side of an ordinary level ties two corners for outermost.
    static const double directions[WITSI_FRAGMENT_POINTS][2] = {{7, 2}, {-2, 7}, {-7, -2}, {2, -7}};
    extent heights = extent_of(piece, Y);
    witsi_fragment fragment = {.low = (float)heights.low,
                               .high = (float)heights.high,
                               .middle = (float)plane_height(triangle, x + 0.5, z + 0.5),
                               .face = triangle->face,
                               .degrees = triangle->degrees};
    if (fragment.face & (WITSI_FACE_ENTERS | WITSI_FACE_LEAVES) &&
        !covers(&triangle->shape, x + SAMPLE_X, z + SAMPLE_Z)) {
        fragment.face &= WITSI_FACE_WALKABLE | WITSI_FACE_UNDERSIDE;
    }
    for (uint32_t k = 0; k < WITSI_FRAGMENT_POINTS; k++) {
        const double* best = piece->corners[0];
        for (uint32_t i = 1; i < piece->count; i++) {
            const double* corner = piece->corners[i];
            if ((corner[X] - best[X]) * directions[k][0] + (corner[Z] - best[Z]) * directions[k][1] > 0) {
                best = corner;
            }
        }
        fragment.points[k][0] = part_of_cell(best[X] - x);
        fragment.points[k][1] = part_of_cell(best[Z] - z);
    }
    return fragment;
}

static witsi_fragment whole_fragment(const raster_triangle* triangle, int32_t x, int32_t z)
{
    double middle = plane_height(triangle, x + 0.5, z + 0.5);
    double rise = (fabs(triangle->slope_x) + fabs(triangle->slope_z)) / 2;
    return (witsi_fragment){.low = (float)(middle - rise),
                            .high = (float)(middle + rise),
                            .middle = (float)middle,
                            .points = {{255, 255}, {0, 255}, {0, 0}, {255, 0}},
                            .face = triangle->face,
                            .degrees = triangle->degrees};
}

// The range of x in which a row's piece of a triangle reaches from one side of the row to the other.
static extent whole_part(const clipped* row, int32_t z)
{
    extent near = no_extent, far = no_extent;
    for (uint32_t i = 0; i < row->count; i++) {
        if (row->corners[i][Z] == z - 2 * TOUCH) {
            near = extended(near, row->corners[i][X]);
        } else if (row->corners[i][Z] == z + 1 + 2 * TOUCH) {
            far = extended(far, row->corners[i][X]);
        }
    }
    return (extent){fmax(near.low, far.low), fmin(near.high, far.high)};
}

static bool add_row(witsi_heightfield* field, const raster_triangle* triangle, int32_t z)
{
    clipped row, piece;
    clip_to_cell(&triangle->shape, Z, z, &row);
    int32_t first, last;
    cells_of(field, extent_of(&row, X), &first, &last);
    if (first <= last && !WITSI_LIST_RESERVE(field->fragments, (uint32_t)(last - first + 1))) {
        return false;
    }
    extent whole = whole_part(&row, z);
    for (int32_t x = first; x <= last; x++) {
        witsi_fragment* fragment = &field->fragments.items[field->fragments.count];
        if (x >= whole.low && x + 1 <= whole.high) {
            *fragment = whole_fragment(triangle, x, z);
        } else {
            clip_to_cell(&row, X, x, &piece);
            if (piece.count == 0) {
                continue;
            }
            *fragment = fragment_of(triangle, &piece, x, z);
        }
        fragment->column = witsi_column_at(field, x, z);
        field->fragments.count++;
    }
    return true;
}

static void to_field(const witsi_heightfield* field, wits_vec3 point, double out[3])
{
    out[X] = point.x / (double)field->config->cell - field->origin_x;
    out[Y] = point.y;
    out[Z] = point.z / (double)field->config->cell - field->origin_z;
}

static bool add_triangle(witsi_heightfield* field, const wits_mesh* mesh, uint32_t index, uint8_t face)
{
    raster_triangle triangle;
    triangle.shape.count = 3;
    triangle.face = face;
    for (uint32_t k = 0; k < 3; k++) {
        to_field(field, mesh->vertices[mesh->indices[3 * index + k]], triangle.shape.corners[k]);
    }
    double normal[3];
    witsi_triangle_normal(mesh, index, normal);
    float run = (float)sqrt(normal[X] * normal[X] + normal[Z] * normal[Z]);
    triangle.degrees = (uint8_t)(atan2f(run, fabsf((float)normal[Y])) * WITSI_DEGREES_PER_RADIAN + 0.5f);
    triangle.slope_x = normal[Y] != 0 ? -normal[X] / normal[Y] * field->config->cell : 0;
    triangle.slope_z = normal[Y] != 0 ? -normal[Z] / normal[Y] * field->config->cell : 0;
    int32_t first, last;
    cells_of(field, extent_of(&triangle.shape, Z), &first, &last);
    bool ok = true;
    for (int32_t z = first; ok && z <= last; z++) {
        ok = add_row(field, &triangle, z);
    }
    return ok;
}

// Fills the columns whose centres are in the box.
static bool add_solid(witsi_heightfield* field, const wits_box* box)
{
    double low[3], high[3];
    to_field(field, box->min, low);
    to_field(field, box->max, high);
    int32_t first_x = (int32_t)fmax(ceil(low[X] - 0.5), 0),
            last_x = (int32_t)fmin(floor(high[X] - 0.5), field->side - 1);
    int32_t first_z = (int32_t)fmax(ceil(low[Z] - 0.5), 0),
            last_z = (int32_t)fmin(floor(high[Z] - 0.5), field->side - 1);
    witsi_fragment fragment = {.low = box->min.y, .high = box->max.y, .degrees = 90};
    memset(fragment.points, 128, sizeof fragment.points);
    bool ok = true;
    for (int32_t z = first_z; ok && z <= last_z; z++) {
        for (int32_t x = first_x; ok && x <= last_x; x++) {
            fragment.column = witsi_column_at(field, x, z);
            ok = WITSI_LIST_ADD(field->fragments, fragment);
        }
    }
    return ok;
}

// A Shell sort, which is an insertion sort for the few fragments that most columns have.
static void sort_column(witsi_fragment* fragments, uint32_t count)
{
    uint32_t gap = 1;
    while (gap < count / 9) {
        gap = 3 * gap + 1;
    }
    for (; gap > 0; gap /= 3) {
        for (uint32_t i = gap; i < count; i++) {
            witsi_fragment fragment = fragments[i];
            uint32_t at = i;
            for (; at >= gap && fragments[at - gap].low > fragment.low; at -= gap) {
                fragments[at] = fragments[at - gap];
            }
            fragments[at] = fragment;
        }
    }
}

// A counting sort by column, and then each column by height.
static bool sort_fragments(witsi_heightfield* field)
{
    uint32_t columns = (uint32_t)(field->side * field->side), count = field->fragments.count;
    uint32_t* first = field->first_fragment = calloc(columns + 2, sizeof *first);
    witsi_fragment* sorted = witsi_calloc(count, sizeof *sorted);
    if (!first || !sorted) {
        free(sorted);
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        first[field->fragments.items[i].column + 2]++;
    }
    for (uint32_t i = 0; i < columns; i++) {
        first[i + 2] += first[i + 1];
    }
    for (uint32_t i = 0; i < count; i++) {
        sorted[first[field->fragments.items[i].column + 1]++] = field->fragments.items[i];
    }
    free(field->fragments.items);
    field->fragments.items = sorted;
    field->fragments.capacity = count;
    for (uint32_t i = 0; i < columns; i++) {
        sort_column(sorted + first[i], first[i + 1] - first[i]);
    }
    return true;
}

bool witsi_rasterize(witsi_heightfield* field, const wits_mesh* mesh, const uint8_t* faces, const uint32_t* items,
                     uint32_t item_count)
{
    bool ok = WITSI_LIST_RESERVE(field->fragments, (uint32_t)(2 * field->side * field->side));
    for (uint32_t i = 0; ok && i < item_count; i++) {
        ok = items[i] < mesh->triangle_count ? add_triangle(field, mesh, items[i], faces[items[i]])
                                             : add_solid(field, &mesh->solids[items[i] - mesh->triangle_count]);
    }
    return ok && sort_fragments(field);
}
