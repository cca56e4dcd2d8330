// Finds each map of options in the definitions, and warns of those options that a rule says have no effect there.
#include "sandbox/lint_options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// One use of a type or a table.
typedef struct option_site {
    const char *owner, *type, *holder;
    const wits_element* element;         // A map of options, or the value that stands for the first.
    const char* first_option;            // Null if there is none.
    const struct option_site* composite; // The generator that it inherits options from, or null.
} option_site;

static const wits_element* children_of(const wits_element* map, const char* key)
{
    const wits_element* element = wits_element_find(map, key);
    return element ? element->first : NULL;
}

static bool has_word(const char* words, const char* word)
{
    size_t length = strlen(word);
    for (const char* at = words; at; at = strchr(at, '|'), at = at ? at + 1 : NULL) {
        if (strncmp(at, word, length) == 0 && (at[length] == '|' || at[length] == 0)) {
            return true;
        }
    }
    return false;
}

static bool contains_word(const wits_element* element, const char* word)
{
    bool found = strcmp(element->key, word) == 0 || strcmp(element->text, word) == 0;
    for (const wits_element* child = element->first; child && !found; child = child->next) {
        found = contains_word(child, word);
    }
    return found;
}

static const wits_element* site_option(const option_site* site, const char* name)
{
    const wits_element* option = wits_element_find(site->element, name);
    if (site->element->kind != WITS_ELEMENT_MAP && site->first_option && strcmp(site->first_option, name) == 0) {
        option = site->element;
    }
    if (is_given(option)) {
        return option;
    }
    return site->composite ? site_option(site->composite, name) : NULL;
}

// Keys go by name, whatever their schema. Null unless all that have this name are of one type.
static const char* type_of_key(const reading* r, const wits_element* name)
{
    const char* found = NULL;
    for (const wits_element* root = wits_document_roots(r->document); root && name; root = root->next) {
        for (const wits_element* schema = children_of(root, "schemas"); schema; schema = schema->next) {
            const wits_element* key = wits_element_find(wits_element_find(schema, "keys"), name->text);
            const wits_element* type = key && key->kind == WITS_ELEMENT_MAP ? wits_element_find(key, "type") : key;
            if (type && found && strcmp(found, type->text) != 0) {
                return NULL;
            }
            found = type ? type->text : found;
        }
    }
    return found;
}

static const char* fact_word(const reading* r, const option_site* site, const char* name)
{
    if (strncmp(name, "@has:", 5) == 0) {
        return contains_word(site->element, name + 5) ? "true" : "false";
    }
    if (strncmp(name, "@file:", 6) == 0) {
        const wits_element* root = wits_document_roots(r->document);
        while (root && !contains_word(root, name + 6)) {
            root = root->next;
        }
        return root ? "true" : "false";
    }
    if (strcmp(name, "@key") == 0) {
        return type_of_key(r, site_option(site, "key"));
    }
    return strcmp(name, "@type") == 0 ? site->type : site->holder;
}

// What a rule compares with its words. Null if that cannot be known.
static const char* option_word(const reading* r, const option_site* site, const char* name)
{
    if (*name == '@') {
        return fact_word(r, site, name);
    }
    const wits_element* option = site_option(site, name);
    double number;
    bool truth;
    if (!option) {
        return "-";
    }
    if (option->kind == WITS_ELEMENT_MAP && option->first) {
        return option->first->key;
    }
    if (wits_element_number(option, &number)) {
        return number == 0 ? "0" : option->text;
    }
    if (wits_element_bool(option, &truth)) {
        return truth ? "true" : "false";
    }
    return *option->text == '$' ? NULL : option->text;
}

static bool operand_number(const option_site* site, const char* operand, double* number)
{
    const wits_element* option = site_option(site, operand);
    *number = 0;
    return wits_parse_number(operand, strlen(operand), number) || !option || wits_element_number(option, number);
}

// `condition` is cut in two.
static bool condition_holds(const reading* r, const option_site* site, char* condition)
{
    char* sign = condition + strcspn(condition, "<!=");
    char kind = *sign;
    const char* right = sign + (kind == '=' ? 1 : 2);
    *sign = 0;
    if (kind == '<') {
        double a, b;
        return operand_number(site, condition, &a) && operand_number(site, right, &b) && a <= b;
    }
    if (strcmp(right, "*") == 0) {
        return site_option(site, condition) != NULL;
    }
    const char* word = option_word(r, site, condition);
    return word && has_word(right, word) == (kind == '=');
}

static bool rule_applies(const reading* r, const option_site* site, const option_rule* rule)
{
    for (const char* at = rule->when; *at; at += *at == ' ') {
        char condition[160];
        size_t length = strcspn(at, " ");
        snprintf(condition, sizeof condition, "%.*s", (int)length, at);
        if (!condition_holds(r, site, condition)) {
            return false;
        }
        at += length;
    }
    return true;
}

// With no option, finds a rule about the item itself.
static const option_rule* first_rule(const reading* r, const option_site* site, const char* option)
{
    for (const option_rule* rule = option_rules; rule < option_rules + option_rule_count; rule++) {
        bool is_about = option ? rule->options && has_word(rule->options, option) : !rule->options;
        if (strcmp(rule->owner, site->owner) == 0 && is_about && rule_applies(r, site, rule)) {
            return rule;
        }
    }
    return NULL;
}

// A scene with no geometry has no navmesh, so its filters are the game's.
static void check_nav_filter(reading* r, const wits_element* used)
{
    if (!r->stage->has_geometry || used->kind != WITS_ELEMENT_SCALAR || !*used->text || *used->text == '$' ||
        is_word(used, "default")) {
        return;
    }
    name_list known = {0};
    for (const wits_element* root = wits_document_roots(r->document); root; root = root->next) {
        const wits_element* navmesh = wits_element_find(wits_element_find(root, "scene"), "navmesh");
        for (const wits_element* filter = children_of(navmesh, "filters"); filter; filter = filter->next) {
            (void)SANDBOX_PUSH(known, filter->key);
        }
    }
    // A document words the suggestion, but only as an error, and the game may have filters that the scene lacks.
    wits_document* wording = is_among(used->text, known.items, known.count) ? NULL : wits_document_create(NULL);
    if (wording) {
        wits_document_unknown(wording, (wits_place){0}, "nav_filter", used->text, known.items, known.count);
        uint32_t count;
        const wits_problem* problem = wits_document_problems(wording, &count);
        if (count > 0) {
            reading_warning(r, used->place, "this scene's navmesh takes its default filter for the %s",
                            problem->message);
        }
        wits_document_destroy(wording);
    }
    free((void*)known.items);
}

static void check_site(reading* r, const option_site* site)
{
    const wits_element* element = site->element;
    const option_rule* rule = first_rule(r, site, NULL);
    if (rule) {
        reading_warning(r, *element->key ? element->key_place : element->place, "%s", rule->reason);
    }
    for (const wits_element* option = element->kind == WITS_ELEMENT_MAP ? element->first : NULL; option;
         option = option->next) {
        rule = is_given(option) ? first_rule(r, site, option->key) : NULL;
        if (rule) {
            reading_warning(r, option->key_place, "\"%s\" has no effect here: %s", option->key, rule->reason);
        } else if (has_word("nav_filter|default_nav_filter", option->key)) {
            check_nav_filter(r, option);
        }
    }
}

static void check_table(reading* r, const wits_element* element, const char* table, const char* holder)
{
    if (element && element->kind == WITS_ELEMENT_MAP) {
        check_site(r, &(option_site){.owner = table, .type = "", .holder = holder, .element = element});
    }
}

static void check_item(reading* r, const wits_element* item, uint32_t sort, const char* holder,
                       const option_site* composite);

static void check_items(reading* r, const wits_element* first, uint32_t sort, const char* holder)
{
    for (const wits_element* item = first; item; item = item->next) {
        check_item(r, item, sort, holder, NULL);
    }
}

// Checks a type's options, and then the items among them. A type that is named with no options has an empty element.
static void check_use(reading* r, const char* name, const wits_element* options, uint32_t sort, const char* holder,
                      const option_site* composite)
{
    const wits_type_desc* type = wits_type_find(r->world, sort, name);
    if (!type) {
        return;
    }
    option_site site = {
        wits_sort_name(sort), name, holder, options, type->option_count > 0 ? type->options->name : NULL, composite};
    check_site(r, &site);
    if (sort == WITS_SORT_GENERATOR || sort == WITS_SORT_TEST) {
        check_item(r, wits_element_find(options, "around"), WITS_SORT_CONTEXT, "", NULL);
        check_item(r, wits_element_find(options, "context"), WITS_SORT_CONTEXT, "", NULL);
    }
    if (sort == WITS_SORT_GENERATOR && strcmp(name, "composite") == 0) {
        const wits_element* parts = site_option(&site, "generators");
        for (const wits_element* part = parts ? parts->first : NULL; part; part = part->next) {
            check_item(r, part, sort, "composite", &site);
        }
    }
}

// An operand is `and`, `or` or `not` in its turn, or else a decorator.
static void check_operands(reading* r, const wits_element* expression)
{
    check_items(r, children_of(expression, "and"), WITS_SORT_DECORATOR, "expression");
    check_items(r, children_of(expression, "or"), WITS_SORT_DECORATOR, "expression");
    check_item(r, wits_element_find(expression, "not"), WITS_SORT_DECORATOR, "expression", NULL);
}

// An item is a type's name, or a map from that to its options.
static void check_item(reading* r, const wits_element* item, uint32_t sort, const char* holder,
                       const option_site* composite)
{
    if (item && item->kind == WITS_ELEMENT_SCALAR) {
        wits_element none = {.kind = WITS_ELEMENT_NULL, .text = "", .key = "", .place = item->place};
        check_use(r, item->text, &none, sort, holder, composite);
    } else if (item && item->kind == WITS_ELEMENT_MAP && item->first) {
        check_use(r, item->first->key, item->first, sort, holder, composite);
        if (sort == WITS_SORT_DECORATOR) {
            check_operands(r, strcmp(item->first->key, "expression") == 0 ? item->first : item);
        }
    }
}

static void check_node(reading* r, const wits_element* node)
{
    for (const wits_element* entry = node && node->kind == WITS_ELEMENT_MAP ? node->first : NULL; entry;
         entry = entry->next) {
        if (strcmp(entry->key, "decorators") == 0) {
            check_items(r, entry->first, WITS_SORT_DECORATOR, "tree");
        } else if (strcmp(entry->key, "services") == 0) {
            check_items(r, entry->first, WITS_SORT_SERVICE, "tree");
        } else if (strcmp(entry->key, "enter") == 0 && entry->kind == WITS_ELEMENT_LIST) {
            for (const wits_element* child = entry->first; child; child = child->next) {
                check_node(r, child);
            }
        } else if (wits_type_find(r->world, WITS_SORT_COMPOSITE, entry->key)) {
            check_table(r, node, "composite", "tree");
            for (const wits_element* child = entry->first; child; child = child->next) {
                check_node(r, child);
            }
        } else {
            check_use(r, entry->key, entry, WITS_SORT_TASK, "tree", NULL);
        }
    }
}

static void check_behavior(reading* r, const wits_element* behavior, const char* holder)
{
    check_table(r, behavior, "behavior", holder);
    check_items(r, children_of(behavior, "considerations"), WITS_SORT_CONSIDERATION, "behavior");
    check_items(r, children_of(behavior, "actions"), WITS_SORT_TASK, "behavior");
}

static void check_query(reading* r, const wits_element* query)
{
    check_item(r, wits_element_find(query, "generator"), WITS_SORT_GENERATOR, "", NULL);
    check_items(r, children_of(query, "tests"), WITS_SORT_TEST, "");
    for (const wits_element* option = children_of(query, "options"); option; option = option->next) {
        check_query(r, option);
    }
}

static void check_agent(reading* r, const wits_element* agent)
{
    check_table(r, agent, "agent", "");
    check_table(r, wits_element_find(agent, "mover"), "mover", "");
    for (const wits_element* sense = children_of(agent, "senses"); sense; sense = sense->next) {
        if (*sense->key) {
            check_use(r, sense->key, sense, WITS_SORT_SENSE, "", NULL);
        } else {
            check_item(r, sense, WITS_SORT_SENSE, "", NULL);
        }
    }
}

void lint_options(reading* r)
{
    for (const wits_element* root = wits_document_roots(r->document); root; root = root->next) {
        check_table(r, wits_element_find(root, "world"), "world", "");
        for (const wits_element* schema = children_of(root, "schemas"); schema; schema = schema->next) {
            for (const wits_element* key = children_of(schema, "keys"); key; key = key->next) {
                check_table(r, key, "key", "");
            }
        }
        for (const wits_element* tree = children_of(root, "trees"); tree; tree = tree->next) {
            check_node(r, wits_element_find(tree, "root"));
        }
        for (const wits_element* query = children_of(root, "queries"); query; query = query->next) {
            check_query(r, query);
        }
        for (const wits_element* behavior = children_of(root, "behaviors"); behavior; behavior = behavior->next) {
            check_behavior(r, behavior, "");
        }
        for (const wits_element* archetype = children_of(root, "archetypes"); archetype; archetype = archetype->next) {
            check_table(r, archetype, "archetype", "");
            for (const wits_element* own = children_of(archetype, "behaviors"); own; own = own->next) {
                check_behavior(r, own, "");
            }
            check_behavior(r, wits_element_find(archetype, "fallback"), "fallback");
        }
        for (const wits_element* agent = children_of(root, "agents"); agent; agent = agent->next) {
            check_agent(r, agent);
        }
    }
}
