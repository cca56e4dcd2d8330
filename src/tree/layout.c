// Laying a tree out: its elements in execution order, and where each keeps its state in an instance.
#include "blackboard/expression.h"
#include "tree/source.h"
#include "tree/states.h"

#define MAX_INSTANCE_SIZE (16u << 20)

typedef struct layout {
    wits_reader* reader;
    witsi_tree* tree;
    witsi_tree_element* elements;
    witsi_tree_debug_info* debug_info;
    uint32_t count, times_count;
    bool failed;
} layout;

// The keys of one condition.
typedef struct key_gathering {
    witsi_key_set watched, read;
} key_gathering;

static witsi_tree_element* add_element(layout* out, uint32_t kind, const wits_item* item,
                                       const witsi_source_node* source)
{
    uint32_t index = out->count++;
    out->debug_info[index] = (witsi_tree_debug_info){item->type->name, 0, source->written_in, 0, item->place};
    out->elements[index] = (witsi_tree_element){
        .item = item, .callbacks = item->type->callbacks, .kind = (uint8_t)kind, .end = (uint16_t)(index + 1)};
    return &out->elements[index];
}

static void gather_key(const layout* out, key_gathering* keys, wits_name name, bool watched)
{
    uint32_t key = name ? witsi_schema_key(out->tree->schema, name) : WITSI_NO_KEY;
    if (key != WITSI_NO_KEY && key != WITSI_SELF_KEY) {
        witsi_key_set_add(watched ? &keys->watched : &keys->read, key);
    }
}

typedef struct read_key_context {
    const layout* out;
    key_gathering* keys;
    bool observes_keys;
} read_key_context;

static void gather_read_key(void* user, wits_name key, bool shared)
{
    const read_key_context* context = user;
    gather_key(context->out, context->keys, key, shared || context->observes_keys);
}

// Notes what a decorator or operand observes, and adds its keys.
static void gather_keys(const layout* out, witsi_tree_element* element, key_gathering* keys)
{
    const wits_item* item = element->item;
    const wits_decorator_callbacks* callbacks = element->callbacks;
    element->observes = (uint8_t)(!callbacks->condition ? WITS_OBSERVES_KEYS
                                  : callbacks->observes ? callbacks->observes
                                                        : WITS_OBSERVES_POLLING);
    for (uint32_t i = 0; callbacks->condition && i < item->type->desc.option_count; i++) {
        const wits_option* option = &item->type->desc.options[i];
        if (option->type == WITS_OPTION_KEY) {
            wits_name name;
            memcpy(&name, (const uint8_t*)item->options + option->offset, sizeof name);
            gather_key(out, keys, name, element->observes & WITS_OBSERVES_KEYS);
        }
    }
    read_key_context context = {out, keys, element->observes & WITS_OBSERVES_KEYS};
    if (witsi_item_reads(item, gather_read_key, &context)) {
        element->observes |= WITS_OBSERVES_POLLING;
    }
}

// Lists the decorator's keys, the watched ones first.
static void store_keys(layout* out, witsi_tree_element* element, const key_gathering* keys)
{
    uint8_t list[WITS_MAX_KEYS];
    uint32_t count = 0, known = out->tree->schema->keys.count;
    for (uint32_t key = 0; key < known; key++) {
        if (witsi_key_set_has(&keys->watched, key)) {
            list[count++] = (uint8_t)key;
        }
    }
    element->watched_count = (uint16_t)count;
    for (uint32_t key = 0; key < known; key++) {
        if (witsi_key_set_has(&keys->read, key) && !witsi_key_set_has(&keys->watched, key)) {
            list[count++] = (uint8_t)key;
        }
    }
    element->key_count = (uint16_t)count;
    element->keys = witsi_arena_copy(&out->reader->base->memory, out->reader->arena, list, count);
    out->failed = out->failed || !element->keys;
}

// An expression becomes its operands, each with the one to ask next. That short-circuits without a stack.
static void add_operands(layout* out, const witsi_source_node* source, const witsi_term* term, uint32_t if_false,
                         uint32_t if_true)
{
    if (term->kind == WITSI_TERM_ITEM) {
        witsi_tree_element* operand = add_element(out, WITSI_OPERAND, term->item, source);
        operand->next_operand[0] = (uint16_t)if_false;
        operand->next_operand[1] = (uint16_t)if_true;
    } else if (term->kind == WITSI_TERM_NOT) {
        add_operands(out, source, term->first, if_true, if_false); // NOLINT(readability-suspicious-call-argument)
    } else {
        for (const witsi_term* part = term->first; part; part = part->next) {
            uint32_t next = out->count + part->operand_count;
            add_operands(out, source, part, part->next && term->kind == WITSI_TERM_OR ? next : if_false,
                         part->next && term->kind == WITSI_TERM_AND ? next : if_true);
        }
    }
}

static void add_decorator(layout* out, const witsi_source_node* source, uint32_t position)
{
    const wits_item* item = source->decorators.items[position];
    const witsi_term* expression = source->expressions[position];
    uint32_t index = out->count;
    witsi_tree_element* decorator = add_element(out, expression ? WITSI_EXPRESSION : WITSI_DECORATOR, item, source);
    decorator->aborts = (uint8_t)witsi_decorator_aborts(item);
    if (((const witsi_decorator_options*)item->shared)->notify == WITSI_NOTIFY_VALUE) {
        decorator->traits = WITSI_TRAIT_ON_VALUE;
    }
    if (expression) {
        add_operands(out, source, expression, WITSI_FAILS, WITSI_HOLDS);
    }
    decorator->end = (uint16_t)out->count;

    key_gathering keys = {0};
    for (uint32_t i = index; i < out->count; i++) {
        out->elements[i].parent = (uint16_t)index;
        gather_keys(out, &out->elements[i], &keys);
        const witsi_decorator_options* shared = out->elements[i].item->shared;
        out->elements[i].fast_test = witsi_fast_test_for(out->elements[i].item, shared->invert, out->tree->schema);
        decorator->observes |= out->elements[i].observes;
    }
    store_keys(out, decorator, &keys);
}

// One that names a `result` is asked only when there is one, and so does not observe.
static void add_transition(layout* out, const witsi_source_node* source, const wits_item* item)
{
    static const wits_decorator_callbacks no_callbacks = {.struct_size = sizeof no_callbacks};
    const witsi_transition_options* options = item->options;
    uint32_t index = out->count;
    witsi_tree_element* transition = add_element(out, WITSI_TRANSITION, item, source);
    out->debug_info[index].subtree = options->state;
    transition->callbacks = &no_callbacks;
    transition->parent = (uint16_t)index;
    transition->aborts = options->results ? WITS_ABORTS_NONE : WITS_ABORTS_SELF;
    transition->observes = WITS_OBSERVES_KEYS | (options->is_timed ? WITS_OBSERVES_TIMER : 0) |
                           (options->condition && options->condition->polls ? WITS_OBSERVES_POLLING : 0);
    key_gathering keys = {0};
    for (uint32_t i = 0; options->condition && i < options->condition->keys.count; i++) {
        gather_key(out, &keys, options->condition->keys.items[i], true);
    }
    store_keys(out, transition, &keys);
}

// Gives the transitions of `owner`, which is the composite or one of its states, the indices of their states.
static void aim_transitions(layout* out, const witsi_tree_element* states, uint32_t owner)
{
    witsi_tree_element* elements = out->elements;
    for (uint32_t i = owner + 1; i < elements[owner].children; i++) {
        if (elements[i].kind == WITSI_TRANSITION) {
            wits_name name = ((const witsi_transition_options*)elements[i].item->options)->state;
            uint32_t state = states->children;
            while (state < states->end && out->debug_info[state].label != name) {
                state = elements[state].end;
            }
            elements[i].target = state < states->end ? (uint16_t)state : WITSI_NOWHERE;
        }
    }
}

// Whether the decorator can abort its node by a tick or a timer, as a time limit does.
static bool can_expire(const witsi_tree_element* element)
{
    const wits_decorator_callbacks* callbacks = element->callbacks;
    return callbacks->tick || callbacks->timer;
}

// Whether a decorator or operand needs a clock.
static bool needs_clock(const witsi_tree_element* element)
{
    return can_expire(element) || (element->kind != WITSI_EXPRESSION && (element->observes & WITS_OBSERVES_TIMER));
}

static uint16_t traits_from_decorators(const layout* out, uint32_t first, uint32_t node)
{
    uint16_t traits = 0;
    for (uint32_t i = first; i < node; i++) {
        const witsi_tree_element* element = &out->elements[i];
        const wits_decorator_callbacks* callbacks = element->callbacks;
        if (callbacks->activate || callbacks->deactivate || callbacks->result || needs_clock(element)) {
            traits |= WITSI_TRAIT_HOOKED;
        }
        if (callbacks->condition == witsi_chance_holds) {
            traits |= WITSI_TRAIT_CHANCY;
        }
        if (callbacks->excuses) {
            traits |= WITSI_TRAIT_EXCUSED;
        }
    }
    return traits;
}

// Adds the node itself, its services and its transitions, and returns the source that has its children.
static const witsi_source_node* add_node_proper(layout* out, const witsi_source_node* source)
{
    const witsi_source_node* inner = source;
    wits_name name = source->name, icon = source->icon;
    while (inner->subtree) {
        inner = witsi_included_root(inner);
        name = name ? name : inner->name;
        icon = icon ? icon : inner->icon;
    }
    witsi_tree_debug_info* info = &out->debug_info[out->count];
    add_element(out, inner->kind, inner->item, source);
    info->label = name ? name : info->label;
    info->icon = icon;
    info->subtree = source->subtree ? source->subtree->name : 0;
    info->place = source->place;
    for (const witsi_source_node* layer = source; layer; layer = witsi_included_root(layer)) {
        for (uint32_t i = 0; i < layer->services.count; i++) {
            add_element(out, WITSI_SERVICE, layer->services.items[i], layer);
        }
    }
    for (const witsi_source_transition* transition = inner->transitions; transition; transition = transition->next) {
        add_transition(out, inner, transition->item);
    }
    return inner;
}

// Whether entering and leaving the node only change marks: it has no service, hook or decorator scope.
static bool has_no_callbacks(const witsi_tree_element* node, uint32_t index)
{
    if (node->kind > WITSI_SIMPLE_PARALLEL && node->kind < WITSI_TASK) {
        return false;
    }
    bool may_be_scope =
        node->kind < WITSI_TASK &&
        (node->item->binding_count > 0 || ((const witsi_composite_options*)node->item->options)->decorator_scope);
    return !may_be_scope && !(node->traits & WITSI_TRAIT_HOOKED) && node->children == index + 1;
}

static uint16_t traits_of_holding(const witsi_source_node* source, const witsi_tree_element* node)
{
    uint16_t traits = 0;
    if (node->kind >= WITSI_TASK && !((const witsi_task_options*)node->item->shared)->interruptible) {
        traits = WITSI_TRAIT_HOLDS_RUNNING | WITSI_TRAIT_YIELDS;
    }
    for (const witsi_source_node* layer = source; layer; layer = witsi_included_root(layer)) {
        traits |= layer->holds ? WITSI_TRAIT_HOLDS_ACTIVE | WITSI_TRAIT_YIELDS : 0;
    }
    return traits;
}

// A node's path and times, or the first that are free after those of some nodes.
typedef struct node_room {
    uint16_t path, times;
} node_room;

static void place_under_parent(layout* out, const witsi_source_node* source, witsi_tree_element* node)
{
    const witsi_tree_element* parent = &out->elements[node->parent];
    if (node->path == parent->path) {
        node->path_root = parent->path_root;
        node->traits |= parent->kind > WITSI_SEQUENCE ? WITSI_TRAIT_STEERED : 0;
        node->traits |= parent->kind == WITSI_SIMPLE_PARALLEL ? WITSI_TRAIT_MAIN : 0;
    }
    if (parent->kind == WITSI_STATE && !source->next) {
        node->traits |= WITSI_TRAIT_STATE_NODE;
    }
}

// Appends the node's decorators, the node, its attachments, and then its children in the same way. Children that run
// together get paths and times of their own, and others share them.
static node_room add_node(layout* out, const witsi_source_node* source, uint32_t parent, node_room room)
{
    uint32_t first = out->count;
    for (const witsi_source_node* layer = source; layer; layer = witsi_included_root(layer)) {
        for (uint32_t i = 0; i < layer->decorators.count; i++) {
            add_decorator(out, layer, i);
        }
    }
    uint32_t index = out->count;
    const witsi_source_node* inner = add_node_proper(out, source);
    witsi_tree_element* node = &out->elements[index];
    node->parent = (uint16_t)parent;
    node->first = (uint16_t)first;
    node->children = (uint16_t)out->count;
    node->traits = traits_from_decorators(out, first, index) | traits_of_holding(source, node);
    node->traits |= has_no_callbacks(node, index) ? WITSI_TRAIT_NO_CALLBACKS : 0;
    node->path_root = (uint16_t)index;
    node->times_index = room.times;
    node->weight = source->weight;
    for (uint32_t i = first; i < out->count; i++) {
        out->elements[i].node = (uint16_t)index;
        out->elements[i].path = room.path;
    }
    if (parent == WITSI_NOWHERE) {
        out->tree->root = (uint16_t)index;
    } else {
        place_under_parent(out, source, node);
    }
    node_room shared = {room.path, (uint16_t)(room.times + 1)}, after = {(uint16_t)(room.path + 1), shared.times};
    for (const witsi_source_node* child = inner->first; child; child = child->next) {
        bool is_branch = node->kind == WITSI_PARALLEL || (node->kind == WITSI_SIMPLE_PARALLEL && child != inner->first);
        node_room used = add_node(out, child, index, is_branch ? after : shared);
        after.path = used.path > after.path ? used.path : after.path;
        after.times = used.times > after.times ? used.times : after.times;
    }
    node->end = (uint16_t)out->count;
    node->path_end = after.path;
    if (node->kind == WITSI_STATES) {
        aim_transitions(out, node, index);
        for (uint32_t state = node->children; state < node->end; state = out->elements[state].end) {
            aim_transitions(out, node, state);
        }
    }
    return after;
}

static bool is_decorating(const witsi_tree_element* element)
{
    return !witsi_is_node(element) && element->kind != WITSI_SERVICE;
}

static bool is_observer(const witsi_tree_element* element)
{
    return element->aborts != WITS_ABORTS_NONE || element->kind == WITSI_DYNAMIC ||
           (is_decorating(element) && can_expire(element));
}

static bool is_timed(const witsi_tree_element* element)
{
    return element->clock != 0;
}

static bool is_service(const witsi_tree_element* element)
{
    return element->kind == WITSI_SERVICE;
}

static bool is_dynamic(const witsi_tree_element* element)
{
    return element->kind == WITSI_DYNAMIC;
}

static bool is_holder(const witsi_tree_element* element)
{
    return (element->traits & (WITSI_TRAIT_HOLDS_ACTIVE | WITSI_TRAIT_HOLDS_RUNNING)) || is_dynamic(element);
}

static bool is_listener(const witsi_tree_element* element)
{
    return element->kind == WITSI_TRANSITION && ((const witsi_transition_options*)element->item->options)->message;
}

static witsi_index_list list_elements(layout* out, bool (*belongs)(const witsi_tree_element*))
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < out->count; i++) {
        count += belongs(&out->elements[i]);
    }
    uint16_t* items = wits_reader_allocate(out->reader, count * sizeof *items);
    out->failed = out->failed || !items;
    for (uint32_t i = 0, listed = 0; items && i < out->count; i++) {
        if (belongs(&out->elements[i])) {
            items[listed++] = (uint16_t)i;
        }
    }
    return (witsi_index_list){items, count};
}

static uint32_t reserve_instance_bytes(uint64_t* size, uint64_t bytes)
{
    uint32_t offset = (uint32_t)*size;
    *size += (bytes + 7) / 8 * 8;
    return offset;
}

// Gives each element its offsets into an instance, and sums up the flags that let a turn skip whole stages.
static bool assign_instance_offsets(layout* out)
{
    witsi_tree* tree = out->tree;
    uint64_t size = sizeof(witsi_tree_instance) + tree->max_paths * sizeof(witsi_active_path);
    tree->times = reserve_instance_bytes(&size, out->times_count * sizeof(witsi_node_times));
    tree->marks = reserve_instance_bytes(&size, out->count);
    for (uint32_t i = 0; i < out->count; i++) {
        witsi_tree_element* element = &out->elements[i];
        if (element->aborts != WITS_ABORTS_NONE || element->kind == WITSI_DYNAMIC) {
            element->extra = reserve_instance_bytes(&size, sizeof(uint64_t));
        } else if (witsi_is_random(element)) {
            element->extra =
                reserve_instance_bytes(&size, witsi_child_count(out->elements, element) * sizeof(uint16_t));
        }
        tree->is_irregular = tree->is_irregular || is_holder(element) ||
                             (element->kind > WITSI_SIMPLE_PARALLEL && element->kind < WITSI_TASK);
        if (is_service(element) ? ((const wits_service_callbacks*)element->callbacks)->tick != NULL
                                : is_decorating(element) && needs_clock(element)) {
            element->clock = reserve_instance_bytes(&size, sizeof(witsi_clock));
        }
        element->state = reserve_instance_bytes(&size, element->item->state_size);
        tree->observes |= element->aborts != WITS_ABORTS_NONE ? element->observes : 0;
        tree->may_ignore_restart = tree->may_ignore_restart || is_dynamic(element) ||
                                   (element->kind == WITSI_TASK && witsi_ignores_restart(element));
        tree->has_life_cycle_hooks =
            tree->has_life_cycle_hooks || witsi_life_cycle_hook(element, true) || witsi_life_cycle_hook(element, false);
    }
    tree->instance_size = (uint32_t)size;
    if (size > MAX_INSTANCE_SIZE) {
        witsi_read_error(out->reader, tree->source->place, "the tree's nodes need more than %u MB for each agent",
                         MAX_INSTANCE_SIZE >> 20);
    }
    return size <= MAX_INSTANCE_SIZE;
}

bool witsi_tree_lay_out(wits_reader* reader, witsi_tree* tree)
{
    layout out = {
        .reader = reader,
        .tree = tree,
        .elements = wits_reader_allocate(reader, tree->source->size * sizeof(witsi_tree_element)),
        .debug_info = wits_reader_allocate(reader, tree->source->size * sizeof(witsi_tree_debug_info)),
    };
    if (!out.elements || !out.debug_info) {
        return false;
    }
    node_room used = add_node(&out, tree->source, WITSI_NOWHERE, (node_room){0});
    tree->max_paths = used.path;
    out.times_count = used.times;
    WITSI_ASSERT(out.count <= tree->source->size);
    tree->elements = out.elements;
    tree->debug_info = out.debug_info;
    tree->count = out.count;
    bool fits = assign_instance_offsets(&out);
    tree->observers = list_elements(&out, is_observer);
    tree->timed = list_elements(&out, is_timed);
    tree->services = list_elements(&out, is_service);
    tree->dynamics = list_elements(&out, is_dynamic);
    tree->holders = list_elements(&out, is_holder);
    tree->listeners = list_elements(&out, is_listener);
    return fits && !out.failed;
}
