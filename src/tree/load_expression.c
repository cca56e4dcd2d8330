// Reading an `expression`. Its depth is bounded by the document's.
#include "tree/source.h"

static witsi_term* read_term(wits_reader* reader, const wits_element* element);

static witsi_term* new_term(wits_reader* reader, witsi_term value)
{
    return witsi_arena_copy(&reader->base->memory, reader->arena, &value, sizeof value);
}

static witsi_term* negate_term(wits_reader* reader, const witsi_term* term)
{
    return term ? new_term(reader,
                           (witsi_term){.kind = WITSI_TERM_NOT, .operand_count = term->operand_count, .first = term})
                : NULL;
}

static witsi_term* read_operator(wits_reader* reader, uint32_t kind, const wits_element* operands)
{
    if (kind == WITSI_TERM_NOT) {
        bool listed = operands->kind == WITS_ELEMENT_LIST && operands->count == 1;
        return negate_term(reader, read_term(reader, listed ? operands->first : operands));
    }
    if (operands->kind != WITS_ELEMENT_LIST || operands->count == 0) {
        witsi_read_error(reader, operands->place, "\"%s\" takes a list of one or more conditions",
                         kind == WITSI_TERM_AND ? "and" : "or");
        return NULL;
    }
    witsi_term joined = {.kind = kind};
    const witsi_term** link = &joined.first;
    bool sound = true;
    for (const wits_element* element = operands->first; element; element = element->next) {
        witsi_term* term = read_term(reader, element);
        sound = sound && term;
        if (term) {
            joined.operand_count += term->operand_count;
            *link = term;
            link = &term->next;
        }
    }
    return sound ? new_term(reader, joined) : NULL;
}

witsi_term* witsi_read_expression(wits_reader* reader, const wits_item* item)
{
    const witsi_expression_options* options = item->options;
    if ((options->all != NULL) + (options->any != NULL) + (options->opposite != NULL) != 1) {
        witsi_read_error(reader, item->place, "an expression has exactly one of \"and\", \"or\" and \"not\"");
        return NULL;
    }
    if (options->all) {
        return read_operator(reader, WITSI_TERM_AND, options->all);
    }
    if (options->any) {
        return read_operator(reader, WITSI_TERM_OR, options->any);
    }
    return read_operator(reader, WITSI_TERM_NOT, options->opposite);
}

static witsi_term* read_term(wits_reader* reader, const wits_element* element)
{
    if (element->kind == WITS_ELEMENT_MAP && element->count == 1) {
        int32_t word = witsi_choice_index("and|or|not", element->first->key);
        if (word >= 0) {
            return read_operator(reader, WITSI_TERM_AND + (uint32_t)word, element->first);
        }
    }
    const wits_item* item = witsi_read_item(reader, element, WITS_SORT_DECORATOR);
    if (!item) {
        return NULL;
    }
    const witsi_decorator_options* shared = item->shared;
    if (shared->aborts != WITS_ABORTS_NONE) {
        witsi_read_warning(reader, item->place, "an operand's \"aborts\" has no effect; give it to the expression");
    }
    if (witsi_is_expression(item)) {
        if (item->binding_count > 0) {
            witsi_read_error(reader, item->place, "only the outermost expression can bind \"invert\" to a key");
        }
        witsi_term* inner = witsi_read_expression(reader, item);
        return shared->invert ? negate_term(reader, inner) : inner;
    }
    const wits_decorator_callbacks* callbacks = item->type->callbacks;
    if (!callbacks->condition && !item->type->declared) {
        witsi_read_error(reader, item->place, "%s has no condition, so it cannot be part of an expression",
                         item->type->desc.name);
        return NULL;
    }
    return new_term(reader, (witsi_term){.kind = WITSI_TERM_ITEM, .operand_count = 1, .item = item});
}
