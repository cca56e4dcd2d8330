// Finds the keys that a condition reads and nothing in the files writes. Keys go by name, whatever their schema.
#include "sandbox/box.h"
#include "wits/expressions.h"

#include <stdlib.h>
#include <string.h>

typedef struct key_read {
    const char* key;
    wits_place place;
    bool aborts; // It waits for a change, so an initial value is not enough.
} key_read;

// The casts serve as sets of names.
typedef struct key_uses {
    const reading* reading;
    cast written, cleared, initial, declared;
    SANDBOX_LIST(key_read) reads;
} key_uses;

static void add_name(cast* set, const char* name)
{
    if (!cast_by_name(set, name)) {
        cast_add(set, (wits_entity){0}, name, 0);
    }
}

static bool ends_with(const char* text, const char* end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static const char* key_text(const wits_element* element)
{
    return element->text + (element->text[0] == '$');
}

// An expression that names a tree's parameter does not compile by itself, and is passed over.
static void note_expression(key_uses* uses, const wits_element* element)
{
    wits_world* world = uses->reading->world;
    wits_expression* expression;
    if (wits_expression_create(world, 0, element->text, NULL, &expression) == WITS_OK) {
        wits_name key;
        for (uint32_t i = 0; (key = wits_expression_key(expression, i)) != 0; i++) {
            (void)SANDBOX_PUSH(uses->reads, ((key_read){wits_name_text(world, key), element->place, false}));
        }
        wits_expression_destroy(expression);
    }
}

// `item` is the options under a type's name. A declared type does not say which of its keys it writes.
static void note_item(key_uses* uses, const wits_element* item, uint32_t sort)
{
    const wits_type_desc* type = wits_type_find(uses->reading->world, sort, item->key);
    // What path_exists waits for is a change in the level.
    const wits_element* aborts = strcmp(item->key, "path_exists") != 0 ? wits_element_find(item, "aborts") : NULL;
    for (uint32_t i = 0; type && i < type->option_count; i++) {
        const wits_option* option = &type->options[i];
        const wits_element* key = item->kind == WITS_ELEMENT_MAP ? wits_element_find(item, option->name)
                                  : i                            ? NULL
                                                                 : item;
        if (option->type == WITS_OPTION_EXPRESSION && key) {
            note_expression(uses, key);
        }
        if (option->type != WITS_OPTION_KEY || !key || key->kind != WITS_ELEMENT_SCALAR) {
            continue;
        }
        if (sort == WITS_SORT_DECORATOR || sort == WITS_SORT_CONSIDERATION) {
            (void)SANDBOX_PUSH(uses->reads,
                               ((key_read){key_text(key), key->place, aborts && !is_word(aborts, "none")}));
        } else if ((option->flags & WITS_OPTION_WRITES) || cast_by_name(&uses->declared, type->name)) {
            add_name(strcmp(type->name, "clear_key") == 0 ? &uses->cleared : &uses->written, key_text(key));
        }
    }
}

// `list` is the key of the innermost list around the element, and `section` that of its section of the file.
static void note_uses(key_uses* uses, const wits_element* element, const char* list, const char* section)
{
    bool is_keys = strcmp(element->key, "keys") == 0, is_agents_keys = strcmp(section, "agents") == 0;
    bool in_scene = strcmp(section, "scene") == 0;
    for (const wits_element* child = element->first; child; child = child->next) {
        if (strncmp(child->text, "$(", 2) == 0 || (!strcmp(list, "to") && !strcmp(child->key, "if"))) {
            note_expression(uses, child);
        }
        if (!strcmp(element->key, "params")) {
            // A parameter is no key, and a key that is given for one may be written through it.
            add_name(&uses->written, child->key);
            add_name(&uses->written, child->kind == WITS_ELEMENT_SCALAR && *child->text ? child->text : "self");
        } else if (!strcmp(list, "tests")) {
            note_item(uses, child, WITS_SORT_TEST);
        } else if (is_keys && (in_scene || is_agents_keys || wits_element_find(child, "initial"))) {
            add_name(in_scene ? &uses->written : &uses->initial, child->key);
        } else if ((!strcmp(list, "trackers") || !strcmp(list, "inbox")) && ends_with(child->key, "key")) {
            add_name(&uses->written, child->text);
        } else if (!strcmp(list, "decorators") || !strcmp(list, "considerations")) {
            note_item(uses, child, *list == 'd' ? WITS_SORT_DECORATOR : WITS_SORT_CONSIDERATION);
        } else if (*child->key) {
            note_item(uses, child, strcmp(list, "services") == 0 ? WITS_SORT_SERVICE : WITS_SORT_TASK);
        }
        note_uses(uses, child, child->kind == WITS_ELEMENT_LIST ? child->key : list,
                  child->depth == 1 ? child->key : section);
    }
}

void lint_keys(reading* r)
{
    key_uses uses = {.reading = r};
    add_name(&uses.written, "self");
    bool has_scripts = false; // Which may write any key.
    for (const wits_element* root = wits_document_roots(r->document); root; root = root->next) {
        const wits_element* declare = wits_element_find(root, "declare");
        for (const wits_element* type = declare ? declare->first : NULL; type; type = type->next) {
            add_name(&uses.declared, type->key);
        }
        has_scripts |= is_given(wits_element_find(root, "scripts"));
    }
    for (const wits_element* root = wits_document_roots(r->document); root && !has_scripts; root = root->next) {
        note_uses(&uses, root, "", "");
    }
    for (uint32_t i = 0; i < uses.reads.count; i++) {
        const char* key = uses.reads.items[i].key;
        bool starts_set = cast_by_name(&uses.initial, key);
        if (!cast_by_name(&uses.written, key) &&
            !(starts_set && (!uses.reads.items[i].aborts || cast_by_name(&uses.cleared, key)))) {
            reading_warning(r, uses.reads.items[i].place,
                            "the key \"%s\" is watched here but never written: only the game's own code can change it",
                            key);
            add_name(&uses.written, key);
        }
    }
    cast_free(&uses.written);
    cast_free(&uses.cleared);
    cast_free(&uses.initial);
    cast_free(&uses.declared);
    free(uses.reads.items);
}
