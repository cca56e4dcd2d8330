// The decorators that test keys: if, blackboard, conditional_loop, compare_keys, key_is_kind and has_tags.
#include "base/values.h"
#include "blackboard/expression.h"
#include "brain/calls.h"
#include "nodes/nodes.h"
#include "tree/key_compare.h"

static const wits_option key_test_table[] = {
    {WITS_OPTION(witsi_key_test, key, KEY), .flags = WITS_OPTION_REQUIRED, .help = "The key to test."},
    {WITS_OPTION(witsi_key_test, op, CHOICE), .choices = WITSI_OP_CHOICES, .help = "The test."},
    {WITS_OPTION(witsi_key_test, value, VALUE), .help = "What the key is compared with."},
    {WITS_OPTION(witsi_key_test, invert, BOOL), .help = "Repeats while the test does not hold."},
};

static void check_key_test(wits_reader* reader, const wits_item* item, void* values)
{
    const witsi_key_test* options = values;
    uint32_t type = wits_reader_key_type(reader, options->key);
    uint32_t ordered = WITS_TYPES_NUMBER | WITS_TYPE_BIT(WITS_TYPE_ENUM);
    uint32_t texts = WITS_TYPE_BIT(WITS_TYPE_STRING) | WITS_TYPE_BIT(WITS_TYPE_NAME);
    uint32_t allowed = options->op >= WITSI_OP_CONTAINS ? texts : options->op >= WITSI_OP_LESS ? ordered : ~0u;
    bool compares = options->op >= WITSI_OP_EQUAL;
    char op[16];
    witsi_choice_word(WITSI_OP_CHOICES, options->op, op, sizeof op);
    if (type != WITS_TYPE_NONE && !(allowed & WITS_TYPE_BIT(type))) {
        witsi_read_error(reader, item->place, "op \"%s\" does not apply to the %s key \"%s\"", op, wits_type_name(type),
                         witsi_text(reader->base, options->key));
    } else if (compares && !wits_item_given(item, "value")) {
        witsi_read_error(reader, item->place, "op \"%s\" needs a value to compare with", op);
    } else if (!compares && wits_item_given(item, "value")) {
        witsi_read_warning(reader, item->place, "op \"%s\" ignores the value; to compare with it, add op: \"==\"", op);
    }
}

// The test is a condition, so its bound options are read for each evaluation.
static wits_status repeat_while_key_test_holds(const wits_call* call, wits_status result)
{
    witsi_brain* brain = ((const witsi_frame*)call->frame)->brain;
    witsi_key_test copy;
    wits_call fresh = *call;
    uint64_t bound[WITS_MAX_OPTIONS];
    if (call->item->binding_count > 0) {
        witsi_bindings_read(call->world, brain->board, call->item, bound);
        if (witsi_bindings_missing(call->item, bound)) {
            return result;
        }
        witsi_bindings_apply(call->item, bound, false, &copy);
        fresh.options = &copy;
    }
    bool inverted = ((const witsi_key_test*)fresh.options)->invert;
    return witsi_key_test_holds(&fresh) != inverted ? WITS_RUNNING : result;
}

typedef struct compare_keys_options {
    wits_name a, b;
    uint32_t op;
} compare_keys_options;

static const wits_option compare_keys_table[] = {
    {WITS_OPTION(compare_keys_options, a, KEY), .flags = WITS_OPTION_REQUIRED, .help = "A key."},
    {WITS_OPTION(compare_keys_options, b, KEY), .flags = WITS_OPTION_REQUIRED, .help = "Another of the same type."},
    {WITS_OPTION(compare_keys_options, op, CHOICE), .choices = "==|!=", .help = "The test."},
};

static void check_compare_keys(wits_reader* reader, const wits_item* item, void* values)
{
    const compare_keys_options* options = values;
    uint32_t a = wits_reader_key_type(reader, options->a), b = wits_reader_key_type(reader, options->b);
    if (a != b && a != WITS_TYPE_NONE && b != WITS_TYPE_NONE) {
        witsi_read_error(reader, item->place,
                         "compare_keys needs two keys of one type, but \"%s\" is %s and \"%s\" is %s",
                         witsi_text(reader->base, options->a), wits_type_name(a), witsi_text(reader->base, options->b),
                         wits_type_name(b));
    }
}

static bool keys_compare(const wits_call* call)
{
    const compare_keys_options* options = call->options;
    wits_value a = witsi_key_as_tested(call, options->a), b = witsi_key_as_tested(call, options->b);
    // Two enums may number the same name differently.
    bool equal = a.type == WITS_TYPE_ENUM ? a.name == b.name : witsi_values_match(&a, &b);
    return equal == (options->op == 0);
}

typedef struct key_is_kind_options {
    wits_name key, kind;
} key_is_kind_options;

static const wits_option key_is_kind_table[] = {
    {WITS_OPTION(key_is_kind_options, key, KEY), .flags = WITS_OPTION_REQUIRED,
     .accepts = WITS_TYPE_BIT(WITS_TYPE_ENTITY) | WITS_TYPE_BIT(WITS_TYPE_KIND), .help = "An entity or a kind."},
    {WITS_OPTION(key_is_kind_options, kind, NAME), .flags = WITS_OPTION_REQUIRED,
     .help = "The kind that it must be, or lie under."},
};

static bool key_has_kind(const wits_call* call)
{
    const key_is_kind_options* options = call->options;
    wits_value held = witsi_key_as_tested(call, options->key);
    return held.type == WITS_TYPE_ENTITY ? wits_entity_is_kind(call->world, held.entity, options->kind)
                                         : held.name != 0 && wits_name_matches(call->world, held.name, options->kind);
}

typedef struct has_tags_options {
    wits_name key;
    wits_names tags;
    uint32_t match;
} has_tags_options;

static const wits_option has_tags_table[] = {
    {WITS_OPTION(has_tags_options, key, KEY), .accepts = WITS_TYPE_BIT(WITS_TYPE_ENTITY), .initial_text = "self",
     .help = "The entity to look at."},
    {WITS_OPTION(has_tags_options, tags, NAMES), .flags = WITS_OPTION_REQUIRED, .help = "The tags to look for."},
    {WITS_OPTION(has_tags_options, match, CHOICE), .choices = "all|any", .help = "How many of them it must have."},
};

static bool entity_has_tags(const wits_call* call)
{
    const has_tags_options* options = call->options;
    wits_entity entity = wits_key_entity(call->world, call->agent, options->key);
    bool any = options->match != 0;
    for (uint32_t i = 0; i < options->tags.count; i++) {
        if (wits_entity_has_tag(call->world, entity, options->tags.items[i]) == any) {
            return any;
        }
    }
    return !any && entity.id != 0;
}

static const wits_option if_table[] = {
    {WITS_OPTION(witsi_if_options, condition, EXPRESSION), .flags = WITS_OPTION_REQUIRED, .accepts = WITSI_CONDITION,
     .help = "Such as `health < 30 and not reloading`."},
};

// In a tree with parameters a constant condition is a switch, and no mistake.
static void check_if(wits_reader* reader, const wits_item* item, void* values)
{
    (void)item;
    const wits_expression* condition = ((const witsi_if_options*)values)->condition;
    if (condition->is_constant && reader->arguments.count == 0) {
        bool holds = witsi_expr_truth(condition->root, &(witsi_evaluation){.world = reader->base->world}) == WITSI_TRUE;
        witsi_read_warning(reader, condition->place, "this condition reads no key, so it is always %s",
                           holds ? "true" : "false");
    }
}

static const witsi_stock_decorator key_decorators[] = {
    {{.name = "blackboard",
      .help = "True when a key is set, or compares with a value.",
      .options = key_test_table,
      .option_count = WITS_COUNT(key_test_table) - 1,
      .options_size = sizeof(witsi_key_test),
      .check = check_key_test},
     {.observes = WITS_OBSERVES_KEYS, .condition = witsi_key_test_holds}},
    {{.name = "conditional_loop",
      .help = "Repeats its node after each pass for as long as a key passes the test.",
      WITS_OPTIONS(witsi_key_test, key_test_table),
      .check = check_key_test},
     {.result = repeat_while_key_test_holds}},
    {{.name = "compare_keys",
      .help = "True when two keys hold equal values, or unequal ones.",
      WITS_OPTIONS(compare_keys_options, compare_keys_table),
      .check = check_compare_keys},
     {.observes = WITS_OBSERVES_KEYS, .condition = keys_compare}},
    {{.name = "key_is_kind",
      .help = "True when a key's entity or kind matches a kind.",
      WITS_OPTIONS(key_is_kind_options, key_is_kind_table)},
     {.observes = WITS_OBSERVES_KEYS, .condition = key_has_kind}},
    {{.name = "has_tags", .help = "True when an entity has the tags.", WITS_OPTIONS(has_tags_options, has_tags_table)},
     {.observes = WITS_OBSERVES_POLLING, .condition = entity_has_tags}},
    {{.name = "if",
      .help = "True when an expression holds.",
      WITS_OPTIONS(witsi_if_options, if_table),
      .check = check_if},
     {.observes = WITS_OBSERVES_KEYS, .condition = witsi_if_holds}},
};

wits_result witsi_install_key_conditions(wits_world* world)
{
    return witsi_install_decorators(world, key_decorators, WITS_COUNT(key_decorators));
}
