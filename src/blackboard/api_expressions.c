// The entry points of wits/expressions.h.
#include "blackboard/expression.h"

// What wits_expression_create gives: an expression with memory of its own, so that it depends on no world.
typedef struct owned_expression {
    wits_expression expression;
    witsi_arena arena;
    witsi_memory memory;
} owned_expression;

const wits_expression* wits_read_expression(wits_reader* reader, const wits_element* element, wits_name schema,
                                            uint32_t accepts)
{
    const witsi_schema* found = schema ? witsi_schema_find(reader->base, schema) : NULL;
    if (!element || (schema && !found)) {
        witsi_read_error(reader, element ? element->place : reader->place,
                         element ? "unknown schema \"%s\"" : "an expression is missing%.0s",
                         witsi_text(reader->base, schema));
        return NULL;
    }
    const witsi_scope *keys = reader->keys, *bindings = reader->bindings;
    reader->keys = reader->bindings = found ? &found->keys : NULL;
    const wits_expression* expression = witsi_expression_read(reader, element, element->key[0] ? element->key : "this",
                                                              accepts, WITSI_EXPRESSION_BY_NAME);
    reader->keys = keys;
    reader->bindings = bindings;
    return expression;
}

static wits_result refuse_expression(witsi_base* base, wits_document* document, const char* text)
{
    uint32_t count;
    const wits_problem* problem = wits_document_problems(document, &count);
    if (count == 0 || strcmp(problem->message, "out of memory") == 0) {
        return witsi_no_memory(base);
    }
    return witsi_fail(base, WITS_ERROR_INVALID, "%s, at column %u of \"%.100s\"", problem->message,
                      problem->place.column, text);
}

wits_result wits_expression_create(wits_world* world, wits_name schema, const char* text,
                                   const wits_allocator* allocator, wits_expression** expression)
{
    witsi_base* base = &world->base;
    *expression = NULL;
    wits_document* document = wits_document_create(allocator);
    if (!document) {
        return witsi_no_memory(base);
    }
    witsi_arena arena = {0};
    wits_reader reader;
    witsi_memory memory;
    witsi_memory_init(&memory, allocator);
    witsi_reader_init(&reader, base, document, &arena);
    reader.memory = &memory;
    wits_element element = {.kind = WITS_ELEMENT_SCALAR, .text = text ? text : "", .key = "", .place = {NULL, 1, 1}};
    const wits_expression* read = wits_read_expression(&reader, &element, schema, 0);
    owned_expression* owned = read ? wits_reader_allocate(&reader, sizeof *owned) : NULL;
    wits_result result = owned ? WITS_OK : refuse_expression(base, document, element.text);
    if (owned) {
        *owned = (owned_expression){*read, arena, memory};
        *expression = &owned->expression;
    } else {
        witsi_arena_free(&memory, &arena);
    }
    wits_document_destroy(document);
    return result;
}

void wits_expression_destroy(wits_expression* expression)
{
    if (expression) {
        witsi_arena arena = ((owned_expression*)expression)->arena;
        witsi_memory memory = ((owned_expression*)expression)->memory;
        witsi_arena_free(&memory, &arena);
    }
}

// False if the agent is gone, or if the expression is from a definition over keys that the agent does not have.
static bool begin_evaluation(const wits_world* world, const wits_expression* expression, wits_entity agent,
                             witsi_evaluation* evaluation)
{
    *evaluation = (witsi_evaluation){.world = world, .agent = agent};
    if (!expression || !witsi_body_present(world->state.entities, agent)) {
        return false;
    }
    const witsi_board* board = witsi_board_at(world->state.blackboards, witsi_entity_index(agent));
    const witsi_schema* schema = board->schema;
    while (schema && &schema->keys != expression->over) {
        schema = schema->parent;
    }
    evaluation->cells = board->cells;
    return schema || !expression->over || expression->keys.count == 0;
}

wits_result wits_expression_evaluate(wits_world* world, const wits_expression* expression, wits_entity agent,
                                     wits_value* value)
{
    *value = (wits_value){0};
    WITSI_TRY(witsi_require_own_or_alive(world->state.entities, agent));
    witsi_evaluation evaluation;
    if (!begin_evaluation(world, expression, agent, &evaluation)) {
        return witsi_fail(&world->base, WITS_ERROR_INVALID, "the expression is null, or is for another schema");
    }
    if (!witsi_expr_value(expression->root, &evaluation, value)) {
        *value = (wits_value){0};
    }
    witsi_evaluation_end(&evaluation, expression, world);
    return WITS_OK;
}

bool wits_expression_holds(wits_world* world, const wits_expression* expression, wits_entity agent)
{
    witsi_evaluation evaluation;
    if (!witsi_body_of(world->state.entities, agent) || !begin_evaluation(world, expression, agent, &evaluation)) {
        return false;
    }
    bool holds = witsi_expr_truth(expression->root, &evaluation) == WITSI_TRUE;
    witsi_evaluation_end(&evaluation, expression, world);
    return holds;
}

void wits_expression_explain(const wits_world* world, const wits_expression* expression, wits_entity agent, char* text,
                             uint32_t size)
{
    witsi_evaluation evaluation;
    if (begin_evaluation(world, expression, agent, &evaluation)) {
        witsi_expr_explain(expression->root, &evaluation, text, size);
    } else if (size > 0) {
        witsi_format(text, size, "the agent is missing");
    }
}

wits_name wits_expression_key(const wits_expression* expression, uint32_t index)
{
    if (index < expression->keys.count) {
        return expression->keys.items[index];
    }
    index -= expression->keys.count;
    return index < expression->other_keys.count ? expression->other_keys.items[index] : 0;
}

const char* wits_expression_text(const wits_expression* expression)
{
    return expression->text;
}
