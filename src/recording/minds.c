// The list of encoded minds that the recorder and the reader both keep, and reading minds from a frame.
#include "recording/minds.h"

static void free_mind_bytes(witsi_memory* memory, witsi_mind_bytes* mind)
{
    for (uint32_t part = 0; part < WITSI_MIND_PART_COUNT; part++) {
        WITSI_FREE(memory, mind->parts[part]);
    }
}

void witsi_minds_truncate(witsi_memory* memory, witsi_minds* minds, uint32_t count)
{
    while (minds->count > count) {
        free_mind_bytes(memory, &minds->items[--minds->count]);
    }
}

witsi_mind_bytes* witsi_minds_find_or_insert(witsi_memory* memory, witsi_minds* minds, uint32_t index,
                                             wits_entity agent)
{
    WITSI_ASSERT(index <= minds->count);
    while (index < minds->count && minds->items[index].agent.id < agent.id) {
        free_mind_bytes(memory, &minds->items[index]);
        WITSI_ERASE(*minds, index);
    }
    if (index == minds->count || minds->items[index].agent.id != agent.id) {
        if (!WITSI_RESERVE(memory, *minds, minds->count + 1)) {
            return NULL;
        }
        memmove(&minds->items[index + 1], &minds->items[index], (minds->count++ - index) * sizeof *minds->items);
        minds->items[index] = (witsi_mind_bytes){.agent = agent};
    }
    return &minds->items[index];
}

void witsi_read_minds(witsi_cursor* cursor, witsi_minds* minds, witsi_byte_writer* scratch)
{
    uint32_t count = witsi_cursor_count(cursor);
    for (uint32_t i = 0; i < count; i++) {
        witsi_mind_bytes* mind = witsi_minds_find_or_insert(scratch->memory, minds, i, witsi_cursor_entity(cursor));
        if (!witsi_cursor_allocated(cursor, mind != NULL) || !mind) {
            return;
        }
        for (uint64_t part; (part = witsi_cursor_varint(cursor)) != 0;) {
            if (part > WITSI_MIND_PART_COUNT) { // Only a newer wits has it.
                witsi_cursor_skip_difference(cursor);
                continue;
            }
            // The new bytes are built in the scratch buffer, which then swaps with the old ones.
            witsi_bytes before = mind->parts[part - 1];
            witsi_cursor_difference(cursor, &before, scratch);
            mind->parts[part - 1] = scratch->bytes;
            scratch->bytes = before;
        }
    }
    witsi_minds_truncate(scratch->memory, minds, count);
}

static bool is_index_or_none(uint32_t index, uint32_t count)
{
    return index < count || index == WITS_QUERY_NONE;
}

// A viewer uses these as array indices, so they are checked once here.
static bool are_indices_valid(const wits_captured_option* option)
{
    for (uint32_t i = 0; i < option->item_count; i++) {
        const wits_captured_item* item = &option->items[i];
        if (item->removed_by >= option->test_count &&
            (item->fate == WITS_FATE_FILTERED || item->removed_by != WITS_QUERY_NONE)) {
            return false;
        }
    }
    return is_index_or_none(option->winner, option->item_count) && is_index_or_none(option->held, option->item_count);
}

void witsi_read_mind(witsi_record_reader* reader, const witsi_mind_bytes* bytes, wits_recorded_mind* mind)
{
    *mind = (wits_recorded_mind){0};
    for (uint32_t part = 0; part < WITSI_MIND_PART_COUNT && reader->cursor.result == WITS_OK; part++) {
        const witsi_bytes* written = &bytes->parts[part];
        if (written->count > 0) {
            reader->cursor = (witsi_cursor){written->items, written->items + written->count, WITS_OK};
            witsi_read_record(reader, &witsi_mind_layouts[part], mind);
        } else {
            witsi_read_absent_record(reader, &witsi_mind_layouts[part], mind);
        }
    }
    for (uint32_t i = 0; reader->cursor.result == WITS_OK && mind->query && i < mind->query->option_count; i++) {
        witsi_cursor_check(&reader->cursor, are_indices_valid(&mind->query->options[i]));
    }
}
