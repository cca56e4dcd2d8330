// Compiles the `queries` section.
#include "base/maths.h"
#include "base/values.h"
#include "query/params.h"
#include "query/stock.h"

typedef struct query_compiler {
    wits_reader* reader;
    witsi_memory* memory;
    witsi_query* query;
    const wits_item* querier;
    WITSI_ARRAY(witsi_query_node) contexts, bound;
    WITSI_ARRAY(wits_name) keys;
    // Of the option being compiled.
    WITSI_ARRAY(witsi_generator) generators;
    WITSI_ARRAY(witsi_test) tests;
    WITSI_ARRAY(uint32_t) needs;
} query_compiler;

// A failure to grow fails the load.
#define COMPILER_ADD(compiler, array, value)                                                                           \
    do {                                                                                                               \
        if (WITSI_PUSH((compiler)->memory, (compiler)->array)) {                                                       \
            (compiler)->array.items[(compiler)->array.count - 1] = (value);                                            \
        }                                                                                                              \
    } while (0)

#define COMPILER_KEEP(compiler, array)                                                                                 \
    keep_compiled((compiler), (compiler)->array.items, (compiler)->array.count* WITSI_ITEM_SIZE((compiler)->array))

static const void* keep_compiled(query_compiler* compiler, const void* items, size_t size)
{
    return size > 0 ? witsi_arena_copy(compiler->memory, compiler->reader->arena, items, size) : NULL;
}

// Sets aside room in each search for the node's options, if parameters fill any of them in.
static witsi_query_node compile_query_node(query_compiler* compiler, const wits_item* item)
{
    witsi_query_node node = {item, WITSI_UNBOUND, WITSI_UNBOUND};
    for (uint32_t i = 0; item && i < item->binding_count; i++) {
        bool shared = item->bindings[i].shared;
        uint32_t* at = shared ? &node.shared_at : &node.options_at;
        if (*at == WITSI_UNBOUND) {
            *at = compiler->query->bound_size;
            compiler->query->bound_size += witsi_align8((shared ? item->shared_type : item->type)->desc.options_size);
        }
    }
    if (item && item->binding_count > 0) {
        COMPILER_ADD(compiler, bound, node);
    }
    return node;
}

static bool is_same_context(const wits_item* a, const wits_item* b)
{
    if (a->type != b->type || a->binding_count != b->binding_count) {
        return false;
    }
    for (uint32_t i = 0; i < a->binding_count; i++) {
        if (a->bindings[i].option != b->bindings[i].option || a->bindings[i].source != b->bindings[i].source ||
            a->bindings[i].expression != b->bindings[i].expression) {
            return false;
        }
    }
    return a->type->desc.options_size == 0 || memcmp(a->options, b->options, a->type->desc.options_size) == 0;
}

// Null stands for the querier. Equal contexts get one index, so that a run resolves them once.
static uint32_t compile_context(query_compiler* compiler, const wits_item* context, bool in_test)
{
    context = context ? context : compiler->querier;
    if (witsi_context_is_item(context)) {
        if (!in_test) {
            witsi_read_error(compiler->reader, context->place, "the context \"item\" can only be used in a test");
        }
        return WITSI_CONTEXT_ITEM;
    }
    uint32_t index = 0;
    while (index < compiler->contexts.count && !is_same_context(compiler->contexts.items[index].item, context)) {
        index++;
    }
    if (index == compiler->contexts.count) {
        witsi_query_node node = compile_query_node(compiler, context);
        COMPILER_ADD(compiler, contexts, node);
        if (witsi_context_key(context) != 0) {
            COMPILER_ADD(compiler, keys, witsi_context_key(context));
        }
    }
    COMPILER_ADD(compiler, needs, index);
    return index;
}

// One of CONTEXT, {facing: CONTEXT} and {from: CONTEXT, to: CONTEXT}.
static witsi_line compile_line(query_compiler* compiler, const wits_element* element, bool in_test)
{
    const wits_item* ends[3] = {NULL, NULL, NULL};
    static const wits_option table[] = {
        {.name = "from", .type = WITS_OPTION_ITEM, .accepts = WITS_SORT_CONTEXT},
        {.name = "to", .type = WITS_OPTION_ITEM, .accepts = WITS_SORT_CONTEXT, .offset = sizeof(void*)},
        {.name = "facing", .type = WITS_OPTION_ITEM, .accepts = WITS_SORT_CONTEXT, .offset = 2 * sizeof(void*)},
    };
    bool has_from = wits_element_find(element, "from") != NULL;
    bool has_to = wits_element_find(element, "to") != NULL;
    bool has_facing = wits_element_find(element, "facing") != NULL;
    if (has_from || has_to || has_facing) {
        wits_form form = {.options = table, .option_count = WITS_COUNT(table), .values = (void*)ends};
        wits_read_options(compiler->reader, element, "a direction", &form, 1);
        if (has_facing ? has_from || has_to : !has_to) {
            witsi_read_error(compiler->reader, element->place,
                             "a direction takes either \"facing\", or \"from\" and \"to\"");
        }
    } else if (strcmp(element->text, "facing") != 0) {
        ends[2] = witsi_read_item(compiler->reader, element, WITS_SORT_CONTEXT);
    }
    witsi_line line = {compile_context(compiler, has_to ? ends[0] : ends[2], in_test), WITSI_NO_CONTEXT};
    if (has_to) {
        line.to = compile_context(compiler, ends[1], in_test);
    }
    return line;
}

// A copy of a composite's generator that has the shared options which only the composite gives.
static const wits_item* inherit_options(query_compiler* compiler, const wits_item* child, const wits_item* composite)
{
    uint64_t inherited = composite->shared_given & ~child->shared_given;
    if (inherited == 0) {
        return child;
    }
    const wits_type_desc* table = &child->shared_type->desc;
    wits_item* item = wits_reader_allocate(compiler->reader, sizeof *item);
    uint8_t* shared = wits_reader_allocate(compiler->reader, table->options_size);
    witsi_binding* bindings =
        wits_reader_allocate(compiler->reader, (child->binding_count + composite->binding_count) * sizeof *bindings);
    if (!item || !shared || !bindings) {
        return child;
    }
    *item = *child;
    memcpy(shared, child->shared, table->options_size);
    for (uint32_t i = 0; i < child->binding_count; i++) {
        bindings[i] = child->bindings[i];
    }
    for (; inherited != 0; inherited &= inherited - 1) {
        const wits_option* option = &table->options[witsi_lowest_bit(inherited)];
        memcpy(shared + option->offset, (const uint8_t*)composite->shared + option->offset,
               witsi_option_size(option->type));
        for (uint32_t i = 0; i < composite->binding_count; i++) {
            if (composite->bindings[i].option == option) {
                bindings[item->binding_count++] = composite->bindings[i];
            }
        }
    }
    item->shared = shared;
    item->shared_given |= composite->shared_given;
    item->bindings = bindings;
    return item;
}

// Returns whether all that it yields are entities.
static bool compile_generator(query_compiler* compiler, const wits_item* item)
{
    const wits_generator_callbacks* callbacks = item->type->callbacks;
    uint32_t kind = witsi_generator_kind(item);
    if (kind == WITSI_GENERATOR_COMPOSITE) {
        wits_items parts = ((const witsi_composite_generator_options*)item->options)->generators;
        bool entities = true;
        for (uint32_t i = 0; i < parts.count; i++) {
            entities = compile_generator(compiler, inherit_options(compiler, parts.items[i], item)) && entities;
        }
        return entities;
    }
    if (!callbacks || !callbacks->generate) {
        return true;
    }
    const witsi_generator_options* shared = item->shared;
    const wits_item* around = shared->around;
    if (kind == WITSI_GENERATOR_CONTEXT_POINTS && wits_item_given(item, "context")) {
        around = ((const witsi_context_points_options*)item->options)->context;
    }
    witsi_generator generator = {
        .node = compile_query_node(compiler, item),
        .callbacks = callbacks,
        .direction = {WITSI_NO_CONTEXT, WITSI_NO_CONTEXT},
        .needs_path = kind == WITSI_GENERATOR_PATHING_GRID,
        .is_pattern = witsi_generator_is_pattern(item),
    };
    generator.around = compile_context(compiler, around, false);
    if (shared->direction && strcmp(shared->direction->text, "facing") != 0) {
        generator.direction = compile_line(compiler, shared->direction, false);
    }
    COMPILER_ADD(compiler, generators, generator);
    return callbacks->yields_entities;
}

static witsi_limit compile_clamp(query_compiler* compiler, const wits_element* element, const char* limit,
                                 bool has_limit)
{
    wits_reader* reader = compiler->reader;
    if (wits_element_find(element, "value") && element->count == 1) {
        element = element->first;
    }
    double number;
    if (!element || strcmp(element->text, "none") == 0) {
        return (witsi_limit){.kind = WITSI_LIMIT_NONE};
    }
    if (strcmp(element->text, "filter_threshold") == 0) {
        if (!has_limit) {
            witsi_read_error(reader, element->place, "filter_threshold needs a filter that has a \"%s\"", limit);
        }
        return (witsi_limit){.kind = WITSI_LIMIT_FILTER};
    }
    if (element->text[0] == '$' && !element->quoted) {
        const witsi_symbol* symbol = witsi_read_symbol(reader, reader->bindings, "parameter", element->text + 1,
                                                       element->place, WITS_TYPES_NUMBER);
        return (witsi_limit){.kind = WITSI_LIMIT_PARAMETER,
                             .parameter = symbol ? witsi_param_index(compiler->query, symbol->name) : 0};
    }
    if (!wits_element_number(element, &number) || fabs(number) > FLT_MAX) {
        witsi_read_error(reader, element->place, "clamp_%s must be none, filter_threshold or a number", limit);
        number = 0;
    }
    return (witsi_limit){.kind = WITSI_LIMIT_NUMBER, .number = (float)number};
}

static void compile_scoring(query_compiler* compiler, witsi_test* test)
{
    const wits_item* item = test->node.item;
    const witsi_test_options* shared = item->shared;
    test->filters = shared->purpose != WITSI_PURPOSE_SCORE;
    test->scores = shared->purpose != WITSI_PURPOSE_FILTER;
    test->has_min = shared->filter != WITSI_FILTER_MAXIMUM && wits_item_given(item, "min");
    test->has_max = shared->filter != WITSI_FILTER_MINIMUM && wits_item_given(item, "max");
    test->has_reference = wits_item_given(item, "reference_value");
    test->clamps[0] = compile_clamp(compiler, shared->clamp_min, "min", test->has_min);
    test->clamps[1] = compile_clamp(compiler, shared->clamp_max, "max", test->has_max);
    test->equation = shared->curve && !wits_item_given(item, "equation") ? WITSI_CURVE : shared->equation;
    if ((test->equation == WITSI_CURVE) != wits_item_given(item, "curve")) {
        witsi_read_error(compiler->reader, item->place, "\"curve\" goes with the equation curve, and only with that");
    }
    if (test->is_boolean && (test->has_min || test->has_max)) {
        witsi_read_warning(compiler->reader, item->place, "this test is true or false, so it ignores min and max");
    } else if (!test->is_boolean && wits_item_given(item, "expect")) {
        witsi_read_warning(compiler->reader, item->place, "this test gives a number, so it ignores expect");
    } else if (test->filters && test->has_min && test->has_max && item->binding_count == 0 &&
               shared->min > shared->max) {
        witsi_read_warning(compiler->reader, item->place, "no item can pass this test, since min is above max");
    }
}

static void compile_test(query_compiler* compiler, const wits_item* item, bool on_entities)
{
    const wits_test_callbacks* callbacks = item->type->callbacks;
    if (!callbacks || !callbacks->measure) {
        return;
    }
    witsi_test test = {
        .node = compile_query_node(compiler, item),
        .callbacks = callbacks,
        .kind = witsi_test_kind(item),
        .cost = callbacks->cost > 0 ? callbacks->cost : 1,
        .context = WITSI_NO_CONTEXT,
        .is_boolean = callbacks->is_boolean,
    };
    if (!callbacks->ignores_context) {
        test.context = compile_context(compiler, ((const witsi_test_options*)item->shared)->context, true);
    }
    if (test.kind == WITSI_TEST_DOT) {
        const witsi_dot_options* dot = item->options;
        const wits_element* lines[2] = {dot->line_a, dot->line_b};
        for (uint32_t i = 0; i < 2; i++) {
            test.lines[i] = lines[i] ? compile_line(compiler, lines[i], true)
                                     : (witsi_line){compile_context(compiler, NULL, true),
                                                    i == 0 ? WITSI_NO_CONTEXT : WITSI_CONTEXT_ITEM};
        }
    } else if (test.kind == WITSI_TEST_PATH) {
        test.is_boolean = ((const witsi_path_options*)item->options)->mode == WITSI_PATH_EXISTS;
    } else if (test.kind == WITSI_TEST_TAGS && !on_entities) {
        witsi_read_error(compiler->reader, item->place, "the test \"tags\" needs a generator of entities");
    }
    const wits_expression* expression = witsi_test_expression(item);
    if (expression) {
        test.is_boolean = expression->type == WITS_TYPE_BOOL;
        if (expression->needs_item_entity && !on_entities) {
            witsi_read_error(compiler->reader, expression->place,
                             "a point has no keys or tags: this needs a generator of entities");
        }
    }
    compile_scoring(compiler, &test);
    COMPILER_ADD(compiler, tests, test);
}

static void compile_option(query_compiler* compiler, const witsi_query_options* parts, wits_place place,
                           witsi_query_option* option)
{
    wits_reader* reader = compiler->reader;
    compiler->generators.count = compiler->tests.count = compiler->needs.count = 0;
    if (parts->generator) {
        option->root_generator = witsi_read_item(reader, parts->generator, WITS_SORT_GENERATOR);
    } else {
        witsi_read_error(reader, place, "a query needs a \"generator\", or \"options\" that each have one");
    }
    option->yields_entities = !option->root_generator || compile_generator(compiler, option->root_generator);
    compiler->query->yields_entities = compiler->query->yields_entities && option->yields_entities;
    wits_items tests = parts->tests ? witsi_read_items(reader, parts->tests, WITS_SORT_TEST) : (wits_items){0};
    for (uint32_t i = 0; i < tests.count; i++) {
        compile_test(compiler, tests.items[i], option->yields_entities);
    }
    option->generators = COMPILER_KEEP(compiler, generators);
    option->generator_count = compiler->generators.count;
    option->tests = COMPILER_KEEP(compiler, tests);
    option->test_count = compiler->tests.count;
    option->needs = COMPILER_KEEP(compiler, needs);
    option->need_count = compiler->needs.count;
}

// A query with a single generator and no `options` list is compiled as one option.
static void compile_options(query_compiler* compiler, const wits_element* element)
{
    wits_reader* reader = compiler->reader;
    witsi_query* query = compiler->query;
    const witsi_query_options* settings = query->settings.item->options;
    const wits_element* list = settings->options;
    if (list && (settings->generator || settings->tests)) {
        witsi_read_error(reader, list->key_place, "a query has either \"options\", or a \"generator\" and \"tests\"");
    }
    if (list && (list->kind != WITS_ELEMENT_LIST || list->count == 0)) {
        witsi_read_error(reader, list->place, "options must be a list of one or more {generator, tests}");
        return;
    }
    witsi_query_option* options = wits_reader_allocate(reader, (list ? list->count : 1) * sizeof *options);
    if (!options) {
        return;
    }
    query->options = options;
    if (!list) {
        compile_option(compiler, settings, element->place, &options[query->option_count++]);
        return;
    }
    for (const wits_element* entry = list->first; entry; entry = entry->next) {
        // An option takes the first two of a query's options.
        witsi_query_options parts = {0};
        wits_form form = {.options = query->settings.item->type->desc.options, .option_count = 2, .values = &parts};
        wits_read_options(reader, entry, "query", &form, 1);
        compile_option(compiler, &parts, entry->place, &options[query->option_count++]);
    }
}

static void check_param_defaults(wits_reader* reader, const witsi_query* query, const wits_element* params)
{
    const wits_element* entry = query->param_count > 0 ? params->first : NULL;
    for (uint32_t i = 0; entry; entry = entry->next, i++) {
        char why[256];
        if (!witsi_param_fits(query, i, witsi_value_number(&query->params[i].value), why, sizeof why)) {
            witsi_read_error(reader, entry->place, "the default of \"%s\" is out of range: %s", entry->key, why);
        }
    }
}

static const wits_item* read_builtin(wits_reader* reader, uint32_t sort, const char* name, const wits_element* options,
                                     wits_place place)
{
    const witsi_type* type = witsi_types_find(&reader->base->types, sort, wits_name_of(name));
    return witsi_read_item_of(reader, type, options, place);
}

static const void* compile_query(wits_reader* reader, const witsi_definition* definition, void* unused)
{
    (void)unused;
    const wits_element* element = definition->element;
    witsi_query* query = wits_reader_allocate(reader, sizeof *query);
    if (!query) {
        return NULL;
    }
    const wits_element* params = wits_element_find(element, "params");
    witsi_scope scope = witsi_params_read(reader, params, query);
    query->yields_entities = true;
    reader->bindings = &scope;
    reader->binding_noun = "parameter";

    query_compiler compiler = {.reader = reader, .memory = &reader->base->memory, .query = query};
    compiler.querier = read_builtin(reader, WITS_SORT_CONTEXT, "querier", NULL, element->place);
    query->settings =
        compile_query_node(&compiler, read_builtin(reader, WITS_SORT_TABLE, "query", element, element->place));
    if (compiler.querier && query->settings.item) {
        compile_options(&compiler, element);
    }
    query->contexts = COMPILER_KEEP(&compiler, contexts);
    query->context_count = compiler.contexts.count;
    query->bound = COMPILER_KEEP(&compiler, bound);
    query->bound_count = query->bound ? compiler.bound.count : 0;
    query->keys = (wits_names){.items = COMPILER_KEEP(&compiler, keys), .count = compiler.keys.count};
    check_param_defaults(reader, query, params);

    reader->bindings = NULL;
    WITSI_FREE(compiler.memory, compiler.contexts);
    WITSI_FREE(compiler.memory, compiler.bound);
    WITSI_FREE(compiler.memory, compiler.keys);
    WITSI_FREE(compiler.memory, compiler.generators);
    WITSI_FREE(compiler.memory, compiler.tests);
    WITSI_FREE(compiler.memory, compiler.needs);
    return compiler.memory->failed ? NULL : query;
}

void witsi_queries_compile(wits_reader* reader)
{
    witsi_compile_section(reader, WITS_SECTION_QUERIES, compile_query, NULL);
}

const witsi_definition* witsi_query_require(witsi_base* base, wits_name name)
{
    const witsi_definition* definition = witsi_library_find(&base->library, WITS_SECTION_QUERIES, name);
    if (!definition || !definition->compiled) {
        witsi_fail(base, WITS_ERROR_NOT_FOUND, "there is no query \"%s\"", witsi_text(base, name));
        return NULL;
    }
    return definition;
}
