// Keeping the values that files give, and comparing two sets of them.
#include "base/authored.h"

#include "base/hash.h"
#include "base/options.h"

// Where the key is, or would go.
static uint32_t authored_place(const witsi_authored* authored, uint64_t key)
{
    uint32_t low = 0, high = authored->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (authored->items[middle].key < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void witsi_authored_put(witsi_memory* memory, witsi_authored* authored, uint64_t key, uint64_t value)
{
    uint32_t at = authored_place(authored, key);
    if (at == authored->count || authored->items[at].key != key) {
        if (!WITSI_RESERVE(memory, *authored, authored->count + 1)) {
            return;
        }
        memmove(authored->items + at + 1, authored->items + at, (authored->count++ - at) * sizeof *authored->items);
    }
    authored->items[at] = (witsi_sort_item){key, value};
}

const uint64_t* witsi_authored_find(const witsi_authored* authored, uint64_t key)
{
    uint32_t at = authored_place(authored, key);
    return at < authored->count && authored->items[at].key == key ? &authored->items[at].value : NULL;
}

uint64_t witsi_authored_key(wits_name scope, uint64_t member)
{
    return witsi_mix(scope, member);
}

static uint64_t bits_of_number(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static uint64_t hash_of_vector(uint64_t hash, wits_vec3 vector)
{
    hash = witsi_mix(hash, bits_of_number(vector.x));
    return witsi_mix(witsi_mix(hash, bits_of_number(vector.y)), bits_of_number(vector.z));
}

uint64_t witsi_value_hash(const wits_value* value)
{
    uint64_t hash = witsi_mix(witsi_mix(value->type, (uint32_t)value->integer), bits_of_number(value->number));
    return hash_of_vector(witsi_mix(witsi_mix(hash, value->name), value->entity.id), value->vector);
}

// Items and elements are pointers, and count as always the same.
static uint64_t authored_value(const wits_option* option, const void* values)
{
    const void* field = (const uint8_t*)values + option->offset;
    if (witsi_option_is_number(option)) {
        return bits_of_number(witsi_option_load(option, values));
    }
    if (witsi_option_is_name(option)) {
        return *(const wits_name*)field;
    }
    uint64_t hash = 0;
    if (option->type == WITS_OPTION_VECTOR) {
        hash = hash_of_vector(hash, *(const wits_vec3*)field);
    } else if (option->type == WITS_OPTION_VALUE) {
        hash = witsi_value_hash(field);
    } else if (option->type == WITS_OPTION_NAMES) {
        const wits_names* names = field;
        for (uint32_t i = 0; i < names->count; i++) {
            hash = witsi_mix(hash + 1, names->items[i]);
        }
    }
    return hash;
}

static uint64_t key_of_option(wits_name scope, const wits_option* option)
{
    return witsi_authored_key(scope, wits_name_of(option->name));
}

void witsi_authored_put_options(witsi_memory* memory, witsi_authored* authored, wits_name scope,
                                const wits_type_desc* table, const void* values, uint64_t chosen)
{
    for (uint32_t i = 0; i < table->option_count; i++) {
        const wits_option* option = &table->options[i];
        if (chosen >> i & 1) {
            witsi_authored_put(memory, authored, key_of_option(scope, option), authored_value(option, values));
        }
    }
}

uint64_t witsi_options_not_default(const wits_type_desc* table, const void* values)
{
    _Alignas(8) uint8_t defaults[WITS_MAX_OPTIONS_SIZE];
    wits_options_defaults(table->options, table->option_count, defaults);
    uint64_t differing = 0;
    for (uint32_t i = 0; i < table->option_count; i++) {
        const wits_option* option = &table->options[i];
        differing |= (uint64_t)(authored_value(option, values) != authored_value(option, defaults)) << i;
    }
    return differing;
}

// Defaults are left out, so that the hash stays the same when the table gains an option.
uint64_t witsi_options_hash(const wits_type_desc* table, const void* values)
{
    uint64_t hash = 0, chosen = witsi_options_not_default(table, values);
    for (uint32_t i = 0; i < table->option_count; i++) {
        if (chosen >> i & 1) {
            hash = witsi_mix(key_of_option(hash, &table->options[i]), authored_value(&table->options[i], values));
        }
    }
    return hash;
}

bool witsi_edit_changes(const witsi_edit* edit, uint64_t key)
{
    const uint64_t *before = witsi_authored_find(edit->before, key), *after = witsi_authored_find(edit->after, key);
    return before && after ? *before != *after : before != after;
}

uint64_t witsi_edit_changed_options(const witsi_edit* edit, wits_name scope, const wits_type_desc* table)
{
    uint64_t changed = 0;
    for (uint32_t i = 0; i < table->option_count; i++) {
        changed |= (uint64_t)witsi_edit_changes(edit, key_of_option(scope, &table->options[i])) << i;
    }
    return changed;
}

void witsi_edit_apply_numbers(const witsi_edit* edit, wits_name scope, const wits_type_desc* table,
                              const void* defaults, void* values)
{
    for (uint32_t i = 0; i < table->option_count; i++) {
        const wits_option* option = &table->options[i];
        WITSI_ASSERT(witsi_option_is_number(option));
        if (witsi_edit_changes(edit, key_of_option(scope, option))) {
            const uint64_t* bits = witsi_authored_find(edit->after, key_of_option(scope, option));
            double number = witsi_option_load(option, defaults);
            if (bits) {
                memcpy(&number, bits, sizeof number);
            }
            witsi_option_store(option, values, number);
        }
    }
}

void witsi_note_changed_options(witsi_base* base, wits_entity agent, const wits_type_desc* table, uint64_t chosen)
{
    for (uint32_t i = 0; i < table->option_count; i++) {
        if (chosen >> i & 1) {
            witsi_note_change(base, WITS_CHANGE_OPTION_CHANGED, agent, witsi_intern(base, table->options[i].name));
        }
    }
}
