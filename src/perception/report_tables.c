// The arguments of each report, in the order of its rule.
#include "perception/tables.h"

#define NEEDED .flags = WITS_OPTION_REQUIRED
#define NEVER_NEGATIVE .flags = WITS_OPTION_NOT_NEGATIVE
#define MAY_BE_OMITTED .initial_vector = {WITS_OMITTED, WITS_OMITTED, WITS_OMITTED}
#define TAG_OF(report) WITS_OPTION(report, tag, NAME), .help = "Passed on in the stimulus."

static const wits_option noise_arguments[] = {
    {WITS_OPTION(wits_noise_report, position, VECTOR), NEEDED, .help = "Where the noise is made."},
    {WITS_OPTION(wits_noise_report, loudness, FLOAT), .initial = 1, .help = "Scales the range at which it is heard."},
    {WITS_OPTION(wits_noise_report, instigator, ENTITY), .help = "Who made it."},
    {WITS_OPTION(wits_noise_report, max_range, FLOAT), NEVER_NEGATIVE, .unit = "m",
     .help = "How far it carries at loudness 1. 0 is no limit."},
    {TAG_OF(wits_noise_report)},
};

const wits_type_desc witsi_noise_table = {
    .name = "report_noise", .help = "Makes a noise.", WITS_OPTIONS(wits_noise_report, noise_arguments)};

static const wits_option damage_arguments[] = {
    {WITS_OPTION(wits_damage_report, victim, ENTITY), NEEDED, .help = "Who was hurt."},
    {WITS_OPTION(wits_damage_report, instigator, ENTITY), .help = "Who did it."},
    {WITS_OPTION(wits_damage_report, amount, FLOAT), NEVER_NEGATIVE, .initial = 1, .help = "The stimulus' strength."},
    {WITS_OPTION(wits_damage_report, origin, VECTOR), MAY_BE_OMITTED,
     .help = "Where it came from. If omitted, the instigator's position, or else the victim's."},
    {WITS_OPTION(wits_damage_report, hit_position, VECTOR), MAY_BE_OMITTED,
     .help = "Where it hit. If omitted, the victim's position."},
    {TAG_OF(wits_damage_report)},
};

const wits_type_desc witsi_damage_table = {
    .name = "report_damage", .help = "Tells a victim of damage.", WITS_OPTIONS(wits_damage_report, damage_arguments)};

static const wits_option touch_arguments[] = {
    {WITS_OPTION(wits_touch_report, receiver, ENTITY), NEEDED, .help = "Who feels the touch."},
    {WITS_OPTION(wits_touch_report, other, ENTITY), NEEDED, .help = "What it touched."},
    {WITS_OPTION(wits_touch_report, position, VECTOR), MAY_BE_OMITTED,
     .help = "The contact point. If omitted, midway between their centres."},
    {WITS_OPTION(wits_touch_report, mutual, BOOL), .help = "The other feels it too."},
};

const wits_type_desc witsi_touch_table = {
    .name = "report_touch", .help = "Tells a listener of a contact.", WITS_OPTIONS(wits_touch_report, touch_arguments)};

static const wits_option team_arguments[] = {
    {WITS_OPTION(wits_team_report, broadcaster, ENTITY), NEEDED, .help = "Whose team is told."},
    {WITS_OPTION(wits_team_report, target, ENTITY), .help = "Who is reported."},
    {WITS_OPTION(wits_team_report, position, VECTOR), MAY_BE_OMITTED,
     .help = "Where the target is. If omitted, where the broadcaster takes it to be."},
    {WITS_OPTION(wits_team_report, range, FLOAT), NEVER_NEGATIVE, .unit = "m",
     .help = "How far from the broadcaster it reaches. 0 is unlimited."},
    {WITS_OPTION(wits_team_report, info_age, SECONDS), NEVER_NEGATIVE, .unit = "s",
     .help = "How old the information is."},
    {WITS_OPTION(wits_team_report, strength, FLOAT), .initial = 1, .help = "The stimulus' strength."},
    {TAG_OF(wits_team_report)},
};

const wits_type_desc witsi_team_table = {
    .name = "report_to_team", .help = "Tells teammates of a target.", WITS_OPTIONS(wits_team_report, team_arguments)};

static const wits_option prediction_arguments[] = {
    {WITS_OPTION(wits_prediction_request, requester, ENTITY), NEEDED, .help = "Who gets the stimulus."},
    {WITS_OPTION(wits_prediction_request, target, ENTITY), NEEDED, .help = "Whose position is predicted."},
    {WITS_OPTION(wits_prediction_request, seconds, FLOAT), NEVER_NEGATIVE, .unit = "s", .help = "How far ahead."},
};

const wits_type_desc witsi_prediction_table = {.name = "request_prediction",
                                               .help = "Asks where a target will be.",
                                               WITS_OPTIONS(wits_prediction_request, prediction_arguments)};

static const wits_option stimulus_arguments[] = {
    {WITS_OPTION(wits_stimulus_report, listener, ENTITY), NEEDED, .help = "Who gets the stimulus."},
    {WITS_OPTION(wits_stimulus_report, sense, SENSE), NEEDED, .help = "One of the listener's senses."},
    {WITS_OPTION(wits_stimulus_report, target, ENTITY), .help = "Who it is about."},
    {WITS_OPTION(wits_stimulus_report, sensed, BOOL), .initial = 1, .help = "False loses the target."},
    {WITS_OPTION(wits_stimulus_report, strength, FLOAT), .initial = 1, .help = "The stimulus' strength."},
    {WITS_OPTION(wits_stimulus_report, position, VECTOR), MAY_BE_OMITTED,
     .help = "Where it is sensed. If omitted, the target's position, or else the listener's."},
    {WITS_OPTION(wits_stimulus_report, receiver_position, VECTOR), MAY_BE_OMITTED,
     .help = "Where it is sensed from. If omitted, the listener's eye."},
    {TAG_OF(wits_stimulus_report)},
    {WITS_OPTION(wits_stimulus_report, age, SECONDS), NEVER_NEGATIVE, .unit = "s", .help = "Its age on arrival."},
    {WITS_OPTION(wits_stimulus_report, delay, SECONDS), NEVER_NEGATIVE, .unit = "s",
     .help = "The time until it arrives."},
};

const wits_type_desc witsi_stimulus_table = {.name = "add_stimulus",
                                             .help = "Gives a listener a stimulus, whatever the range and attitude.",
                                             WITS_OPTIONS(wits_stimulus_report, stimulus_arguments)};
