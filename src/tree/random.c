// Chance in trees: the order of a random composite's children, and the decorator `chance`. Both draw from the agent's
// own stream.
#include "base/hash.h"
#include "tree/turn.h"

// Children are drawn one at a time, as the search needs them. Those with no weight follow the rest, as they are listed.
uint32_t witsi_random_next(const witsi_tree_turn* turn, witsi_tree_instance* instance, uint32_t composite,
                           uint32_t child)
{
    const witsi_tree_element *elements = instance->elements, *parent = &elements[composite];
    uint16_t* ranks = witsi_ranks_of(instance, parent);
    uint32_t rank = 1;
    if (child == WITSI_NOWHERE) {
        memset(ranks, 0, witsi_child_count(elements, parent) * sizeof *ranks);
    } else {
        rank += witsi_random_rank(instance, child);
    }
    double total = 0;
    for (uint32_t i = parent->children, n = 0; i < parent->end; i = elements[elements[i].node].end, n++) {
        if (ranks[n] == rank) {
            return elements[i].node; // An abort has taken the search back.
        }
        total += ranks[n] == 0 ? elements[elements[i].node].weight : 0;
    }
    double left = total > 0 ? total * witsi_random(&turn->runner.brain->body->brain_stream) : -1;
    uint32_t drawn = WITSI_NOWHERE, ordinal = 0;
    for (uint32_t i = parent->children, n = 0; i < parent->end; i = elements[elements[i].node].end, n++) {
        float weight = elements[elements[i].node].weight;
        if (ranks[n] == 0 && (weight > 0 || total == 0)) {
            drawn = elements[i].node;
            ordinal = n;
            left -= weight;
            if (left < 0) {
                break;
            }
        }
    }
    if (drawn != WITSI_NOWHERE) {
        ranks[ordinal] = (uint16_t)rank;
    }
    return drawn;
}

uint32_t witsi_random_rank(const witsi_tree_instance* instance, uint32_t child)
{
    const witsi_tree_element *elements = instance->elements, *parent = &elements[elements[child].parent];
    uint32_t ordinal = 0;
    for (uint32_t i = parent->children; elements[i].node != child; i = elements[elements[i].node].end) {
        ordinal++;
    }
    return witsi_ranks_of(instance, parent)[ordinal];
}

void witsi_random_rewind(witsi_tree_instance* instance, uint32_t child)
{
    const witsi_tree_element *elements = instance->elements, *parent = &elements[elements[child].parent];
    const uint16_t* ranks = witsi_ranks_of(instance, parent);
    uint32_t from = witsi_random_rank(instance, child);
    for (uint32_t i = parent->children, n = 0; i < parent->end; i = elements[elements[i].node].end, n++) {
        if (ranks[n] >= from) {
            witsi_observers_end(instance, i, elements[elements[i].node].end);
        }
    }
}

typedef struct chance_options {
    float probability;
} chance_options;

// A draw stands until its node is rejected or left, so an observer that asks ahead of the search gets the same answer.
typedef struct chance_memory {
    float number;
    uint32_t is_drawn;
} chance_memory;

bool witsi_chance_holds(const wits_call* call)
{
    chance_memory* memory = call->memory;
    if (!memory->is_drawn) {
        *memory = (chance_memory){wits_call_random(call), true};
    }
    return memory->number < ((const chance_options*)call->options)->probability;
}

static void forget_chance(const wits_call* call, wits_status result)
{
    (void)result;
    *(chance_memory*)call->memory = (chance_memory){0};
}

void witsi_chances_forget(const witsi_tree_instance* instance, uint32_t node)
{
    for (uint32_t i = instance->elements[node].first; i < node; i++) {
        const witsi_tree_element* decorator = &instance->elements[i];
        if (((const wits_decorator_callbacks*)decorator->callbacks)->condition == witsi_chance_holds) {
            *(chance_memory*)witsi_instance_at(instance, decorator->state) = (chance_memory){0};
        }
    }
}

static const wits_option chance_table[] = {
    {WITS_OPTION(chance_options, probability, FLOAT), .flags = WITS_OPTION_REQUIRED, .max = 1,
     .help = "How often it is true, from 0 to 1."},
};

wits_result witsi_install_chance(witsi_base* base)
{
    wits_type_desc type = {
        .name = "chance",
        .help = "True by chance, drawn once each time that the search reaches it.",
        WITS_OPTIONS(chance_options, chance_table),
        .memory_size = sizeof(chance_memory),
    };
    wits_decorator_callbacks callbacks = {.struct_size = sizeof callbacks,
                                          .observes = WITS_OBSERVES_KEYS,
                                          .condition = witsi_chance_holds,
                                          .deactivate = forget_chance};
    return witsi_types_add_stock(base, WITS_SORT_DECORATOR, &type, &callbacks, sizeof callbacks);
}
