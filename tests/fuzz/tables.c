// Grid maps, and the CSV and scenario files of `wits probe`.
#include "cli/probe_pairs.h"
#include "fuzz/fuzz.h"
#include "wits/adapters/level.h"

#include <math.h>

static void seed_grids(fuzz_corpus* corpus)
{
    corpus_add_text(corpus, "type octile\nheight 3\nwidth 4\nmap\n.@T.\n..GS\nW...\n");
    corpus_add_text(corpus, "\xef\xbb\xbfWidth\t2\r\n\r\n HEIGHT 1\r\nmap \r\n.@\r\n\r\n");
}

static bool read_grid(uint8_t* bytes, size_t size)
{
    wits_error error = {""};
    wits_level* level = wits_level_create();
    bool accepted = wits_level_add_grid(level, "test.map", (const char*)bytes, size, &error) == WITS_OK;
    const wits_mesh* mesh = wits_level_mesh(level);
    assert_int_equal(mesh->triangle_count > 0, accepted);
    assert_true(accepted || error.text[0]);
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        assert_true(mesh->indices[i] < mesh->vertex_count && mesh->vertices[mesh->indices[i]].x <= WITS_MAX_GRID_SIDE);
    }
    wits_level_destroy(level);
    return accepted;
}

const fuzz_target fuzz_grid = {"grid", true, 3000, seed_grids, read_grid};

static void seed_tables(fuzz_corpus* corpus)
{
    static const char wide[] = "\xff\xfe"
                               "1\0 \0"
                               "2\0 \0"
                               "3\0 \0"
                               "4\0 \0"
                               "5\0 \0"
                               "6\0\r\0\n\0";
    corpus_add_text(corpus, "# pairs\nfrom_x,from_y,from_z,to_x,to_y,to_z,note\n1,2,3,4.5,-5,6e1,\"a,\n\"\"b\"\n");
    corpus_add_text(corpus, "\xef\xbb\xbfTitle\r\n1,5;2;3;4;5;\"6,25\"\r\n\r\n0;0;0;1;1;1;;\r\n");
    corpus_add_text(corpus, "version 1\n0\tmy map.map\t49\t49\t1\t11\t1\t12\t1.41\n");
    corpus_add(corpus, wide, sizeof wide - 1);
}

static bool read_table_of_pairs(uint8_t* bytes, size_t size)
{
    cli_pairs pairs = {0};
    bool accepted = cli_pairs_read(&pairs, (char*)bytes, size);
    assert_true(accepted ? pairs.rows.count > 0 : pairs.problem[0] && pairs.line > 0 && pairs.column <= size + 1);
    for (uint32_t i = 0; i < pairs.rows.count; i++) {
        assert_true(fabsf(pairs.rows.items[i].from.x) + fabsf(pairs.rows.items[i].to.z) <= 2 * WITS_MAX_COORDINATE + 1);
    }
    free(pairs.rows.items);
    return accepted;
}

const fuzz_target fuzz_csv = {"csv", true, 3000, seed_tables, read_table_of_pairs};
