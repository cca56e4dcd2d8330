// The values that a node's expressions had when it was entered, rejected or aborted, for the text of that event.
#include "blackboard/expression.h"
#include "tree/turn.h"

bool witsi_conditions_explain(const witsi_runner* runner, const witsi_tree_instance* instance, uint32_t first,
                              uint32_t end, char* text, size_t size)
{
    const witsi_brain* brain = runner->brain;
    const witsi_tree_element* elements = instance->elements;
    text[0] = 0;
    for (uint32_t i = first; i < end; i++) {
        const wits_decorator_callbacks* callbacks = elements[i].callbacks;
        const witsi_if_options* options = elements[i].item->options;
        if (callbacks->condition == witsi_if_holds && options->condition) {
            witsi_append(text, size, "%s", text[0] ? " and " : "");
            size_t used = strlen(text);
            witsi_expression_explain(options->condition, brain->base->world, brain->board, text + used, size - used);
        } else if (elements[i].item->type->sort == WITS_SORT_DECORATOR && callbacks->explain) {
            char own[200] = "";
            witsi_frame frame;
            witsi_tree_frame_open(&frame, runner, instance, &elements[i]);
            callbacks->explain(&frame.call, own, sizeof own);
            witsi_frame_close(&frame);
            own[sizeof own - 1] = 0;
            witsi_append(text, size, "%s%s", text[0] && own[0] ? " and " : "", own);
        }
    }
    return text[0] != 0;
}
