// The stock considerations: the inputs by which a utility brain scores its behaviors.
#include "base/maths.h"
#include "blackboard/expression.h"
#include "brain/calls.h"
#include "nodes/nodes.h"
#include "wits/entity.h"
#include "wits/perception.h"
#include "wits/utility.h"

// Each input uses some of these.
typedef struct input_options {
    wits_name key;
    float value;
    int32_t sense;
    uint32_t attitude;
    wits_bool live;
} input_options;

#define INPUT_SUBJECT                                                                                                  \
    {                                                                                                                  \
        WITS_OPTION(input_options, key, KEY), .accepts = WITS_TYPE_BIT(WITS_TYPE_ENTITY),                              \
                                              .help = "The entity to ask about. The behavior's target if left out."    \
    }
#define INPUT_SENSE                                                                                                    \
    {                                                                                                                  \
        WITS_OPTION(input_options, sense, SENSE), .initial = WITS_SENSE_ANY, .help = "Any sense if left out."          \
    }
#define INPUT_KEY_NAME                                                                                                 \
    .name = "name", .type = WITS_OPTION_KEY, .offset = offsetof(input_options, key), .flags = WITS_OPTION_REQUIRED

static const wits_option constant_input_options[] = {
    {WITS_OPTION(input_options, value, FLOAT), .initial = 1, .help = "The number."},
};
static const wits_option key_input_options[] = {
    {INPUT_KEY_NAME, .accepts = WITS_TYPES_NUMBER | WITS_TYPE_BIT(WITS_TYPE_BOOL), .help = "The key to read."},
};
static const wits_option key_is_set_input_options[] = {
    {INPUT_KEY_NAME, .help = "The key to test."},
};
static const wits_option distance_input_options[] = {
    {WITS_OPTION(input_options, key, KEY), .accepts = WITS_TYPES_PLACE,
     .help = "The place to measure to. The behavior's target if left out."},
    {WITS_OPTION(input_options, live, BOOL), .help = "Use the true position, even with `use_known_positions`."},
};
static const wits_option stimulus_input_options[] = {INPUT_SENSE, INPUT_SUBJECT};
static const wits_option awareness_input_options[] = {INPUT_SUBJECT};
static const wits_option count_input_options[] = {
    INPUT_SENSE,
    {WITS_OPTION(input_options, attitude, FLAGS), .choices = WITS_ATTITUDE_CHOICES, .initial = WITS_ANY_ATTITUDE,
     .help = "Only targets that the agent regards so."},
};

typedef struct expression_input_options {
    const wits_expression* value;
} expression_input_options;

static const wits_option expression_input_table[] = {
    {WITS_OPTION(expression_input_options, value, EXPRESSION), .flags = WITS_OPTION_REQUIRED,
     .accepts = WITS_TYPES_NUMBER | WITSI_CONDITION, .help = "In it, `item` is the target that is being scored."},
};

static float input_expression(const wits_call* call)
{
    const wits_expression* expression = ((const expression_input_options*)call->options)->value;
    witsi_evaluation evaluation = witsi_evaluation_for(call->world, ((const witsi_frame*)call->frame)->brain->board);
    evaluation.item = call->target;
    double number = witsi_expr_number(expression->root, &evaluation);
    witsi_evaluation_end(&evaluation, expression, call->world);
    return isnan(number) ? WITS_NO_INPUT : (float)number;
}

static wits_entity input_subject(const wits_call* call)
{
    const input_options* options = call->options;
    return options->key ? wits_key_entity(call->world, call->agent, options->key) : call->target;
}

static float input_key_is_set(const wits_call* call)
{
    const input_options* options = call->options;
    return wits_key_is_set(call->world, call->agent, options->key);
}

static float input_distance(const wits_call* call)
{
    const input_options* options = call->options;
    wits_vec3 here, there;
    bool found = options->key ? wits_key_position(call->world, call->agent, options->key, options->live, &there)
                              : wits_locate(call->world, call->agent, call->target, options->live, &there);
    return found && wits_locate(call->world, call->agent, call->agent, true, &here) ? witsi_distance(here, there)
                                                                                    : WITS_NO_INPUT;
}

static float input_is_perceived(const wits_call* call)
{
    const input_options* options = call->options;
    wits_entity subject = input_subject(call);
    return subject.id != 0 ? (float)wits_perceives(call->world, call->agent, subject, options->sense) : WITS_NO_INPUT;
}

static bool stimulus_of_subject(const wits_call* call, wits_stimulus* stimulus)
{
    const input_options* options = call->options;
    wits_entity subject = input_subject(call);
    return subject.id != 0 && wits_get_stimulus(call->world, call->agent, subject, options->sense, stimulus);
}

static float input_stimulus_age(const wits_call* call)
{
    wits_stimulus stimulus;
    return stimulus_of_subject(call, &stimulus) ? (float)stimulus.age : WITS_NO_INPUT;
}

static float input_stimulus_strength(const wits_call* call)
{
    wits_stimulus stimulus;
    return stimulus_of_subject(call, &stimulus) ? stimulus.strength : WITS_NO_INPUT;
}

static float input_awareness(const wits_call* call)
{
    wits_entity subject = input_subject(call);
    return subject.id != 0 ? wits_awareness(call->world, call->agent, subject) : WITS_NO_INPUT;
}

static float input_perceived_count(const wits_call* call)
{
    const input_options* options = call->options;
    return (float)wits_list_targets(call->world, call->agent, options->sense, options->attitude, false, NULL, 0);
}

static float input_time_since_run(const wits_call* call)
{
    double seconds;
    return wits_utility_time_since_run(call->world, call->agent, call->behavior, &seconds) ? (float)seconds
                                                                                           : WITS_FULL_INPUT;
}

#define INPUT_OPTIONS(table) WITS_OPTIONS(input_options, table)

static const struct {
    wits_type_desc type;
    wits_consideration_callbacks callbacks;
} stock_inputs[] = {
    {.type = {.name = "constant", .help = "A fixed number.", INPUT_OPTIONS(constant_input_options)}},
    {.type = {.name = "key", .help = "A number key's value, or 1 or 0 for a bool.", INPUT_OPTIONS(key_input_options)}},
    {{.name = "key_is_set", .help = "1 if a key is set, else 0.", INPUT_OPTIONS(key_is_set_input_options)},
     {.input = input_key_is_set}},
    {{.name = "distance", .help = "Metres from the agent to a place.", INPUT_OPTIONS(distance_input_options)},
     {.input = input_distance, .reads_target = true}},
    {{.name = "is_perceived", .help = "1 while an entity is sensed, else 0.", INPUT_OPTIONS(stimulus_input_options)},
     {.input = input_is_perceived, .reads_target = true}},
    {{.name = "stimulus_age", .help = "Seconds since an entity was sensed.", INPUT_OPTIONS(stimulus_input_options)},
     {.input = input_stimulus_age, .reads_target = true}},
    {{.name = "stimulus_strength", .help = "How strongly it was sensed.", INPUT_OPTIONS(stimulus_input_options)},
     {.input = input_stimulus_strength, .reads_target = true}},
    {{.name = "awareness", .help = "How aware of an entity the agent is.", INPUT_OPTIONS(awareness_input_options)},
     {.input = input_awareness, .reads_target = true}},
    {{.name = "perceived_count", .help = "How many targets are perceived.", INPUT_OPTIONS(count_input_options)},
     {.input = input_perceived_count}},
    {{.name = "time_since_run", .help = "Seconds since this behavior last ended, or `input_max` if it has not run."},
     {.input = input_time_since_run}},
    {{.name = "expression",
      .help = "An expression's number, or 1 or 0 for a condition.",
      WITS_OPTIONS(expression_input_options, expression_input_table)},
     {.input = input_expression}},
};

wits_result witsi_install_considerations(wits_world* world)
{
    wits_result result = WITS_OK;
    for (uint32_t i = 0; i < WITS_COUNT(stock_inputs) && result == WITS_OK; i++) {
        wits_type_desc type = stock_inputs[i].type;
        wits_consideration_callbacks callbacks = stock_inputs[i].callbacks;
        type.struct_size = sizeof type;
        callbacks.struct_size = sizeof callbacks;
        callbacks.skippable = true;
        result = wits_register_consideration(world, &type, &callbacks);
    }
    return result;
}
