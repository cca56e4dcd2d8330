// Converting between values and cells, and finding shared values.
#include "blackboard/cells.h"

#include "base/values.h"

wits_value witsi_cell_value(const witsi_symbol* key, const witsi_cell* cell)
{
    wits_value value = {.type = key->type};
    switch (key->type) {
    case WITS_TYPE_BOOL:
    case WITS_TYPE_INT:
        value.integer = cell->integer;
        break;
    case WITS_TYPE_ENUM:
        value.integer = cell->integer;
        WITSI_ASSERT((uint32_t)cell->integer < key->values.count);
        value.name = key->values.items[cell->integer];
        break;
    case WITS_TYPE_FLOAT:
        value.number = cell->number;
        break;
    case WITS_TYPE_VECTOR:
    case WITS_TYPE_ROTATION:
        value.type = cell->written ? key->type : WITS_TYPE_NONE;
        value.vector = cell->vector;
        break;
    case WITS_TYPE_ENTITY:
        value.entity.id = cell->id;
        break;
    default:
        value.name = cell->id;
    }
    return value;
}

// An enum is given by name, or by index if the value has no name.
static bool enum_cell_from_value(const witsi_symbol* key, const wits_value* value, witsi_cell* cell)
{
    bool by_index = value->type == WITS_TYPE_ENUM && value->name == 0;
    for (uint32_t i = 0; i < key->values.count; i++) {
        if (by_index ? value->integer == (int32_t)i : value->name == key->values.items[i]) {
            cell->integer = (int32_t)i;
            return true;
        }
    }
    return false;
}

bool witsi_cell_from_value(const witsi_symbol* key, const wits_value* value, witsi_cell* cell)
{
    memset(cell, 0, sizeof *cell);
    bool takes_names = (WITS_TYPE_BIT(key->type) & WITSI_TYPES_NAMED) != 0;
    if (value->type != key->type && !(takes_names && value->type == WITS_TYPE_NAME)) {
        return value->type == WITS_TYPE_NONE;
    }
    switch (key->type) {
    case WITS_TYPE_BOOL:
        cell->integer = value->integer != 0;
        break;
    case WITS_TYPE_INT:
        cell->integer = value->integer;
        break;
    case WITS_TYPE_ENUM:
        return enum_cell_from_value(key, value, cell);
    case WITS_TYPE_FLOAT:
        cell->number = value->number + 0.0f; // A negative zero is the same value as zero.
        break;
    case WITS_TYPE_VECTOR:
    case WITS_TYPE_ROTATION:
        cell->vector = witsi_add(value->vector, (wits_vec3){0, 0, 0});
        cell->written = 1;
        break;
    default:
        cell->id = takes_names ? value->name : value->entity.id;
    }
    return true;
}

static void count_reference(witsi_blackboards* blackboards, uint64_t id, int32_t change)
{
    wits_entity held = {id};
    if (witsi_body_present(blackboards->entities, held)) {
        *(int32_t*)witsi_record(blackboards->reference_counts, witsi_entity_index(held)) += change;
    }
}

// Every write of an entity or a name passes here, which keeps the reference counts right. `self` is not counted.
void witsi_cell_put(witsi_blackboards* blackboards, const witsi_symbol* key, witsi_cell* cell, const witsi_cell* value)
{
    if (key->type == WITS_TYPE_ENTITY && key->declarer) {
        count_reference(blackboards, cell->id, -1);
        count_reference(blackboards, value->id, 1);
    } else if (witsi_key_holds_text(key)) {
        witsi_names_hold(&blackboards->entities->base->names, value->id, WITSI_USE_VALUE);
        witsi_names_release(&blackboards->entities->base->names, cell->id);
    }
    memcpy(cell, value, WITSI_CELL_VALUE_SIZE);
}

bool witsi_key_is_shared(const witsi_symbol* key, const witsi_body* body, wits_name* group)
{
    *group = key->shared == WITS_SHARED_GROUP ? body->group : 0;
    return key->shared == WITS_SHARED_WORLD || *group != 0;
}

witsi_shared_value* witsi_shared_find(const witsi_blackboards* blackboards, const witsi_symbol* key, wits_name group)
{
    for (uint32_t i = 0; i < blackboards->shared.count; i++) {
        witsi_shared_value* shared = &blackboards->shared.items[i];
        if (shared->key == key->name && shared->group == group && shared->declarer == key->declarer) {
            return shared;
        }
    }
    return NULL;
}

witsi_cell witsi_cell_initial(const witsi_blackboards* blackboards, const witsi_symbol* key, const witsi_body* body)
{
    wits_name group;
    const witsi_shared_value* shared =
        witsi_key_is_shared(key, body, &group) ? witsi_shared_find(blackboards, key, group) : NULL;
    wits_value self = wits_entity_value(body->id);
    witsi_cell cell;
    if (!shared || !witsi_cell_from_value(key, &shared->value, &cell)) {
        witsi_cell_from_value(key, key->declarer ? &key->initial : &self, &cell);
    }
    return cell;
}

wits_value witsi_board_get(const witsi_board* board, uint32_t key)
{
    WITSI_ASSERT(board->schema && key < board->schema->keys.count);
    return witsi_cell_value(&board->schema->keys.symbols[key], &board->cells[key]);
}

// A key is set when it differs from its cleared value. An entity key must also hold a live entity.
bool witsi_board_is_set(const witsi_blackboards* blackboards, const witsi_board* board, uint32_t key)
{
    const witsi_cell* cell = &board->cells[key];
    if (board->schema->keys.symbols[key].type == WITS_TYPE_ENTITY) {
        return witsi_body_of(blackboards->entities, (wits_entity){cell->id}) != NULL;
    }
    return cell->id != 0 || cell->written;
}
