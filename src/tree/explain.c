// The values that a node's expressions had when it was entered, rejected or aborted, for the text of that event.
#include "blackboard/expression.h"
#include "tree/turn.h"

bool witsi_conditions_explain(const witsi_brain* brain, const witsi_tree_element* elements, uint32_t first,
                              uint32_t end, char* text, size_t size)
{
    text[0] = 0;
    for (uint32_t i = first; i < end; i++) {
        const wits_decorator_callbacks* callbacks = elements[i].callbacks;
        const witsi_if_options* options = elements[i].item->options;
        if (callbacks->condition == witsi_if_holds && options->condition) {
            witsi_append(text, size, "%s", text[0] ? " and " : "");
            size_t used = strlen(text);
            witsi_expression_explain(options->condition, brain->base->world, brain->board, text + used, size - used);
        }
    }
    return text[0] != 0;
}
