// The values that files give, remembered so that a reload or a restore can tell which of them a designer has changed.
// Only those are applied to a running world, which so keeps whatever the game has set itself.
#pragma once
#include "base/memory.h"
#include "base/sort.h"
#include "wits/options.h"

// Values by key, in order of key. A value is a number's bits, or the hash of anything larger.
typedef WITSI_ARRAY(witsi_sort_item) witsi_authored;

// Adds a value, or replaces the one with that key. A lack of memory shows in memory->failed.
void witsi_authored_put(witsi_memory* memory, witsi_authored* authored, uint64_t key, uint64_t value);
// Null if the files give none.
const uint64_t* witsi_authored_find(const witsi_authored* authored, uint64_t key);

// The key of something inside `scope`, which is a name such as "mover".
uint64_t witsi_authored_key(wits_name scope, uint64_t member);

// Adds the options whose bits are set in `chosen`.
void witsi_authored_put_options(witsi_memory* memory, witsi_authored* authored, wits_name scope,
                                const wits_type_desc* table, const void* values, uint64_t chosen);

// A bit for each option that differs from its default.
uint64_t witsi_options_not_default(const wits_type_desc* table, const void* values);
uint64_t witsi_options_hash(const wits_type_desc* table, const void* values);
uint64_t witsi_value_hash(const wits_value* value);

// What the files gave when the world was last in step with them, and what they give now.
typedef struct witsi_edit {
    const witsi_authored *before, *after;
} witsi_edit;

// Whether the value was added, removed or changed.
bool witsi_edit_changes(const witsi_edit* edit, uint64_t key);
// A bit for each option of which that is so.
uint64_t witsi_edit_changed_options(const witsi_edit* edit, wits_name scope, const wits_type_desc* table);

// For a table of numbers: gives each changed option its new value, or else the one in `defaults`.
void witsi_edit_apply_numbers(const witsi_edit* edit, wits_name scope, const wits_type_desc* table,
                              const void* defaults, void* values);

// Adds each of the chosen options to what wits_changes reports.
struct witsi_base;
void witsi_note_changed_options(struct witsi_base* base, wits_entity agent, const wits_type_desc* table,
                                uint64_t chosen);
