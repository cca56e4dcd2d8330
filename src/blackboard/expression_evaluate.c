// Evaluating an expression. A missing number is NaN, which arithmetic carries along by itself.
#include "base/values.h"
#include "blackboard/cells.h"
#include "blackboard/expression.h"

// The board and index of a member's key. False if its entity is gone or has no such key.
static bool find_member(const witsi_expr* term, witsi_evaluation* evaluation, witsi_board** board, uint32_t* key)
{
    wits_value owner;
    return witsi_expr_value(term->a, evaluation, &owner) && owner.entity.id != 0 &&
           witsi_board_find(evaluation->world->state.blackboards, owner.entity, term->name, board, key);
}

static bool member_value(const witsi_expr* term, witsi_evaluation* evaluation, wits_value* value)
{
    witsi_board* board;
    uint32_t key;
    if (!find_member(term, evaluation, &board, &key)) {
        return false;
    }
    *value = witsi_board_get(board, key);
    return witsi_type_family(board->schema->keys.symbols[key].type) == witsi_type_family(term->type);
}

static bool number_as_value(const witsi_expr* term, witsi_evaluation* evaluation, wits_value* value)
{
    double number = witsi_expr_number(term, evaluation);
    if (isnan(number)) {
        return false;
    }
    value->type = term->type;
    witsi_value_store_number(value, number);
    return true;
}

bool witsi_expr_value(const witsi_expr* term, witsi_evaluation* evaluation, wits_value* value)
{
    *value = (wits_value){0};
    switch (term->op) {
    case WITSI_EXPR_UNKNOWN:
        return false;
    case WITSI_EXPR_KEY:
        *value = witsi_cell_value(term->symbol, &evaluation->cells[term->index]);
        break;
    case WITSI_EXPR_MEMBER:
        if (!member_value(term, evaluation, value)) {
            return false;
        }
        break;
    case WITSI_EXPR_SELF:
        *value = wits_entity_value(evaluation->agent);
        return true;
    case WITSI_EXPR_ITEM:
        *value = wits_entity_value(evaluation->item);
        break;
    default:
        if (WITS_TYPE_BIT(term->type) & (WITS_TYPES_NUMBER | WITSI_CONDITION)) {
            return number_as_value(term, evaluation, value);
        }
        *value = (wits_value){.type = term->type, .vector = term->vector, .name = term->name};
    }
    // A key holds a destroyed entity until that is removed.
    if (value->type == WITS_TYPE_ENTITY && !witsi_body_of(evaluation->world->state.entities, value->entity)) {
        value->entity.id = 0;
    }
    return true;
}

static bool position_of_term(const witsi_expr* term, witsi_evaluation* evaluation, wits_vec3* position)
{
    if (term->op == WITSI_EXPR_ITEM && evaluation->item_position) {
        *position = *evaluation->item_position;
        return true;
    }
    wits_value value;
    if (!witsi_expr_value(term, evaluation, &value)) {
        return false;
    }
    const wits_world* world = evaluation->world;
    *position = value.vector;
    return value.type == WITS_TYPE_VECTOR || world->locate(world, evaluation->agent, value.entity, false, position);
}

// Most operands are constants and the agent's own numbers, which are read with no call.
static inline double operand_number(const witsi_expr* term, witsi_evaluation* evaluation)
{
    if (term->op == WITSI_EXPR_CONSTANT) {
        return term->number;
    }
    if (term->op == WITSI_EXPR_KEY) {
        const witsi_cell* cell = &evaluation->cells[term->index];
        return term->type == WITS_TYPE_FLOAT ? (double)cell->number : (double)cell->integer;
    }
    return witsi_expr_number(term, evaluation);
}

static double divide_numbers(uint32_t op, double a, double b, witsi_evaluation* evaluation)
{
    if (b == 0 && !isnan(a)) {
        evaluation->divided_by_zero = true;
        return 0;
    }
    if (op == WITSI_EXPR_DIVIDE) {
        return a / b;
    }
    // The remainder has the divisor's sign, so that an index which counts down wraps round.
    double remainder = fmod(a, b);
    return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

// Unlike fmin and fmax, these keep a NaN.
static double lesser_number(double a, double b)
{
    return a < b || isnan(a) ? a : b;
}

static double greater_number(double a, double b)
{
    return a > b || isnan(a) ? a : b;
}

// The terms that need more than their operands' numbers.
WITSI_NOINLINE static double looked_up_number(const witsi_expr* term, witsi_evaluation* evaluation)
{
    wits_value value;
    wits_vec3 from, to;
    if (term->op == WITSI_EXPR_MEMBER) {
        return member_value(term, evaluation, &value) ? witsi_value_number(&value) : (double)NAN;
    }
    if (term->op == WITSI_EXPR_DISTANCE) {
        bool is_known = position_of_term(term->a, evaluation, &from) && position_of_term(term->b, evaluation, &to);
        return is_known ? (double)witsi_distance(from, to) : (double)NAN;
    }
    if (term->op == WITSI_EXPR_RANK) {
        bool is_known = witsi_expr_value(term->a, evaluation, &value);
        uint32_t rank = witsi_enum_rank(term->symbol, value.name);
        return is_known && rank < term->symbol->values.count ? (double)rank : (double)NAN;
    }
    uint32_t truth = witsi_expr_truth(term, evaluation);
    return truth == WITSI_MISSING ? (double)NAN : (double)truth;
}

static inline double arithmetic_result(const witsi_expr* term, witsi_evaluation* evaluation)
{
    double a = operand_number(term->a, evaluation);
    double b = term->b ? operand_number(term->b, evaluation) : 0;
    switch (term->op) {
    case WITSI_EXPR_ADD:
        return a + b;
    case WITSI_EXPR_SUBTRACT:
        return a - b;
    case WITSI_EXPR_MULTIPLY:
        return a * b;
    case WITSI_EXPR_NEGATE:
        return 0 - a;
    case WITSI_EXPR_MIN:
        return lesser_number(a, b);
    case WITSI_EXPR_MAX:
        return greater_number(a, b);
    case WITSI_EXPR_ABS:
        return fabs(a);
    case WITSI_EXPR_CLAMP:
        return lesser_number(greater_number(a, b), operand_number(term->c, evaluation));
    case WITSI_EXPR_FLOOR:
        return floor(a);
    default:
        return divide_numbers(term->op, a, b, evaluation);
    }
}

double witsi_expr_number(const witsi_expr* term, witsi_evaluation* evaluation)
{
    if (term->op >= WITSI_EXPR_ADD && term->op <= WITSI_EXPR_FLOOR) {
        return arithmetic_result(term, evaluation);
    }
    switch (term->op) {
    case WITSI_EXPR_CONSTANT:
    case WITSI_EXPR_KEY:
        return operand_number(term, evaluation);
    case WITSI_EXPR_NOW:
        return evaluation->world->base.progress.now;
    case WITSI_EXPR_PARAMETER:
        return evaluation->parameters[term->index];
    default:
        return looked_up_number(term, evaluation);
    }
}

static inline uint32_t compare_numbers(const witsi_expr* term, witsi_evaluation* evaluation)
{
    // For each comparison, a bit for each outcome under which it holds: less, equal and greater.
    static const uint8_t outcomes[] = {2, 5, 1, 6, 4, 3};
    double a = operand_number(term->a, evaluation);
    double difference = a - operand_number(term->b, evaluation);
    if (WITSI_UNLIKELY(isnan(difference))) {
        return WITSI_MISSING;
    }
    uint32_t outcome = (uint32_t)(difference >= -WITSI_KEY_TOLERANCE) + (uint32_t)(difference > WITSI_KEY_TOLERANCE);
    return outcomes[term->op - WITSI_EXPR_EQUAL] >> outcome & 1;
}

static uint32_t compare_values(const witsi_expr* term, witsi_evaluation* evaluation)
{
    wits_value a, b;
    if (!witsi_expr_value(term->a, evaluation, &a) || !witsi_expr_value(term->b, evaluation, &b)) {
        return WITSI_MISSING;
    }
    // Two enums may number the same name differently.
    bool equal = WITS_TYPE_BIT(a.type) & WITSI_TYPES_NAMED ? a.name == b.name : witsi_values_match(&a, &b);
    return equal == (term->op == WITSI_EXPR_EQUAL);
}

static uint32_t entity_has_tag_term(const witsi_expr* term, witsi_evaluation* evaluation)
{
    const witsi_entities* entities = evaluation->world->state.entities;
    wits_value entity, tag;
    bool is_known = witsi_expr_value(term->a, evaluation, &entity) && witsi_expr_value(term->b, evaluation, &tag);
    const witsi_body* body = is_known ? witsi_body_of(entities, entity.entity) : NULL;
    return body ? tag.name != 0 && witsi_has_tag(entities, body, tag.name) : WITSI_MISSING;
}

// Whether a value differs from its type's cleared one, as witsi_board_is_set says of a key.
static uint32_t term_is_set(const witsi_expr* term, witsi_evaluation* evaluation)
{
    witsi_board* board;
    uint32_t key;
    if (term->op == WITSI_EXPR_MEMBER) {
        return find_member(term, evaluation, &board, &key)
                   ? witsi_board_is_set(evaluation->world->state.blackboards, board, key)
                   : WITSI_MISSING;
    }
    wits_value value;
    if (!witsi_expr_value(term, evaluation, &value)) {
        return WITSI_MISSING;
    }
    if (value.type == WITS_TYPE_ENUM) {
        return witsi_enum_rank(term->symbol, value.name) != 0;
    }
    return (WITS_TYPE_BIT(value.type) & WITSI_TYPES_TRIPLE) || value.name || value.entity.id ||
           witsi_value_number(&value) != 0;
}

WITSI_NOINLINE static uint32_t looked_up_truth(const witsi_expr* term, witsi_evaluation* evaluation)
{
    switch (term->op) {
    case WITSI_EXPR_EQUAL:
    case WITSI_EXPR_NOT_EQUAL:
        return compare_values(term, evaluation);
    case WITSI_EXPR_HAS_TAG:
        return entity_has_tag_term(term, evaluation);
    case WITSI_EXPR_IS_SET:
        return witsi_expr_truth(term->a, evaluation) == WITSI_TRUE;
    default:
        return term_is_set(term, evaluation);
    }
}

static inline uint32_t operand_truth(const witsi_expr* term, witsi_evaluation* evaluation)
{
    if (term->op >= WITSI_EXPR_EQUAL && term->op <= WITSI_EXPR_LESS_EQUAL &&
        (term->a->type == WITS_TYPE_INT || term->a->type == WITS_TYPE_FLOAT)) {
        return compare_numbers(term, evaluation);
    }
    if (term->op == WITSI_EXPR_KEY && term->type != WITS_TYPE_ENTITY) {
        const witsi_cell* cell = &evaluation->cells[term->index];
        return cell->id != 0 || cell->written;
    }
    bool is_logic = term->op >= WITSI_EXPR_OR && term->op <= WITSI_EXPR_NOT;
    return is_logic ? witsi_expr_truth(term, evaluation) : looked_up_truth(term, evaluation);
}

// `and`, `or` and `not` follow Kleene's logic: a missing operand matters only if the other does not decide.
uint32_t witsi_expr_truth(const witsi_expr* term, witsi_evaluation* evaluation)
{
    bool is_logic = term->op >= WITSI_EXPR_OR && term->op <= WITSI_EXPR_NOT;
    uint32_t a = operand_truth(is_logic ? term->a : term, evaluation);
    if (!is_logic) {
        return a;
    }
    if (term->op == WITSI_EXPR_NOT) {
        return a == WITSI_MISSING ? a : !a;
    }
    uint32_t deciding = term->op == WITSI_EXPR_OR;
    if (a == deciding) {
        return a;
    }
    uint32_t b = operand_truth(term->b, evaluation);
    return b == deciding || a != WITSI_MISSING ? b : a;
}

void witsi_expression_warn(const wits_expression* expression, wits_world* world, wits_entity agent)
{
    if (*expression->warned) {
        return;
    }
    *expression->warned = true;
    char place[160] = "";
    if (expression->place.file) {
        witsi_format(place, sizeof place, "%s:%u: ", expression->place.file, expression->place.line);
    }
    witsi_warn(&world->base, agent, "%sa division by zero in \"%.200s\" counts as 0", place, expression->text);
}
