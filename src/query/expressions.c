// The test `expression`, which reads its item, the querier's keys and the query's parameters.
#include "blackboard/expression.h"
#include "query/search.h"
#include "query/stock.h"

typedef struct expression_test_options {
    const wits_expression* value;
} expression_test_options;

static const wits_option expression_test_table[] = {
    {WITS_OPTION(expression_test_options, value, EXPRESSION), .flags = WITS_OPTION_REQUIRED,
     .accepts = WITS_TYPES_NUMBER | WITSI_CONDITION, .help = "Such as `item.health`, or `item.health < health`."},
};

static void measure_expression(const wits_query_call* call, const wits_spot* items, const wits_spot* contexts,
                               uint32_t count, float* values)
{
    (void)contexts;
    const wits_expression* expression = ((const expression_test_options*)call->options)->value;
    const witsi_query_frame* frame = call->frame;
    witsi_evaluation evaluation = {
        .world = call->world, .agent = call->querier, .parameters = frame->search->run->params.items};
    for (uint32_t i = 0; i < count; i++) {
        evaluation.item = items[i].entity;
        evaluation.item_position = &items[i].position;
        double number = witsi_expr_number(expression->root, &evaluation);
        values[i] = !isnan(number) ? (float)number : expression->type == WITS_TYPE_BOOL ? 0 : (float)NAN;
    }
    witsi_evaluation_end(&evaluation, expression, call->world);
}

const wits_expression* witsi_test_expression(const wits_item* test)
{
    const wits_test_callbacks* callbacks = test->type->callbacks;
    return callbacks->measure == measure_expression ? ((const expression_test_options*)test->options)->value : NULL;
}

// It may warn, so like a host's test it stays on the stepping thread.
wits_result witsi_expression_test_install(witsi_base* base)
{
    wits_type_desc type = {.name = "expression",
                           .help = "An expression's number, or whether a condition holds. In it, `item` is the item.",
                           WITS_OPTIONS(expression_test_options, expression_test_table)};
    wits_test_callbacks callbacks = {sizeof callbacks, .ignores_context = true, .measure = measure_expression};
    return witsi_types_add_stock(base, WITS_SORT_TEST, &type, &callbacks, sizeof callbacks);
}
