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

witsi_name_entry* witsi_names_find(const witsi_names* names, wits_name name)
{
    witsi_name_entry* entry = name != 0 && names->capacity > 0 ? name_entry(names, name) : NULL;
    return entry && entry->name == name ? entry : NULL;
}

witsi_name_entry* witsi_names_insert(witsi_memory* memory, witsi_names* names, const char* text, size_t length,
                                     bool is_transient)
{
    if (names->count >= names->capacity / 2 && !grow_names(memory, names)) {
        return NULL;
    }
    witsi_name_entry made = {.name = witsi_name_of(text, length)};
    if (!is_transient) {
        made.text = witsi_arena_text(memory, &names->texts, text, length);
    } else {
        witsi_transient* transient = witsi_allocate(memory, sizeof *transient + length + 1);
        if (transient) {
            transient->name = made.name;
            made.text = memcpy(transient->text, text, length);
        }
    }
    if (!made.text) {
        return NULL;
    }
    witsi_name_entry* entry = name_entry(names, made.name);
    *entry = made;
    names->count++;
    return entry;
}

static void free_transient_text(witsi_memory* memory, const witsi_name_entry* entry)
{
    witsi_transient* transient = witsi_transient_of(entry);
    if (transient) {
        witsi_release(memory, transient, sizeof *transient + strlen(entry->text) + 1);
    }
}

// Later entries of the same run move back into the gap where they may, so that no probe stops short.
void witsi_names_erase(witsi_memory* memory, witsi_names* names, witsi_name_entry* entry)
{
    free_transient_text(memory, entry);
    uint32_t mask = names->capacity - 1, gap = (uint32_t)(entry - names->entries);
    for (uint32_t at = (gap + 1) & mask; names->entries[at].name != 0; at = (at + 1) & mask) {
        if (((at - (uint32_t)names->entries[at].name) & mask) >= ((at - gap) & mask)) {
            names->entries[gap] = names->entries[at];
            gap = at;
        }
    }
    names->entries[gap] = (witsi_name_entry){0};
    names->count--;
}

wits_name witsi_names_add(witsi_memory* memory, witsi_names* names, const char* text, size_t length)
{
    wits_name name = witsi_name_of(text, length);
    const witsi_name_entry* known = witsi_names_find(names, name);
    if (known && witsi_transient_of(known)) {
        witsi_names_keep(names, name);
    }
    return name == 0 || known || witsi_names_insert(memory, names, text, length, false) ? name : 0;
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
    for (uint32_t i = 0; i < names->capacity; i++) {
        free_transient_text(memory, &names->entries[i]);
    }
    witsi_release(memory, names->entries, names->capacity * sizeof *names->entries);
    witsi_arena_free(memory, &names->texts);
    *names = (witsi_names){0};
}
