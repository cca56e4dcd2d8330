// Explaining an expression: its text with the value after each thing that it read, cut down to what decided it.
#include "base/values.h"
#include "blackboard/expression.h"

typedef struct explanation {
    witsi_evaluation* evaluation;
    char* text;
    size_t size;
} explanation;

static void explain_text(const explanation* out, const char* text)
{
    witsi_append(out->text, out->size, "%s", text);
}

static void explain_value(const explanation* out, const witsi_expr* term, const char* before)
{
    const wits_world* world = out->evaluation->world;
    char text[96] = "missing";
    wits_value value;
    if (witsi_expr_value(term, out->evaluation, &value)) {
        if (value.entity.id != 0) {
            witsi_format(text, sizeof text, "%s", witsi_entity_label(world->state.entities, value.entity).text);
        } else if (WITS_TYPE_BIT(value.type) & WITSI_TYPES_NAMED) {
            witsi_format(text, sizeof text, "'%.80s'", term->text ? term->text : witsi_text(&world->base, value.name));
        } else {
            witsi_value_describe(&world->base, &value, text, sizeof text);
        }
    }
    witsi_append(out->text, out->size, "%s%s", before, text);
}

static void explain_term(const explanation* out, const witsi_expr* term, uint32_t loosest, bool with_values);

static void explain_name(const explanation* out, const witsi_expr* term)
{
    if (term->op == WITSI_EXPR_MEMBER && term->a->op != WITSI_EXPR_SELF) {
        explain_term(out, term->a, 0, false);
        explain_text(out, ".");
    }
    const char* word = term->op == WITSI_EXPR_NOW ? "now" : "item";
    explain_text(out, term->name ? witsi_text(&out->evaluation->world->base, term->name) : word);
}

static void explain_call(const explanation* out, const witsi_expr* term, bool with_values)
{
    const witsi_expr* arguments[] = {term->a, term->b, term->c};
    explain_text(out, witsi_operator_of(term->op)->text);
    for (uint32_t i = 0; i < WITS_COUNT(arguments) && arguments[i]; i++) {
        explain_text(out, i == 0 ? "(" : ", ");
        explain_term(out, arguments[i], 0, with_values);
    }
    explain_text(out, ")");
}

// Writes the term with `op` as its operator, which for a comparison may be the opposite of its own.
static void explain_operator(const explanation* out, const witsi_expr* term, uint32_t op, bool with_values)
{
    const witsi_operator* written = witsi_operator_of(op);
    if (!term->b) {
        explain_text(out, op == WITSI_EXPR_NOT ? "not " : "-");
        explain_term(out, term->a, written->precedence, with_values);
        return;
    }
    explain_term(out, term->a, written->precedence, with_values);
    witsi_append(out->text, out->size, " %s ", written->text);
    explain_term(out, term->b, written->precedence + 1u, with_values);
}

static void explain_term(const explanation* out, const witsi_expr* term, uint32_t loosest, bool with_values)
{
    uint32_t op = term->op;
    if (op == WITSI_EXPR_RANK) {
        explain_term(out, term->a, loosest, with_values);
    } else if (op == WITSI_EXPR_CONSTANT || op == WITSI_EXPR_UNKNOWN) {
        explain_value(out, term, "");
    } else if (op >= WITSI_EXPR_OR && op < WITSI_EXPR_MIN) {
        bool needs_brackets = witsi_operator_of(op)->precedence < loosest;
        explain_text(out, needs_brackets ? "(" : "");
        explain_operator(out, term, op, with_values);
        explain_text(out, needs_brackets ? ")" : "");
    } else if (op >= WITSI_EXPR_MIN && op < WITSI_EXPR_DISTANCE) {
        explain_call(out, term, with_values);
    } else {
        if (op >= WITSI_EXPR_DISTANCE) {
            explain_call(out, term, false);
        } else {
            explain_name(out, term);
        }
        if (with_values && op != WITSI_EXPR_SELF) {
            explain_value(out, term, " ");
        }
    }
}

// Writes the facts that give a condition its truth. A comparison that is false is written as its opposite.
static void explain_condition(const explanation* out, const witsi_expr* term)
{
    uint32_t op = term->op, truth = witsi_expr_truth(term, out->evaluation);
    if (op == WITSI_EXPR_AND || op == WITSI_EXPR_OR) {
        bool needs_both = truth == (op == WITSI_EXPR_AND);
        bool first_decides = witsi_expr_truth(term->a, out->evaluation) == truth;
        explain_condition(out, first_decides ? term->a : term->b);
        if (needs_both) {
            explain_text(out, " and ");
            explain_condition(out, term->b);
        }
    } else if (op == WITSI_EXPR_NOT || op == WITSI_EXPR_IS_SET) {
        explain_condition(out, term->a);
    } else if (op >= WITSI_EXPR_EQUAL && op <= WITSI_EXPR_LESS_EQUAL) {
        uint32_t opposite = WITSI_EXPR_EQUAL + ((op - WITSI_EXPR_EQUAL) ^ 1);
        explain_operator(out, term, truth == WITSI_FALSE ? opposite : op, true);
    } else {
        explain_term(out, term, 0, false);
        if (op != WITSI_EXPR_CONSTANT) {
            explain_value(out, term, " is ");
        }
    }
}

void witsi_expr_explain(const witsi_expr* term, witsi_evaluation* evaluation, char* text, size_t size)
{
    explanation out = {evaluation, text, size};
    if (size == 0) {
        return;
    }
    text[0] = 0;
    if (term->type == WITS_TYPE_BOOL || term->op == WITSI_EXPR_KEY || term->op == WITSI_EXPR_MEMBER) {
        explain_condition(&out, term);
    } else {
        explain_term(&out, term, 0, true);
    }
}
