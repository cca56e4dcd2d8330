// Finds the expectations that hold only because they count none of something misspelt.
#include "sandbox/box.h"

#include <string.h>

static const char* const outcome_fields[] = {"result", "outcome", "status", "reason"};
static const char* const outcomes[] = {
    "success",   "failure",     "aborted",   "partial",  "blocked",      "off_path",  "invalid",     "completed",
    "failed",    "bad_context", "cancelled", "no_items", "querier_lost", "requested", "interrupted", "replaced",
    "goal_lost", "owner_ended", "no_path",   "timeout",  "search_limit", "none"};

// These hold a name that the files must give.
static const char* const naming_fields[] = {"key", "node", "behavior", "query", "tree", "in", "state", "from", "to"};

// The cast serves as a set of words.
static void gather_words(const wits_element* element, cast* words)
{
    for (const wits_element* child = element->first; child; child = child->next) {
        if (child->depth == 1 && strcmp(child->key, "scene") == 0) {
            continue;
        }
        const char* texts[] = {child->key, child->text};
        for (uint32_t i = 0; i < WITS_COUNT(texts); i++) {
            if (*texts[i] && !cast_by_name(words, texts[i])) {
                cast_add(words, (wits_entity){0}, texts[i], 0);
            }
        }
        gather_words(child, words);
    }
}

static bool is_misspelt(const reading* r, const expectation* e, const wits_element* field, cast* words)
{
    if (!is_given(field) || e->kind == WITS_EVENT_BRAIN_STOPPED) { // Its reason is any text.
        return false;
    }
    if (is_among(field->key, outcome_fields, WITS_COUNT(outcome_fields))) {
        return !is_among(field->text, outcomes, WITS_COUNT(outcomes));
    }
    if (strcmp(field->key, "sense") == 0) {
        return !wits_type_find(r->world, WITS_SORT_SENSE, field->text);
    }
    if (field->kind != WITS_ELEMENT_SCALAR || !is_among(field->key, naming_fields, WITS_COUNT(naming_fields))) {
        return false;
    }
    if (words->members.count == 0) {
        for (const wits_element* root = wits_document_roots(r->document); root; root = root->next) {
            gather_words(root, words);
        }
    }
    return !cast_by_name(words, field->text);
}

void lint_expectations(reading* r, const scene* s)
{
    cast words = {0};
    for (uint32_t i = 0; i < s->expectations.count; i++) {
        const expectation* e = &s->expectations.items[i];
        bool allows_none = e->kind < WITS_EVENT_KIND_COUNT && !e->logs && e->at_least == 0;
        for (const wits_element* field = allows_none ? e->element->first : NULL; field; field = field->next) {
            if (is_misspelt(r, e, field, &words)) {
                reading_warning(r, field->place, "this expectation cannot fail: no event has the %s \"%s\"", field->key,
                                field->text);
            }
        }
    }
    cast_free(&words);
}
