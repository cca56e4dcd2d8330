// Visiting an options struct. A crowd visits the same few tables over and over, so what is learnt of each is kept.
#include "base/archive.h"
#include "base/options.h"

// Zero for an option that is left out, or that is more than a number.
static uint32_t plain_size_of(const wits_option* option)
{
    bool is_wide = option->type == WITS_OPTION_SECONDS || option->type == WITS_OPTION_ENTITY;
    return is_wide || witsi_option_is_name(option) ? 8 : witsi_option_is_number(option) ? 4 : 0;
}

// Finds the stretches of the struct that are in an archive just as they are in memory, if that is all there is.
static void find_stretches(witsi_known_table* known)
{
    const uint32_t one = 1;
    bool is_plain = witsi_get32((const uint8_t*)&one) == one;
    uint32_t count = 0, end = UINT32_MAX;
    for (uint32_t i = 0; is_plain && i < known->table->option_count; i++) {
        const wits_option* option = &known->table->options[i];
        uint32_t size = plain_size_of(option);
        bool is_apart = size > 0 && option->offset != end;
        is_plain = option->type != WITS_OPTION_VECTOR && option->type != WITS_OPTION_VALUE &&
                   count + is_apart <= WITS_COUNT(known->stretches);
        if (is_plain && size > 0) {
            if (is_apart) {
                known->stretches[count++] = (witsi_stretch){(uint16_t)option->offset, 0};
            }
            known->stretches[count - 1].size += (uint16_t)size;
            end = option->offset + size;
        }
    }
    known->stretch_count = is_plain ? count : 0;
}

static witsi_known_table* know_table(witsi_archive* archive, const wits_type_desc* table)
{
    witsi_known_table *known = archive->tables, *last = known + WITS_COUNT(archive->tables) - 1;
    while (known != last && known->table && known->table != table) {
        known++;
    }
    if (known->table != table) {
        *known = (witsi_known_table){.table = table};
        find_stretches(known);
    }
    return known;
}

static void archive_stretches(witsi_archive* archive, const witsi_known_table* known, uint8_t* values)
{
    for (const witsi_stretch* part = known->stretches; part < known->stretches + known->stretch_count; part++) {
        uint8_t* at = witsi_archive_take(archive, part->size);
        memcpy(archive->reading ? values + part->offset : at, archive->reading ? at : values + part->offset,
               part->size);
    }
}

static void archive_each_option(witsi_archive* archive, const wits_type_desc* table, uint8_t* values)
{
    for (uint32_t i = 0; i < table->option_count; i++) {
        const wits_option* option = &table->options[i];
        void* field = values + option->offset;
        if (plain_size_of(option) == 8) {
            witsi_archive_64_bits(archive, field);
        } else if (plain_size_of(option) == 4) {
            witsi_archive_32_bits(archive, field);
        } else if (option->type == WITS_OPTION_VECTOR) {
            witsi_archive_vec3(archive, field);
        } else if (option->type == WITS_OPTION_VALUE) {
            witsi_archive_value(archive, field);
        }
    }
}

// Agents mostly share their options, so bytes that have just passed a table's checks are not checked again.
static void check_read_options(witsi_archive* archive, witsi_known_table* known, const void* values,
                               const uint8_t* bytes)
{
    size_t size = (size_t)(archive->at - bytes);
    if (!known->checked || known->checked_size != size || memcmp(known->checked, bytes, size) != 0) {
        witsi_archive_check(archive, witsi_options_check(archive->base, known->table, values) == WITS_OK,
                            archive->base->error);
    }
    known->checked = bytes;
    known->checked_size = size;
}

void witsi_archive_options(witsi_archive* archive, const wits_type_desc* table, void* values)
{
    const uint8_t* first = archive->at;
    witsi_known_table* known = know_table(archive, table);
    if (known->stretch_count > 0) {
        archive_stretches(archive, known, values);
    } else {
        archive_each_option(archive, table, values);
    }
    if (archive->reading && witsi_archive_ok(archive)) {
        check_read_options(archive, known, values, first);
    }
}
