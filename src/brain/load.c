// An agent's `inbox`: the keys that messages write.
#include "brain/delivery.h"

static const wits_option inbox_option_list[] = {
    {WITS_OPTION(witsi_inbox_rule, type, NAME), .flags = WITS_OPTION_REQUIRED, .help = "The type of message."},
    {WITS_OPTION(witsi_inbox_rule, payload_key, KEY), .flags = WITS_OPTION_WRITES, .help = "Gets its payload."},
    {WITS_OPTION(witsi_inbox_rule, sender_key, KEY), .flags = WITS_OPTION_WRITES,
     .accepts = WITS_TYPE_BIT(WITS_TYPE_ENTITY), .help = "Gets its sender."},
    {WITS_OPTION(witsi_inbox_rule, flag_key, KEY), .flags = WITS_OPTION_WRITES,
     .accepts = WITS_TYPE_BIT(WITS_TYPE_BOOL), .help = "Is set to true."},
};

const wits_type_desc witsi_inbox_table = {.name = "inbox",
                                          .help = "Writes keys whenever a message is delivered.",
                                          WITS_OPTIONS(witsi_inbox_rule, inbox_option_list)};

witsi_inbox witsi_inbox_read(wits_reader* reader, const wits_element* list)
{
    witsi_inbox inbox = {0};
    if (witsi_read_expect(reader, list, WITS_ELEMENT_LIST, "inbox")) {
        inbox.rules = wits_reader_allocate(reader, list->count * sizeof *inbox.rules);
        for (const wits_element* rule = list->first; rule && inbox.rules; rule = rule->next) {
            witsi_read_table(reader, rule, &witsi_inbox_table, &inbox.rules[inbox.count++], NULL);
        }
    }
    return inbox;
}

wits_result witsi_inbox_set(witsi_brains* brains, uint32_t entity_index, witsi_inbox inbox)
{
    witsi_base* base = brains->entities->base;
    witsi_brain_extras* extras = witsi_brain_at(brains, entity_index)->extras;
    if (inbox.count > 0) {
        extras = witsi_brain_extras_of(witsi_brains_add(brains, entity_index));
        if (!extras || !WITSI_RESERVE(&base->memory, extras->inbox, inbox.count)) {
            return witsi_no_memory(base);
        }
        memcpy(extras->inbox.items, inbox.rules, inbox.count * sizeof *inbox.rules);
    }
    if (extras) {
        extras->inbox.count = inbox.count;
    }
    return WITS_OK;
}
