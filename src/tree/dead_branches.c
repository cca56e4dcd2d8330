// Finds branches that can never run, from the results that each node can have. Whatever is not known for certain, such
// as a host's node or a bound option, is taken to allow both results, so a warning is never a guess.
#include "tree/source.h"

static bool is_fixed_use_of(const wits_item* item, const char* names)
{
    return item->binding_count == 0 && witsi_choice_index(names, item->type->desc.name) >= 0;
}

static const wits_option* option_of_item(const wits_item* item, const char* name)
{
    const wits_type_desc* type = &item->type->desc;
    int32_t index = witsi_option_index(type->options, type->option_count, name);
    return index >= 0 && witsi_option_is_number(&type->options[index]) ? &type->options[index] : NULL;
}

static double own_option(const wits_item* item, const char* name)
{
    const wits_option* option = option_of_item(item, name);
    return option ? witsi_option_load(option, item->options) : 0;
}

static uint32_t named_result(const wits_item* item)
{
    const wits_option* option = option_of_item(item, "result");
    if (!option || option->type != WITS_OPTION_CHOICE) {
        return WITSI_CAN_DO_EITHER;
    }
    return own_option(item, "result") == witsi_choice_index(option->choices, "success") ? WITSI_CAN_SUCCEED
                                                                                        : WITSI_CAN_FAIL;
}

static uint32_t results_of_task(const wits_item* item)
{
    if (witsi_choice_index("wait|log", item->type->desc.name) >= 0) {
        return WITSI_CAN_SUCCEED;
    }
    return is_fixed_use_of(item, "finish_with_result") ? named_result(item) : WITSI_CAN_DO_EITHER;
}

static uint32_t results_after_hook(const wits_item* item, uint32_t results)
{
    if (is_fixed_use_of(item, "force_success")) {
        return results ? WITSI_CAN_SUCCEED : 0;
    }
    if (is_fixed_use_of(item, "loop_until")) {
        return results & named_result(item);
    }
    if (is_fixed_use_of(item, "loop")) {
        bool endless = own_option(item, "infinite") != 0 && own_option(item, "timeout") <= 0;
        if (!endless) {
            return results;
        }
        return own_option(item, "stop_on_failure") != 0 ? results & WITSI_CAN_FAIL : 0;
    }
    const wits_decorator_callbacks* callbacks = item->type->callbacks;
    return results && (callbacks->result || item->type->declared) ? WITSI_CAN_DO_EITHER : results;
}

// Whether the decorator can reject or abort its node.
static bool can_cut_short(const wits_item* item)
{
    const wits_decorator_callbacks* callbacks = item->type->callbacks;
    return callbacks->condition || callbacks->tick || callbacks->timer || witsi_is_expression(item) ||
           item->type->declared || item->binding_count > 0 || ((const witsi_decorator_options*)item->shared)->invert;
}

static const char* node_title(const wits_reader* reader, const witsi_source_node* node)
{
    return node->name ? witsi_text(reader->base, node->name) : node->item->type->desc.name;
}

// A child that never gives the result on which its composite goes on makes its later siblings dead.
static uint32_t results_of_children(wits_reader* reader, const witsi_source_node* node, bool warn)
{
    uint32_t goes_on = node->kind == WITSI_SELECTOR ? WITSI_CAN_FAIL : WITSI_CAN_SUCCEED;
    uint32_t results = 0;
    for (const witsi_source_node* child = node->first; child; child = child->next) {
        uint32_t own = witsi_results_of_node(reader, child, warn);
        if (!child->next) {
            return results | own;
        }
        results |= own & ~goes_on;
        if ((own & goes_on) == 0) {
            if (warn) {
                witsi_read_warning(reader, child->next->place, "%s can never run, because %s before it never %s",
                                   node_title(reader, child->next), node_title(reader, child),
                                   own == 0                    ? "ends"
                                   : goes_on == WITSI_CAN_FAIL ? "fails"
                                                               : "succeeds");
            }
            break;
        }
    }
    return results;
}

// For composites in which no child comes before another. `alone` is the results with which one child ends it.
static uint32_t results_of_peers(wits_reader* reader, const witsi_source_node* node, uint32_t alone, bool warn)
{
    uint32_t some = 0, all = WITSI_CAN_DO_EITHER;
    for (const witsi_source_node* child = node->first; child; child = child->next) {
        uint32_t own = witsi_results_of_node(reader, child, warn);
        some |= own;
        all &= own;
    }
    return (some & alone) | all;
}

// The results that the node can have by running to its end, after its decorators' result hooks.
static uint32_t results_of_passes(wits_reader* reader, const witsi_source_node* node, bool warn)
{
    uint32_t results = WITSI_CAN_DO_EITHER;
    if (node->subtree) {
        results = results_of_passes(reader, witsi_included_root(node), false); // It had its own warnings.
    } else if (node->kind == WITSI_SIMPLE_PARALLEL) {
        results = witsi_results_of_node(reader, node->first, warn);
        witsi_results_of_node(reader, node->first->next, warn);
    } else if (node->kind == WITSI_PARALLEL) {
        bool any = ((const witsi_composite_options*)node->item->options)->until == WITSI_UNTIL_ANY;
        results = results_of_peers(reader, node, any ? WITSI_CAN_DO_EITHER : WITSI_CAN_FAIL, warn);
    } else if (node->kind == WITSI_RANDOM_SELECTOR || node->kind == WITSI_RANDOM_SEQUENCE) {
        results = results_of_peers(reader, node,
                                   node->kind == WITSI_RANDOM_SELECTOR ? WITSI_CAN_SUCCEED : WITSI_CAN_FAIL, warn);
    } else if (node->kind == WITSI_STATES) {
        results = witsi_results_of_states(reader, node, warn);
    } else if (node->kind == WITSI_TASK) {
        results = results_of_task(node->item);
    } else if (node->first) {
        results = results_of_children(reader, node, warn);
    }
    for (uint32_t i = node->decorators.count; i-- > 0;) {
        results = results_after_hook(node->decorators.items[i], results);
    }
    return results;
}

uint32_t witsi_results_of_node(wits_reader* reader, const witsi_source_node* node, bool warn)
{
    uint32_t results = results_of_passes(reader, node, warn);
    bool cut_short = false, excused = false;
    for (const witsi_source_node* layer = node; layer; layer = witsi_included_root(layer)) {
        for (uint32_t i = 0; i < layer->decorators.count; i++) {
            const wits_item* item = layer->decorators.items[i];
            cut_short = cut_short || can_cut_short(item);
            excused = excused || ((const wits_decorator_callbacks*)item->type->callbacks)->excuses;
        }
    }
    if (cut_short) {
        results |= excused ? WITSI_CAN_SUCCEED : WITSI_CAN_FAIL;
    }
    return results;
}

void witsi_tree_find_dead_branches(wits_reader* reader, const witsi_source_node* root)
{
    witsi_results_of_node(reader, root, true);
}
