// The expectation `apart`: no two movers on one floor come nearer than a distance.
#include "sandbox/box.h"
#include "sandbox/motion.h"

// A body that was placed exactly at the limit may be a rounding error inside it.
#define SPACING_TOLERANCE 0.0001f

typedef struct closest_pair {
    sandbox_pair pair;
    bool found;
} closest_pair;

static void keep_closest(void* user, const sandbox_pair* pair)
{
    closest_pair* closest = user;
    if (!closest->found || pair->distance < closest->pair.distance) {
        *closest = (closest_pair){*pair, true};
    }
}

// The tally counts the steps that broke the rule, and words the worst of them.
static void tally_closest(sandbox* box, expectation* e, const sandbox_pair* pair)
{
    tally* t = &e->tally;
    wits_transform body;
    if ((t->matches++ > 0 && pair->distance >= t->closest) ||
        wits_get_transforms(box->world, pair->entities, &body, 1) != WITS_OK) {
        return;
    }
    t->closest = pair->distance;
    sandbox_text_clear(&t->seen);
    sandbox_text_format(&t->seen, "    %s and %s were ", sandbox_name(box, pair->entities[0]),
                        sandbox_name(box, pair->entities[1]));
    sandbox_text_number(&t->seen, pair->distance, 3);
    sandbox_text_format(&t->seen, " m apart at %.2f s, near ", wits_now(box->world));
    sandbox_value_json(box, wits_vector_value(body.position), &t->seen);
}

wits_result tally_spacing(sandbox* box)
{
    double now = wits_now(box->world);
    for (uint32_t i = 0; i < box->scene.expectations.count; i++) {
        expectation* e = &box->scene.expectations.items[i];
        closest_pair closest = {0};
        if (e->apart <= 0 || now < e->from - DUE_MARGIN || now > e->to + DUE_MARGIN) {
            continue;
        }
        if (!sandbox_close_pairs(box, (float)e->apart - SPACING_TOLERANCE, 0, keep_closest, &closest)) {
            return box_fail(box, WITS_ERROR_NO_MEMORY, "out of memory");
        }
        if (closest.found) {
            tally_closest(box, e, &closest.pair);
        }
    }
    return WITS_OK;
}

void judge_spacing(const expectation* e, sandbox_text* out)
{
    if (e->tally.matches > 0) {
        sandbox_text_format(out, "%s\n    some were too near after %u of the steps\n", sandbox_text_get(&e->tally.seen),
                            e->tally.matches);
    }
}
