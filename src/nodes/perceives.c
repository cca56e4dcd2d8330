// The decorator `perceives`, which tells a target that is sensed now from one that is only remembered.
#include "nodes/nodes.h"
#include "wits/blackboard.h"
#include "wits/perception.h"

typedef struct perceives_options {
    wits_name key;
    int32_t sense;
} perceives_options;

static const wits_option perceives_table[] = {
    {WITS_OPTION(perceives_options, key, KEY), .flags = WITS_OPTION_REQUIRED,
     .accepts = WITS_TYPE_BIT(WITS_TYPE_ENTITY), .help = "Holds the target."},
    {WITS_OPTION(perceives_options, sense, SENSE), .initial = WITS_SENSE_ANY,
     .help = "The sense that has to perceive it. Left out, any will do."},
};

static bool perceives_key(const wits_call* call)
{
    const perceives_options* options = call->options;
    wits_entity target = wits_key_entity(call->world, call->agent, options->key);
    return wits_perceives(call->world, call->agent, target, options->sense);
}

wits_result witsi_install_perceives(wits_world* world)
{
    static const witsi_stock_decorator perceives = {
        {.name = "perceives",
         .help = "True while the agent senses a key's entity, and not when it only remembers it.",
         WITS_OPTIONS(perceives_options, perceives_table)},
        {.observes = WITS_OBSERVES_POLLING, .condition = perceives_key}};
    return witsi_install_decorators(world, &perceives, 1);
}
