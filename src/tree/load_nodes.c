// Reading a tree's nodes. A faulty node is still read to its end, so that one load reports every problem.
#include "brain/actions.h"
#include "tree/source.h"
#include "tree/states.h"

// A node's map, sorted by what each key is.
typedef struct node_parts {
    const witsi_type* type;
    const wits_element* body; // A task's options, or a composite's children. Null for a bare name.
    wits_place type_place;
} node_parts;

static bool table_lists(const wits_type_desc* table, const char* key)
{
    return witsi_option_index(table->options, table->option_count, key) >= 0;
}

// A game's own task hides a composite of its name.
static const witsi_type* node_type_named(const witsi_base* base, const char* name)
{
    const witsi_type* composite = witsi_types_find(&base->types, WITS_SORT_COMPOSITE, wits_name_of(name));
    const witsi_type* task = witsi_types_find(&base->types, WITS_SORT_TASK, wits_name_of(name));
    return composite && (!task || task->stock) ? composite : task;
}

// A composite that has the option, or null.
static const witsi_type* composite_listing(const witsi_base* base, const char* key)
{
    const witsi_type_list* composites = &base->types.sorts[WITS_SORT_COMPOSITE];
    for (uint32_t i = 0; i < composites->count; i++) {
        if (table_lists(&composites->items[i]->desc, key)) {
            return composites->items[i];
        }
    }
    return NULL;
}

static void offer_options(witsi_suggestion* suggestion, const wits_type_desc* table)
{
    for (uint32_t i = 0; i < table->option_count; i++) {
        witsi_suggestion_offer(suggestion, table->options[i].name);
    }
}

static void report_unknown_type(wits_reader* reader, const char* name, wits_place place)
{
    const witsi_types* types = &reader->base->types;
    for (uint32_t sort = WITS_SORT_DECORATOR; sort <= WITS_SORT_SERVICE; sort++) {
        if (witsi_types_find(types, sort, wits_name_of(name))) {
            witsi_read_error(reader, place, "%s is a %s, not a task: list it under a node's \"%ss\"", name,
                             wits_sort_name(sort), wits_sort_name(sort));
            return;
        }
    }
    witsi_suggestion suggestion = {.wrong = name};
    const uint32_t sorts[] = {WITS_SORT_COMPOSITE, WITS_SORT_TASK};
    for (uint32_t s = 0; s < WITS_COUNT(sorts); s++) {
        for (uint32_t i = 0; i < types->sorts[sorts[s]].count && (i < 8 || witsi_reader_suggests(reader)); i++) {
            witsi_suggestion_offer(&suggestion, types->sorts[sorts[s]].items[i]->desc.name);
        }
    }
    witsi_read_unknown(reader, place, "task or composite", &suggestion);
}

// Reports a key beside the type that is neither the node's nor a composite's own.
static void report_stray_key(wits_reader* reader, const witsi_type* type, const wits_element* entry, bool in_state)
{
    if (type->sort == WITS_SORT_TASK &&
        (table_lists(&type->desc, entry->key) || table_lists(&witsi_task_table, entry->key))) {
        witsi_read_error(reader, entry->key_place, "\"%s\" goes among the task's options: %s: {%s: ...}", entry->key,
                         type->desc.name, entry->key);
    } else if (table_lists(&witsi_state_table, entry->key)) {
        witsi_read_error(reader, entry->key_place,
                         "\"%s\" belongs to a state, and this node is not directly under states", entry->key);
    } else if (node_type_named(reader->base, entry->key)) {
        witsi_read_error(reader, entry->key_place, "a node has one type, but this one has both %s and %s",
                         type->desc.name, entry->key);
    } else {
        witsi_suggestion suggestion = {.wrong = entry->key};
        offer_options(&suggestion, &witsi_node_table);
        if (in_state) {
            offer_options(&suggestion, &witsi_state_table);
        }
        if (type->sort == WITS_SORT_COMPOSITE) {
            offer_options(&suggestion, &type->desc);
        }
        witsi_read_unknown(reader, entry->key_place, "node option", &suggestion);
    }
}

// The type is the one key of the map that is not an option of nodes, states or composites. Failing that, it is a
// game's task that has such an option's name.
static bool find_node_type(wits_reader* reader, const wits_element* element, node_parts* parts)
{
    if (element->kind == WITS_ELEMENT_SCALAR) {
        *parts = (node_parts){node_type_named(reader->base, element->text), NULL, element->place};
        if (!parts->type) {
            report_unknown_type(reader, element->text, element->place);
        }
        return parts->type != NULL;
    }
    const wits_element *unknown = NULL, *namesake = NULL;
    for (const wits_element* entry = element->kind == WITS_ELEMENT_MAP ? element->first : NULL; entry;
         entry = entry->next) {
        if (table_lists(&witsi_node_table, entry->key) || table_lists(&witsi_state_table, entry->key) ||
            composite_listing(reader->base, entry->key)) {
            bool is_type = !table_lists(&witsi_node_table, entry->key) && node_type_named(reader->base, entry->key);
            namesake = is_type ? entry : namesake;
            continue;
        }
        *parts = (node_parts){node_type_named(reader->base, entry->key), entry, entry->key_place};
        if (parts->type) {
            return true;
        }
        unknown = unknown ? unknown : entry;
    }
    if (namesake) {
        *parts = (node_parts){node_type_named(reader->base, namesake->key), namesake, namesake->key_place};
        return true;
    }
    if (unknown) {
        report_unknown_type(reader, unknown->key, unknown->key_place);
    } else {
        witsi_read_error(reader, element->place, "a node needs a type: a task such as \"wait: 2\", or a composite");
    }
    return false;
}

static bool is_listed_entry(const wits_element* entry, const void* table)
{
    return table_lists(table, entry->key);
}

static const wits_element* entries_of(wits_reader* reader, const wits_element* map, const wits_type_desc* table)
{
    return witsi_entries_where(reader, map, is_listed_entry, table);
}

uint32_t witsi_decorator_aborts(const wits_item* item)
{
    const wits_decorator_callbacks* callbacks = item->type->callbacks;
    bool only_limits = !callbacks->condition && (callbacks->tick || callbacks->timer);
    return only_limits ? WITS_ABORTS_NONE : ((const witsi_decorator_options*)item->shared)->aborts;
}

// Only a selector has lower priorities to abort, and a simple_parallel's children may not abort at all.
static void check_abort_modes(wits_reader* reader, const witsi_source_node* child, const witsi_source_node* parent)
{
    uint32_t allowed = parent->kind == WITSI_SELECTOR || parent->kind == WITSI_RANDOM_SELECTOR ? WITS_ABORTS_BOTH
                       : parent->kind == WITSI_SIMPLE_PARALLEL                                 ? WITS_ABORTS_NONE
                                                                                               : WITS_ABORTS_SELF;
    char rule[96] = "a direct child of a simple_parallel may use only aborts: none";
    if (allowed == WITS_ABORTS_SELF) {
        witsi_format(rule, sizeof rule, "a %s of a %s may use only aborts: none or self",
                     parent->kind == WITSI_STATE ? "node" : "child", parent->item->type->desc.name);
    }
    for (const witsi_source_node* layer = child; layer; layer = witsi_included_root(layer)) {
        for (uint32_t i = 0; i < layer->decorators.count; i++) {
            const wits_item* item = layer->decorators.items[i];
            uint32_t aborts = witsi_decorator_aborts(item);
            if ((aborts & ~allowed) == 0) {
                continue;
            }
            const char* mode = aborts == WITS_ABORTS_SELF   ? "self"
                               : aborts == WITS_ABORTS_BOTH ? "both"
                                                            : "lower_priority";
            if (layer == child) {
                witsi_read_error(reader, item->place, "%s, not %s", rule, mode);
            } else {
                witsi_read_error(reader, child->place, "%s, but the root of tree \"%s\" has %s on its %s decorator",
                                 rule, witsi_text(reader->base, layer->written_in), mode, item->type->desc.name);
            }
        }
    }
}

// The size stops just past the limit, so that it cannot overflow.
void witsi_source_grow(witsi_source_node* node, uint32_t size, uint32_t depth)
{
    node->size = size > WITS_MAX_TREE_ELEMENTS || node->size > WITS_MAX_TREE_ELEMENTS ? WITS_MAX_TREE_ELEMENTS + 1
                                                                                      : node->size + size;
    node->depth = depth + 1 > node->depth ? depth + 1 : node->depth;
}

void witsi_warn_of_idle_weight(wits_reader* reader, const witsi_source_node* node)
{
    if (node->weight != 1) {
        witsi_read_warning(reader, node->place,
                           "\"weight\" has no effect here: it counts only under a random_selector or random_sequence");
    }
}

void witsi_source_add_child(wits_reader* reader, witsi_source_node* node, witsi_source_node* last,
                            witsi_source_node* child)
{
    check_abort_modes(reader, child, node);
    if (node->kind != WITSI_RANDOM_SELECTOR && node->kind != WITSI_RANDOM_SEQUENCE) {
        witsi_warn_of_idle_weight(reader, child);
    }
    witsi_source_grow(node, child->size, child->depth);
    *(last ? &last->next : &node->first) = child;
}

static bool read_children(witsi_tree_reading* reading, witsi_source_node* node, const node_parts* parts)
{
    wits_reader* reader = reading->reader;
    const wits_element* list = parts->body;
    if (!list || list->kind != WITS_ELEMENT_LIST || list->count == 0) {
        witsi_read_error(reader, parts->type_place, "a %s needs a list of one or more children",
                         parts->type->desc.name);
        return false;
    }
    bool sound = true;
    if (node->kind == WITSI_SIMPLE_PARALLEL && list->count != 2) {
        witsi_read_error(reader, parts->type_place,
                         "a simple_parallel has exactly two children, a main task and a background, not %u",
                         list->count);
        sound = false;
    }
    witsi_source_node* last = NULL;
    for (const wits_element* element = list->first; element; element = element->next) {
        witsi_source_node* child = witsi_read_tree_node(reading, element);
        if (!child) {
            sound = false;
            continue;
        }
        if (node->kind == WITSI_SIMPLE_PARALLEL && element == list->first &&
            (child->kind != WITSI_TASK || child->subtree)) {
            witsi_read_error(reader, child->place, "the main task of a simple_parallel cannot be a %s",
                             child->kind < WITSI_TASK ? "composite" : "subtree");
        }
        if (node->item) {
            witsi_source_add_child(reader, node, last, child);
            last = child;
        }
    }
    return sound;
}

static bool read_composite(witsi_tree_reading* reading, witsi_source_node* node, const wits_element* element,
                           const node_parts* parts, const wits_element* outer_states)
{
    wits_reader* reader = reading->reader;
    node->kind = (uint32_t)witsi_choice_index(
        "selector|sequence|simple_parallel|random_selector|random_sequence|parallel|states", parts->type->desc.name);
    node->item =
        witsi_read_item_of(reader, parts->type, entries_of(reader, element, &parts->type->desc), parts->type_place);
    if (node->kind == WITSI_STATES) {
        return witsi_read_states(reading, node, element, outer_states) && node->item;
    }
    return read_children(reading, node, parts) && node->item;
}

static bool read_task(witsi_tree_reading* reading, witsi_source_node* node, const node_parts* parts)
{
    wits_reader* reader = reading->reader;
    const witsi_type* type = parts->type;
    int32_t subtree = witsi_choice_index("run_tree|run_tree_dynamic", type->desc.name);
    node->kind = subtree == 1 ? WITSI_DYNAMIC : WITSI_TASK;
    if (subtree >= 0) {
        // Their `check` is for their use as utility actions.
        witsi_type* unchecked = witsi_arena_copy(&reader->base->memory, reader->arena, type, sizeof *type);
        if (!unchecked) {
            return false;
        }
        unchecked->desc.check = NULL;
        type = unchecked;
    }
    node->item = witsi_read_item_of(reader, type, parts->body, parts->type_place);
    if (node->item && subtree == 0) {
        const witsi_subtree_options* options = node->item->options;
        node->subtree = witsi_read_subtree(reading, options->tree, options->params, parts->type_place);
        if (!node->subtree) {
            return false;
        }
        node->holds = node->holds || !((const witsi_task_options*)node->item->shared)->interruptible;
        witsi_source_grow(node, node->subtree->source->size - 1, node->subtree->source->depth);
    }
    return node->item != NULL;
}

// Reads what any node may have beside its type.
static bool read_attachments(wits_reader* reader, witsi_source_node* node, const wits_element* element)
{
    witsi_node_options options = {.weight = 1, .interruptible = true};
    const wits_element* entries = entries_of(reader, element, &witsi_node_table);
    bool sound = !entries || witsi_read_table(reader, entries, &witsi_node_table, &options, NULL);
    node->name = options.name;
    node->icon = options.icon;
    node->weight = options.weight;
    node->holds = !options.interruptible;
    node->decorators = options.decorators;
    node->services = options.services;
    witsi_source_grow(node, options.decorators.count + options.services.count, 0);

    const witsi_term** expressions = wits_reader_allocate(reader, options.decorators.count * sizeof(void*));
    for (uint32_t i = 0; expressions && i < options.decorators.count; i++) {
        if (witsi_is_expression(options.decorators.items[i])) {
            expressions[i] = witsi_read_expression(reader, options.decorators.items[i]);
            sound = sound && expressions[i];
            witsi_source_grow(node, expressions[i] ? expressions[i]->operand_count : 0, 0);
        }
    }
    node->expressions = expressions;
    return sound && expressions;
}

static void report_too_deep(wits_reader* reader, wits_place place)
{
    witsi_read_error(reader, place, "with its subtrees, the tree is more than %d nodes deep", WITS_MAX_TREE_DEPTH);
}

witsi_source_node* witsi_read_node_of_state(witsi_tree_reading* reading, const wits_element* element,
                                            const wits_element* states)
{
    wits_reader* reader = reading->reader;
    if (reading->depth >= WITS_MAX_TREE_DEPTH) {
        report_too_deep(reader, element->place);
        return NULL;
    }
    witsi_source_node* node = wits_reader_allocate(reader, sizeof *node);
    if (!node) {
        return NULL;
    }
    *node =
        (witsi_source_node){.size = 1, .depth = 1, .weight = 1, .written_in = reading->name, .place = element->place};
    bool sound = element->kind != WITS_ELEMENT_MAP || read_attachments(reader, node, element);
    node_parts parts;
    if (!find_node_type(reader, element, &parts)) {
        return NULL;
    }
    bool composite = parts.type->sort == WITS_SORT_COMPOSITE;
    for (const wits_element* entry = element->first; entry; entry = entry->next) {
        if (entry != parts.body && !table_lists(&witsi_node_table, entry->key) &&
            !(composite && table_lists(&parts.type->desc, entry->key)) &&
            !(states && table_lists(&witsi_state_table, entry->key))) {
            report_stray_key(reader, parts.type, entry, states != NULL);
        }
    }

    reading->depth++;
    sound = (composite ? read_composite(reading, node, element, &parts, states) : read_task(reading, node, &parts)) &&
            sound;
    reading->depth--;
    if (sound && node->depth > WITS_MAX_TREE_DEPTH) {
        report_too_deep(reader, element->place);
        return NULL;
    }
    if (sound && node->size > WITS_MAX_TREE_ELEMENTS) {
        witsi_read_error(reader, element->place, "with its subtrees, the tree has more than %d elements",
                         WITS_MAX_TREE_ELEMENTS);
        return NULL;
    }
    return sound ? node : NULL;
}

witsi_source_node* witsi_read_tree_node(witsi_tree_reading* reading, const wits_element* element)
{
    return witsi_read_node_of_state(reading, element, NULL);
}
