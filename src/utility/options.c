// The option tables of archetypes, behaviors, considerations and target sources.
#include "utility/options.h"

#include "base/world.h"

#define COMBINE_CHOICES "average|product|geometric_mean"

#define OF_ARCHETYPE(field, type) WITS_OPTION(witsi_archetype_options, field, type)
static const wits_option archetype_options[] = {
    {OF_ARCHETYPE(behaviors, ELEMENT), .flags = WITS_OPTION_REQUIRED,
     .help = "Its behaviors in order, each written out or named from the `behaviors` section."},
    {OF_ARCHETYPE(schema, REFERENCE), .accepts = WITS_SECTION_SCHEMAS, .help = "The keys that its behaviors use."},
    {OF_ARCHETYPE(combine, CHOICE), .choices = COMBINE_CHOICES,
     .help = "How the values of a behavior's considerations make its score."},
    {OF_ARCHETYPE(compensate, BOOL), .initial = 1,
     .help = "Offsets the way that a product shrinks as considerations are added."},
    {OF_ARCHETYPE(selection, CHOICE), .choices = "best|random_in_range|weighted_in_range",
     .initial = WITSI_SELECT_RANDOM, .help = "How one of the best behaviors is picked."},
    {OF_ARCHETYPE(selection_range, FLOAT), .flags = WITS_OPTION_NOT_NEGATIVE, .initial = 0.15,
     .help = "How far below the best score a behavior may be and still be picked."},
    {OF_ARCHETYPE(min_score, FLOAT), .help = "A score must exceed this."},
    {OF_ARCHETYPE(rethink_interval, SECONDS), .flags = WITS_OPTION_NOT_NEGATIVE, .initial = 0.5, .unit = "s",
     .help = "The time between scorings while a behavior runs. Zero leaves only the triggers."},
    {OF_ARCHETYPE(commitment, FLOAT), .flags = WITS_OPTION_NOT_NEGATIVE, .initial = 0.25,
     .help = "The fraction by which a rival must beat the running behavior."},
    {OF_ARCHETYPE(idle_interval, SECONDS), .flags = WITS_OPTION_NOT_NEGATIVE, .initial = 0.25, .unit = "s",
     .help = "The time between scorings while nothing is eligible."},
    {OF_ARCHETYPE(fallback, ELEMENT), .help = "A behavior, written out or named, that runs when nothing is eligible."},
    {OF_ARCHETYPE(rethink_keys, NAMES), .help = "A change to one of these keys has the behaviors scored at once."},
    {OF_ARCHETYPE(rethink_messages, NAMES), .help = "So does a message of one of these types."},
    {OF_ARCHETYPE(rethink_on_perception, BOOL), .initial = 1, .help = "So does any update from the agent's senses."},
};

#define OF_BEHAVIOR(field, type) WITS_OPTION(witsi_behavior_options, field, type)
static const wits_option behavior_options[] = {
    {OF_BEHAVIOR(name, NAME),
     .help = "Unique in its archetype. A shared behavior has the name that it is filed under."},
    {OF_BEHAVIOR(considerations, ITEMS), .accepts = WITS_SORT_CONSIDERATION, .help = "What scores or vetoes it."},
    {OF_BEHAVIOR(actions, ITEMS), .accepts = WITS_SORT_TASK, .help = "The tasks that it runs, in order."},
    {OF_BEHAVIOR(weight, FLOAT), .flags = WITS_OPTION_NOT_NEGATIVE, .initial = 1, .help = "Multiplies its score."},
    {OF_BEHAVIOR(priority, INT), .help = "Its tier. An eligible behavior of a higher tier always wins."},
    {OF_BEHAVIOR(combine, CHOICE), .choices = COMBINE_CHOICES, .help = "If given, replaces the archetype's `combine`."},
    {OF_BEHAVIOR(cooldown, SECONDS), .flags = WITS_OPTION_NOT_NEGATIVE, .unit = "s",
     .help = "How long it is barred after it ends."},
    {OF_BEHAVIOR(failure_cooldown, SECONDS), .flags = WITS_OPTION_NOT_NEGATIVE, .initial = 0.5, .unit = "s",
     .help = "How long it is barred after it fails, if that is longer."},
    {OF_BEHAVIOR(cooldown_per_target, BOOL), .help = "A cooldown bars only the target that it ran with."},
    {OF_BEHAVIOR(min_run_time, SECONDS), .flags = WITS_OPTION_NOT_NEGATIVE, .unit = "s",
     .help = "How long only a higher priority can interrupt it."},
    {OF_BEHAVIOR(interruptible, BOOL), .initial = 1, .help = "Whether behaviors are scored while it runs."},
    {OF_BEHAVIOR(targets, ITEM), .accepts = WITS_SORT_TARGETS, .help = "It is scored once for each of these entities."},
    {OF_BEHAVIOR(max_targets, INT), .flags = WITS_OPTION_POSITIVE, .initial = 16,
     .help = "Only this many of the nearest targets are scored, not counting those that are barred or vetoed."},
    {OF_BEHAVIOR(target_key, KEY), .flags = WITS_OPTION_WRITES, .accepts = WITS_TYPE_BIT(WITS_TYPE_ENTITY),
     .help = "Gets the target when the behavior is chosen."},
    {OF_BEHAVIOR(claim_target, BOOL),
     .help = "While it runs, other agents' claiming behaviors leave its target alone."},
};

#define OF_CONSIDERATION(field, type) WITS_OPTION(witsi_consideration_options, field, type)
static const wits_option consideration_options[] = {
    {OF_CONSIDERATION(input_min, FLOAT), .help = "The input that counts as 0."},
    {OF_CONSIDERATION(input_max, FLOAT), .initial = 1, .help = "The input that counts as 1. It may be the lower one."},
    {OF_CONSIDERATION(curve, ITEM), .accepts = WITS_SORT_CURVE,
     .help = "Shapes the value. A straight line if left out."},
    {OF_CONSIDERATION(invert, BOOL), .help = "Takes the curve's value from 1."},
    {OF_CONSIDERATION(role, CHOICE), .flags = WITS_OPTION_FIXED, .choices = "score|filter|both",
     .help = "Whether its value counts in the score, can veto the behavior, or both."},
    {OF_CONSIDERATION(filter_threshold, FLOAT), .help = "A filter vetoes at this value and below."},
    {OF_CONSIDERATION(entry_only, BOOL), .flags = WITS_OPTION_FIXED,
     .help = "While the behavior runs, it keeps the value that it had when chosen."},
    {OF_CONSIDERATION(label, NAME), .flags = WITS_OPTION_FIXED, .help = "What debug views call it."},
};

static const wits_option target_filter_options[] = {
    {WITS_OPTION(witsi_targets_options, kind, NAME), .help = "Only entities of this kind."},
    {WITS_OPTION(witsi_targets_options, tags, NAMES), .help = "Only entities with all of these tags."},
    {WITS_OPTION(witsi_targets_options, without_tags, NAMES), .help = "Only entities with none of these tags."},
};

#define UTILITY_TABLE(table_name, owner, table, text)                                                                  \
    {                                                                                                                  \
        .struct_size = sizeof(wits_type_desc), .name = (table_name), .help = (text), WITS_OPTIONS(owner, table)        \
    }

const wits_type_desc witsi_archetype_table =
    UTILITY_TABLE("archetype", witsi_archetype_options, archetype_options,
                  "The behaviors of a utility brain, and how it chooses among them.");
const wits_type_desc witsi_behavior_table =
    UTILITY_TABLE("behavior", witsi_behavior_options, behavior_options,
                  "Something that a utility brain can do, and how much it wants to.");

wits_result witsi_utility_add_tables(wits_world* world)
{
    witsi_base* base = &world->base;
    const wits_type_desc tables[] = {
        witsi_archetype_table,
        witsi_behavior_table,
        UTILITY_TABLE(wits_sort_name(WITS_SORT_CONSIDERATION), witsi_consideration_options, consideration_options,
                      "What every consideration takes."),
        UTILITY_TABLE(wits_sort_name(WITS_SORT_TARGETS), witsi_targets_options, target_filter_options,
                      "What every source of targets takes."),
    };
    for (uint32_t i = 0; i < WITS_COUNT(tables); i++) {
        WITSI_TRY(witsi_types_add_table(base, &tables[i]));
    }
    return WITS_OK;
}
