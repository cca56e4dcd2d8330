// Compiling the `trees` section, and the checks that concern more than one tree.
#include "base/hash.h"
#include "tree/source.h"

const witsi_tree* witsi_tree_find(const witsi_base* base, wits_name name)
{
    const witsi_definition* definition = witsi_library_find(&base->library, WITS_SECTION_TREES, name);
    return definition ? definition->compiled : NULL;
}

static bool tree_fits_schema(const witsi_base* base, const witsi_tree* tree, const witsi_schema* schema, char* why,
                             size_t size)
{
    if (witsi_schema_descends(schema, tree->schema)) {
        return true;
    }
    witsi_format(why, size, "tree \"%s\" needs the schema \"%s\" or a descendant of it, ", witsi_text(base, tree->name),
                 witsi_text(base, tree->schema->name));
    if (schema->name) {
        witsi_append(why, size, "not \"%s\"", witsi_text(base, schema->name));
    } else {
        witsi_append(why, size, "but there is no schema here");
    }
    return false;
}

bool witsi_tree_can_run_alone(const witsi_base* base, const witsi_tree* tree, const witsi_schema* schema, char* why,
                              size_t size)
{
    if (tree->unfit_reason) {
        witsi_format(why, size, "tree \"%s\" cannot run by itself: %s", witsi_text(base, tree->name),
                     tree->unfit_reason);
        return false;
    }
    return tree_fits_schema(base, tree, schema, why, size);
}

// A root's lower-priority observer has nothing to its right, unless a run_tree puts it under a selector.
// Nor can a tree run with a parameter that has no value.
static bool note_unfit_reason(wits_reader* reader, witsi_tree* tree, bool has_caller)
{
    for (uint32_t i = 0; i < tree->parameters.count && !has_caller; i++) {
        if (witsi_argument_is_open(&tree->parameters.items[i])) {
            char text[320];
            size_t length =
                witsi_format(text, sizeof text, "its parameter \"%.100s\" has no default, so a run_tree must give it",
                             witsi_text(reader->base, tree->parameters.items[i].parameter.name));
            tree->unfit_reason = witsi_reader_keep(reader, text, length + 1);
            return tree->unfit_reason != NULL;
        }
    }
    for (uint32_t i = 0; i < tree->root; i++) {
        if (tree->elements[i].aborts & WITS_ABORTS_LOWER_PRIORITY) {
            char text[320];
            size_t length = witsi_format(text, sizeof text,
                                         "its root aborts lower_priority (line %u), which needs a run_tree under a "
                                         "selector; elsewhere a root may use only none or self",
                                         tree->debug_info[i].place.line);
            tree->unfit_reason = witsi_arena_text(&reader->base->memory, reader->arena, text, length);
            return tree->unfit_reason != NULL;
        }
    }
    return true;
}

// Why a tree is being compiled: for a tree that includes it, and with the arguments of one run_tree.
typedef struct tree_use {
    const witsi_tree_reading* outer; // Or null.
    const witsi_tree* declared;      // The tree with its defaults, or null if that is what is being compiled.
    witsi_arguments arguments;
    const witsi_schema* schema; // The caller's, whose keys the arguments name.
} tree_use;

static const void* compile_tree(wits_reader* reader, const witsi_definition* definition, void* context)
{
    const tree_use* use = context;
    const witsi_tree_reading* outer = use->outer;
    witsi_tree_options options;
    if (definition->element->kind != WITS_ELEMENT_MAP) {
        witsi_read_error(reader, definition->element->place, "a tree must be a map with a \"root\"");
        return NULL;
    }
    bool sound = witsi_read_table(reader, definition->element, &witsi_tree_table, &options, NULL);
    bool schema_known = options.schema != 0 || sound || !wits_element_find(definition->element, "schema");
    witsi_tree_reading reading = {
        .reader = reader,
        .outer = outer,
        .name = definition->name,
        .schema = schema_known ? witsi_schema_find(reader->base, options.schema) : NULL,
        .depth = outer ? outer->depth : 0,
    };
    reading.schema = use->declared ? use->schema : reading.schema;
    witsi_reader_use_schema(reader, reading.schema);
    reader->arguments = use->declared ? use->arguments : witsi_parameters_read(reader, options.params);
    const witsi_source_node* root = options.root ? witsi_read_tree_node(&reading, options.root) : NULL;
    witsi_tree* tree = root && sound && reading.schema ? wits_reader_allocate(reader, sizeof *tree) : NULL;
    if (!tree) {
        return NULL;
    }
    *tree = (witsi_tree){.name = definition->name,
                         .fingerprint = use->declared ? use->declared->fingerprint : reader->fingerprint,
                         .parameters = reader->arguments,
                         .schema = reading.schema,
                         .source = root,
                         .single_run = options.run_mode != 0,
                         .max_task_starts = options.max_task_starts};
    witsi_warn_of_idle_weight(reader, root);
    witsi_tree_find_dead_branches(reader, root);
    return witsi_tree_lay_out(reader, tree) && note_unfit_reason(reader, tree, use->declared != NULL) ? tree : NULL;
}

// Writes the names from `start` down to the tree being read.
static void append_cycle(const witsi_tree_reading* reading, wits_name start, char* text, size_t size)
{
    if (reading->name != start) {
        append_cycle(reading->outer, start, text, size);
    }
    witsi_append(text, size, "%s -> ", witsi_text(reading->reader->base, reading->name));
}

static bool closes_cycle(const witsi_tree_reading* reading, wits_name name, wits_place place)
{
    for (const witsi_tree_reading* waiting = reading; waiting; waiting = waiting->outer) {
        if (waiting->name == name) {
            char cycle[320] = "";
            append_cycle(reading, name, cycle, sizeof cycle);
            witsi_read_error(reading->reader, place, "run_tree makes a cycle: %s%s", cycle,
                             witsi_text(reading->reader->base, name));
            return true;
        }
    }
    return false;
}

// Compiles a tree that the definition being read depends on.
static const witsi_tree* require_tree(wits_reader* reader, wits_name name, witsi_tree_reading* outer)
{
    witsi_definition* definition = witsi_library_find(&reader->base->library, WITS_SECTION_TREES, name);
    const witsi_tree* tree =
        definition ? witsi_compile(reader, definition, compile_tree, &(tree_use){.outer = outer}) : NULL;
    if (tree) {
        reader->fingerprint = witsi_mix(reader->fingerprint, definition->fingerprint);
    }
    return tree;
}

// A tree with parameters is compiled again for each run_tree that gives any, so a constant costs nothing at run time.
// Its elements are the same as those of `tree`, which is why a parameter cannot name a tree.
static const witsi_tree* apply_arguments(wits_reader* reader, const witsi_tree* tree, const wits_element* params,
                                         wits_place place, tree_use use)
{
    if (!witsi_arguments_read(reader, tree, params, place, &use.arguments)) {
        return NULL;
    }
    if (!params || !use.schema || !witsi_schema_descends(use.schema, tree->schema)) {
        return tree;
    }
    witsi_definition copy = *witsi_library_find(&reader->base->library, WITS_SECTION_TREES, tree->name);
    copy.begun = false;
    copy.compiled = NULL;
    use.declared = tree;
    const witsi_tree* applied = witsi_compile(reader, &copy, compile_tree, &use);
    reader->fingerprint = witsi_mix(reader->fingerprint, copy.fingerprint);
    if (!applied) {
        witsi_read_error(reader, place, "the tree \"%s\" does not work with these params",
                         witsi_text(reader->base, tree->name));
    }
    return applied;
}

static void report_unfit_tree(wits_reader* reader, const witsi_tree* tree, const witsi_schema* schema, wits_place place,
                              bool alone)
{
    char why[384];
    if (!(alone ? witsi_tree_can_run_alone : tree_fits_schema)(reader->base, tree, schema, why, sizeof why)) {
        wits_reader_error(reader, place, why);
    }
}

const witsi_tree* witsi_read_subtree(witsi_tree_reading* reading, wits_name name, const wits_element* params,
                                     wits_place place)
{
    const witsi_tree* tree = closes_cycle(reading, name, place) ? NULL : require_tree(reading->reader, name, reading);
    if (tree && reading->schema) {
        report_unfit_tree(reading->reader, tree, reading->schema, place, false);
    }
    tree_use use = {.outer = reading, .schema = reading->schema};
    return tree ? apply_arguments(reading->reader, tree, params, place, use) : NULL;
}

// The schema whose keys the reader has in scope, or null.
static const witsi_schema* schema_in_scope(const wits_reader* reader)
{
    const witsi_definition_list* schemas = &reader->base->library.sections[WITS_SECTION_SCHEMAS];
    for (uint32_t i = 0; i < schemas->count; i++) {
        const witsi_schema* schema = schemas->items[i]->compiled;
        if (schema && &schema->keys == reader->keys) {
            return schema;
        }
    }
    return reader->keys == &witsi_empty_schema()->keys ? witsi_empty_schema() : NULL;
}

const witsi_tree* witsi_read_action_subtree(wits_reader* reader, wits_name name, const wits_element* params,
                                            wits_place place)
{
    const witsi_schema* schema = schema_in_scope(reader);
    const witsi_tree* tree = require_tree(reader, name, NULL);
    tree = tree ? apply_arguments(reader, tree, params, place, (tree_use){.schema = schema}) : NULL;
    if (tree && (schema || !params)) {
        report_unfit_tree(reader, tree, schema ? schema : tree->schema, place, true);
    }
    return tree;
}

// A default may name any tree, its own included, so these are checked once all are compiled.
static void check_default_trees(wits_reader* reader, const witsi_tree* tree)
{
    for (uint32_t i = 0; i < tree->dynamics.count; i++) {
        uint32_t index = tree->dynamics.items[i];
        const wits_item* item = tree->elements[index].item;
        const witsi_tree* fallback =
            witsi_tree_find(reader->base, ((const witsi_dynamic_options*)item->options)->default_tree);
        if (fallback && tree->debug_info[index].written_in == tree->name) {
            report_unfit_tree(reader, fallback, tree->schema, item->place, true);
        }
    }
}

void witsi_trees_compile(wits_reader* reader)
{
    witsi_compile_section(reader, WITS_SECTION_TREES, compile_tree, &(tree_use){0});
    const witsi_definition_list* trees = &reader->base->library.sections[WITS_SECTION_TREES];
    for (uint32_t i = 0; i < trees->count; i++) {
        if (trees->items[i]->compiled) {
            check_default_trees(reader, trees->items[i]->compiled);
        }
    }
}
