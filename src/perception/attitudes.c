// Attitudes: a sorted list of rules between teams, the host's callbacks, and the team masks that sight culls by.
#include "perception/perception.h"

static uint32_t rule_key(witsi_attitude_rule rule)
{
    return (uint32_t)rule.from << 8 | rule.to;
}

// Finds the rule for the same teams as `wanted`, or where it would go.
static bool find_rule(const witsi_attitudes* attitudes, witsi_attitude_rule wanted, uint32_t* index)
{
    uint32_t low = 0, high = attitudes->rules.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (rule_key(attitudes->rules.items[middle]) < rule_key(wanted)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    *index = low;
    return low < attitudes->rules.count && rule_key(attitudes->rules.items[low]) == rule_key(wanted);
}

// A team is friendly to itself and hostile to the others. Having no team is neutral.
static witsi_attitude_rule default_rule(int32_t from, int32_t to)
{
    uint8_t attitude = WITS_NEUTRAL;
    if (from != WITS_NO_TEAM && to != WITS_NO_TEAM) {
        attitude = from == to ? WITS_FRIENDLY : WITS_HOSTILE;
    }
    return (witsi_attitude_rule){(uint8_t)(from + 1), (uint8_t)(to + 1), attitude};
}

wits_result witsi_attitude_set(witsi_perception* perception, int32_t from, int32_t to, uint32_t attitude)
{
    witsi_attitudes* attitudes = &perception->attitudes;
    witsi_attitude_rule rule = default_rule(from, to);
    rule.attitude = (uint8_t)attitude;
    uint32_t index;
    if (find_rule(attitudes, rule, &index)) {
        if (attitudes->rules.items[index].attitude == attitude) {
            return WITS_OK;
        }
        WITSI_ERASE(attitudes->rules, index);
    }
    if (attitude != WITSI_NO_ATTITUDE) {
        if (!WITSI_RESERVE(&perception->base->memory, attitudes->rules, attitudes->rules.count + 1)) {
            return witsi_no_memory(perception->base);
        }
        witsi_attitude_rule* at = &attitudes->rules.items[index];
        memmove(at + 1, at, (attitudes->rules.count++ - index) * sizeof *at);
        *at = rule;
    }
    attitudes->changed = true;
    attitudes->masks_valid = false;
    return WITS_OK;
}

const witsi_callback* witsi_host_callback(const witsi_base* base, const char* purpose, wits_name name)
{
    const witsi_type* type = name ? witsi_types_find(&base->types, WITS_SORT_CALLBACK, name) : NULL;
    const witsi_callback* callback = type ? type->callbacks : NULL;
    return callback && strcmp(callback->purpose, purpose) == 0 ? callback : NULL;
}

// False if there is no such callback. An answer that is no attitude counts as neutral.
static bool ask_attitude(const witsi_base* base, wits_name name, wits_entity listener, wits_entity other,
                         uint32_t* attitude)
{
    const witsi_callback* callback = witsi_host_callback(base, WITSI_ATTITUDE_PURPOSE, name);
    if (!callback) {
        return false;
    }
    uint32_t answer = ((wits_attitude_fn*)callback->function)(callback->user, base->world, listener, other);
    *attitude = answer <= WITS_FRIENDLY ? answer : WITS_NEUTRAL;
    return true;
}

// The first of these decides: the listener's callback, a rule, the world's callback, the default.
uint32_t witsi_attitude_of(const witsi_perception* perception, const witsi_body* listener, wits_entity other)
{
    const witsi_body* body = witsi_body_of(perception->entities, other);
    if (!body) {
        return WITS_NEUTRAL;
    }
    const witsi_attitudes* attitudes = &perception->attitudes;
    wits_name own = witsi_listener_at(perception, witsi_entity_index(listener->id))->desc.attitude_callback;
    uint32_t attitude;
    if (ask_attitude(perception->base, own, listener->id, other, &attitude)) {
        return attitude;
    }
    witsi_attitude_rule rule = default_rule(listener->team, body->team);
    uint32_t index;
    if (find_rule(attitudes, rule, &index)) {
        return attitudes->rules.items[index].attitude;
    }
    if (ask_attitude(perception->base, attitudes->callback, listener->id, other, &attitude)) {
        return attitude;
    }
    return rule.attitude;
}

void witsi_attitudes_make_masks(witsi_attitudes* attitudes)
{
    memset(attitudes->masks, 0, sizeof attitudes->masks);
    for (int32_t from = WITS_NO_TEAM; from < 255; from++) {
        for (uint32_t bit = 0; bit < WITSI_OTHER_TEAMS; bit++) {
            witsi_attitude_rule rule = default_rule(from, (int32_t)bit - 1);
            uint32_t index;
            if (find_rule(attitudes, rule, &index)) {
                rule = attitudes->rules.items[index];
            }
            for (uint32_t set = 0; set < WITS_COUNT(attitudes->masks[0]); set++) {
                attitudes->masks[from + 1][set] |= (set >> rule.attitude & 1) << bit;
            }
        }
    }
    attitudes->masks_valid = true;
}
