// Hashing texts into names, and the table that gives a name's text back.
#include "base/names.h"

#include "base/hash.h"

// Zero is kept for the empty text.
wits_name witsi_name_of(const char* text, size_t length)
{
    wits_name name = length > 0 ? witsi_hash_bytes(0, text, length) : 0;
    return name == 0 && length > 0 ? 1 : name;
}

wits_name wits_name_of(const char* text)
{
    return text ? witsi_name_of(text, strlen(text)) : 0;
}

// The name's entry, or the empty one where it belongs.
static witsi_name_entry* name_entry(const witsi_names* names, wits_name name)
{
    uint32_t mask = names->capacity - 1;
    WITSI_ASSERT((names->capacity & mask) == 0 && names->count < names->capacity); // So the probe ends.
    uint32_t at = (uint32_t)name & mask;
    while (names->entries[at].name != 0 && names->entries[at].name != name) {
        at = (at + 1) & mask;
    }
    return &names->entries[at];
}

static bool grow_names(witsi_memory* memory, witsi_names* names)
{
    witsi_names larger = *names;
    larger.capacity = names->capacity ? names->capacity * 2 : 512;
    larger.entries = witsi_allocate(memory, larger.capacity * sizeof *larger.entries);
    if (!larger.entries) {
        return false;
    }
    for (uint32_t i = 0; i < names->capacity; i++) {
        *name_entry(&larger, names->entries[i].name) = names->entries[i];
    }
    witsi_release(memory, names->entries, names->capacity * sizeof *names->entries);
    *names = larger;
    return true;
}

wits_name witsi_names_add(witsi_memory* memory, witsi_names* names, const char* text, size_t length)
{
    wits_name name = witsi_name_of(text, length);
    if (name == 0 || (names->capacity > 0 && name_entry(names, name)->name == name)) {
        return name;
    }
    if (names->count >= names->capacity / 2 && !grow_names(memory, names)) {
        return 0;
    }
    const char* copy = witsi_arena_text(memory, &names->texts, text, length);
    if (!copy) {
        return 0;
    }
    *name_entry(names, name) = (witsi_name_entry){name, copy};
    names->count++;
    return name;
}

const char* witsi_names_text(const witsi_names* names, wits_name name)
{
    const char* text = names->capacity > 0 ? name_entry(names, name)->text : NULL;
    return text ? text : "";
}

// Whether `pattern` is zero, the name, or a part of it that ends before a dot: "noise" matches "noise.step".
bool witsi_names_match(const witsi_names* names, wits_name name, wits_name pattern)
{
    if (pattern == 0 || name == pattern) {
        return true;
    }
    // Hashing each prefix works even for a pattern whose text this world was never given.
    const char* text = witsi_names_text(names, name);
    for (const char* dot = strchr(text, '.'); dot; dot = strchr(dot + 1, '.')) {
        if (witsi_name_of(text, (size_t)(dot - text)) == pattern) {
            return true;
        }
    }
    return false;
}

void witsi_names_free(witsi_memory* memory, witsi_names* names)
{
    witsi_release(memory, names->entries, names->capacity * sizeof *names->entries);
    witsi_arena_free(memory, &names->texts);
    *names = (witsi_names){0};
}
