// The stock tasks that act on perception. Each finishes at once.
#include "nodes/nodes.h"
#include "wits/blackboard.h"
#include "wits/entity.h"
#include "wits/senses.h"

typedef struct make_noise_options {
    float loudness, max_range;
    wits_name tag;
} make_noise_options;

static const wits_option make_noise_table[] = {
    {WITS_OPTION(make_noise_options, loudness, FLOAT), .initial = 1, .help = "Scales the range at which it is heard."},
    {WITS_OPTION(make_noise_options, max_range, FLOAT), .flags = WITS_OPTION_NOT_NEGATIVE, .unit = "m",
     .help = "How far it carries at loudness 1. 0 is no limit."},
    {WITS_OPTION(make_noise_options, tag, NAME), .help = "Passed on in the stimulus."},
};

static wits_status make_noise_start(const wits_call* call)
{
    const make_noise_options* options = call->options;
    wits_noise_report noise = {sizeof noise,       {0, 0, 0},   options->loudness,
                               options->max_range, call->agent, options->tag};
    wits_locate(call->world, call->agent, call->agent, true, &noise.position);
    return witsi_status_of(wits_report_noise(call->world, &noise));
}

typedef struct report_to_team_options {
    wits_name key, tag;
    float range, strength;
    wits_bool live;
} report_to_team_options;

static const wits_option report_to_team_table[] = {
    {WITS_OPTION(report_to_team_options, key, KEY), .flags = WITS_OPTION_REQUIRED, .accepts = WITS_TYPES_PLACE,
     .help = "The entity or place to report."},
    {WITS_OPTION(report_to_team_options, range, FLOAT), .flags = WITS_OPTION_NOT_NEGATIVE, .unit = "m",
     .help = "How far the report reaches. 0 is unlimited."},
    {WITS_OPTION(report_to_team_options, strength, FLOAT), .initial = 1, .help = "The stimulus' strength."},
    {WITS_OPTION(report_to_team_options, tag, NAME), .help = "Passed on in the stimulus."},
    {WITS_OPTION(report_to_team_options, live, BOOL),
     .help = "Report where the entity really is, even under use_known_positions."},
};

static wits_status report_to_team_start(const wits_call* call)
{
    const report_to_team_options* options = call->options;
    wits_team_report report = {
        .struct_size = sizeof report,
        .broadcaster = call->agent,
        .target = wits_key_entity(call->world, call->agent, options->key),
        .range = options->range,
        .strength = options->strength,
        .tag = options->tag,
    };
    if (!wits_key_position(call->world, call->agent, options->key, options->live, &report.position)) {
        return WITS_BAD_CONTEXT;
    }
    return witsi_status_of(wits_report_to_team(call->world, &report));
}

typedef struct forget_options {
    wits_name key;
} forget_options;

static const wits_option forget_table[] = {
    {WITS_OPTION(forget_options, key, KEY), .flags = WITS_OPTION_REQUIRED, .accepts = WITS_TYPE_BIT(WITS_TYPE_ENTITY),
     .help = "The target to forget."},
};

static wits_status forget_start(const wits_call* call)
{
    wits_entity target = wits_key_entity(call->world, call->agent, ((const forget_options*)call->options)->key);
    return target.id != 0 ? witsi_status_of(wits_forget(call->world, call->agent, target)) : WITS_BAD_CONTEXT;
}

typedef struct set_sense_enabled_options {
    int32_t sense;
    wits_bool enabled;
} set_sense_enabled_options;

static const wits_option set_sense_enabled_table[] = {
    {WITS_OPTION(set_sense_enabled_options, sense, SENSE), .flags = WITS_OPTION_REQUIRED,
     .help = "One of the agent's senses."},
    {WITS_OPTION(set_sense_enabled_options, enabled, BOOL), .initial = 1, .help = "Whether it is to be on."},
};

static wits_status set_sense_enabled_start(const wits_call* call)
{
    const set_sense_enabled_options* options = call->options;
    return witsi_status_of(wits_set_sense_enabled(call->world, call->agent, options->sense, options->enabled));
}

wits_result witsi_install_perception_tasks(wits_world* world)
{
    static const witsi_stock_task tasks[] = {
        {{.name = "make_noise",
          .help = "Makes a noise where the agent stands.",
          WITS_OPTIONS(make_noise_options, make_noise_table)},
         {.start = make_noise_start}},
        {{.name = "report_to_team",
          .help = "Tells the agent's teammates of a target.",
          WITS_OPTIONS(report_to_team_options, report_to_team_table)},
         {.start = report_to_team_start}},
        {{.name = "forget",
          .help = "Deletes the agent's record of a target.",
          WITS_OPTIONS(forget_options, forget_table)},
         {.start = forget_start}},
        {{.name = "set_sense_enabled",
          .help = "Switches one of the agent's senses.",
          WITS_OPTIONS(set_sense_enabled_options, set_sense_enabled_table)},
         {.start = set_sense_enabled_start}},
    };
    return witsi_install_tasks(world, tasks, WITS_COUNT(tasks));
}
