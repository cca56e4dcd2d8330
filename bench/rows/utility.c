// Agents that all rethink in every step, over 32 behaviors of 6 considerations each, on 16 needs that drift.
//
// Selection is `best` with no commitment, so each agent must run its highest-scoring behavior after every step, and
// both sides can be compared. The variant "committed" keeps the default commitment, and "volatile" draws every need
// anew in each step, so that nearly every agent changes its behavior. "scalar" uses no SIMD.
#include "wits/utility.h"
#include "bench.h"
#include "wits/wits.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BEHAVIORS 32
#define CONSIDERATIONS 6
#define NEEDS 16
#define NEED_RANGE 100.0f
#define DRIFT 1.0f // The most that a need changes in a step.
#define NEAR_TIE 0.0001f
#define NOTHING UINT32_MAX

// The baseline: a function pointer for each consideration, and the C library's curves.
typedef struct consideration consideration;
struct consideration {
    float (*curve)(const consideration* self, float x);
    uint32_t need;
    float low, high, scale; // Of the input.
    float first, second;
    bool invert;
};

typedef struct behavior {
    consideration considerations[CONSIDERATIONS];
    float weight;
} behavior;

static float linear(const consideration* self, float x)
{
    return self->first * x + self->second;
}

static float power(const consideration* self, float x)
{
    return powf(x, self->first);
}

static float logistic(const consideration* self, float x)
{
    return 1 / (1 + expf(self->first * (self->second - x)));
}

static float bell(const consideration* self, float x)
{
    float deviations = (x - self->second) / self->first;
    return expf(-0.5f * deviations * deviations);
}

static float smoothstep(const consideration* self, float x)
{
    (void)self;
    return x * x * (3 - 2 * x);
}

// Clamping before scaling compiles to no branch. The curves here all stay within 0 and 1.
static float normalized(const consideration* c, float raw)
{
    raw = raw > c->low ? raw : c->low;
    raw = raw < c->high ? raw : c->high;
    return (raw - c->low) * c->scale;
}

static float score_behavior(const behavior* scored, const float* needs)
{
    float sum = 0;
    for (const consideration* c = scored->considerations; c < scored->considerations + CONSIDERATIONS; c++) {
        float y = c->curve(c, normalized(c, needs[c->need]));
        sum += c->invert ? 1 - y : y;
    }
    return sum * (1.0f / CONSIDERATIONS) * scored->weight;
}

typedef struct villager {
    float needs[NEEDS];
    uint32_t running;
} villager;

typedef struct contest {
    behavior behaviors[BEHAVIORS];
    float commitment;
    bool is_volatile;
    uint32_t count;
    villager* villagers;
    wits_world* world;
    wits_entity* agents;
    wits_name keys[NEEDS];
    uint64_t seed, changes, decisions;
    char yaml[65536];
} contest;

static void decide_by_hand(void* context)
{
    contest* state = context;
    for (villager* agent = state->villagers; agent < state->villagers + state->count; agent++) {
        uint32_t best = NOTHING;
        float best_score = 0;
        float to_beat = 0;
        for (uint32_t i = 0; i < BEHAVIORS; i++) {
            float score = score_behavior(&state->behaviors[i], agent->needs);
            if (i == agent->running) {
                to_beat = score * (1 + state->commitment);
            } else if (score > best_score) {
                best = i;
                best_score = score;
            }
        }
        agent->running = best_score > to_beat ? best : agent->running;
    }
}

static void decide_with_wits(void* context)
{
    contest* state = context;
    bench_check(state->world, wits_step(state->world, 0.5));
    uint32_t count;
    const wits_event* events = wits_events(state->world, &count);
    for (uint32_t i = 0; i < count; i++) {
        state->changes += events[i].kind == WITS_EVENT_BEHAVIOR_STARTED;
    }
    state->decisions += state->count;
}

static float between(contest* state, float low, float high)
{
    return low + bench_random(&state->seed) * (high - low);
}

static void change_needs(void* context)
{
    contest* state = context;
    for (uint32_t i = 0; i < state->count; i++) {
        for (uint32_t need = 0; need < NEEDS; need++) {
            float* value = &state->villagers[i].needs[need];
            *value = state->is_volatile ? between(state, 0, NEED_RANGE)
                                        : fminf(fmaxf(*value + between(state, -DRIFT, DRIFT), 0), NEED_RANGE);
            bench_check(state->world,
                        wits_key_set(state->world, state->agents[i], state->keys[need], wits_float_value(*value)));
        }
    }
}

// After a near-tie the baseline takes our choice, so that the two go on from the same state.
static bool same_choices(void* context)
{
    contest* state = context;
    bool same = true;
    for (uint32_t i = 0; i < state->count; i++) {
        villager* agent = &state->villagers[i];
        wits_running_behavior ours;
        if (!wits_utility_running(state->world, state->agents[i], &ours) || agent->running == NOTHING) {
            return false;
        }
        float one = score_behavior(&state->behaviors[ours.index], agent->needs);
        float other = score_behavior(&state->behaviors[agent->running], agent->needs);
        float ratio = fmaxf(one, other) / fminf(one, other);
        same = same && (ratio < 1 + NEAR_TIE || fabsf(ratio - (1 + state->commitment)) < NEAR_TIE);
        agent->running = ours.index;
    }
    return same;
}

__attribute__((format(printf, 2, 3))) static void write_yaml(contest* state, const char* format, ...)
{
    size_t length = strlen(state->yaml);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(state->yaml + length, sizeof state->yaml - length, format, arguments);
    va_end(arguments);
}

static void invent_consideration(contest* state, consideration* c)
{
    c->need = (uint32_t)between(state, 0, NEEDS);
    c->low = between(state, 0, 0.2f * NEED_RANGE);
    c->high = between(state, 0.8f * NEED_RANGE, NEED_RANGE);
    c->scale = 1 / (c->high - c->low);
    c->invert = between(state, 0, 1) < 0.5f;
    c->second = between(state, 0.3f, 0.7f);
    write_yaml(state, "{key: {name: need%u, input_min: %.9g, input_max: %.9g, invert: %s, curve: ", c->need, c->low,
               c->high, c->invert ? "true" : "false");
    switch ((int)between(state, 0, 5)) {
    case 0:
        c->curve = linear;
        c->first = between(state, 0.5f, 1);
        c->second = (1 - c->first) / 2;
        write_yaml(state, "{linear: {slope: %.9g, offset: %.9g}}}},", c->first, c->second);
        break;
    case 1:
        c->curve = power;
        c->first = between(state, 0.5f, 3);
        write_yaml(state, "{power: %.9g}}},", c->first);
        break;
    case 2:
        c->curve = logistic;
        c->first = between(state, 5, 15);
        write_yaml(state, "{logistic: {steepness: %.9g, midpoint: %.9g}}}},", c->first, c->second);
        break;
    case 3:
        c->curve = bell;
        c->first = between(state, 0.15f, 0.3f);
        write_yaml(state, "{bell: {width: %.9g, midpoint: %.9g}}}},", c->first, c->second);
        break;
    default:
        c->curve = smoothstep;
        write_yaml(state, "smoothstep}},");
    }
}

static void invent_archetype(contest* state)
{
    write_yaml(state, "{schemas: {needs: {keys: {");
    for (uint32_t need = 0; need < NEEDS; need++) {
        char name[16];
        snprintf(name, sizeof name, "need%u", need);
        state->keys[need] = wits_name_of(name);
        write_yaml(state, "%s: float,", name);
    }
    write_yaml(state, "}}}, agents: {villager: {archetype: villager}},\n");
    write_yaml(state, "archetypes: {villager: {schema: needs, selection: best, commitment: %g, behaviors: [",
               state->commitment);
    for (uint32_t i = 0; i < BEHAVIORS; i++) {
        state->behaviors[i].weight = between(state, 0.9f, 1.1f);
        write_yaml(state, "\n{name: behavior%u, weight: %.9g, actions: [{wait: 100000}], considerations: [", i,
                   state->behaviors[i].weight);
        for (uint32_t j = 0; j < CONSIDERATIONS; j++) {
            invent_consideration(state, &state->behaviors[i].considerations[j]);
        }
        write_yaml(state, "]},");
    }
    write_yaml(state, "]}}}");
}

static void populate(contest* state, bool scalar)
{
    wits_world_desc desc;
    wits_world_defaults(&desc, sizeof desc);
    desc.scalar = scalar;
    bench_check(NULL, wits_world_create(&desc, &state->world));
    bench_load(state->world, state->yaml);
    wits_events_subscribe(state->world, WITS_EVENT_BIT(WITS_EVENT_BEHAVIOR_STARTED));
    state->villagers = bench_allocate(state->count, sizeof *state->villagers);
    state->agents = bench_allocate(state->count, sizeof *state->agents);
    for (uint32_t i = 0; i < state->count; i++) {
        bench_check(state->world, wits_spawn(state->world, wits_name_of("villager"), NULL, &state->agents[i]));
        state->villagers[i].running = NOTHING;
        for (uint32_t need = 0; need < NEEDS; need++) {
            state->villagers[i].needs[need] = between(state, 0, NEED_RANGE);
        }
    }
}

BENCH_ROW(utility)
{
    bool committed = options->variant && strcmp(options->variant, "committed") == 0;
    bool is_volatile = options->variant && strcmp(options->variant, "volatile") == 0;
    bool scalar = options->variant && strcmp(options->variant, "scalar") == 0;
    if (options->variant && !committed && !is_volatile && !scalar) {
        return false;
    }
    contest* state = bench_allocate(1, sizeof *state);
    state->commitment = committed ? 0.25f : 0;
    state->is_volatile = is_volatile;
    state->count = options->agents ? options->agents : 10000;
    state->seed = 1;
    invent_archetype(state);
    populate(state, scalar);
    change_needs(state);
    decide_by_hand(state);
    decide_with_wits(state);
    state->changes = state->decisions = 0;

    bench_duel duel = {state, change_needs, decide_with_wits, decide_by_hand, same_choices, .warm_up = 5, .rounds = 60};
    bench_alternate(&duel, result);
    result->unit = "ns per decision";
    result->ours *= 1e6 / state->count;
    result->baseline *= 1e6 / state->count;
    snprintf(result->note, sizeof result->note, "%.1f%% of decisions change the behavior",
             100.0 * (double)state->changes / (double)state->decisions);

    wits_world_destroy(state->world);
    free(state->villagers);
    free(state->agents);
    free(state);
    return true;
}
