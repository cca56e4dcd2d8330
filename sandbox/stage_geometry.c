// Reads a scene's level, boxes and pieces.
#include "adapters/common/data.h"
#include "sandbox/box.h"
#include "wits/adapters/yaml.h"

#define PIECE_ENDING ".witspiece"
#define LEVEL_MAGIC "witslvl"
#define MAX_BAKED_BYTES 2000000000u

// Of a level or a piece.
typedef struct geometry_options {
    const wits_element *file, *name, *boxes;
    float scale;
    uint32_t up;
    int32_t columns, rows;
    wits_vec3 offset;
    wits_bool present;
} geometry_options;

// clang-format off
#define FILE_ROWS \
    {WITS_OPTION(geometry_options, scale, FLOAT), .flags = WITS_OPTION_NOT_NEGATIVE, .unit = "m", \
     .help = "Metres per unit of the file; 0 keeps the file's own"}, \
    {WITS_OPTION(geometry_options, up, CHOICE), .choices = "from_file|x|y|z", .help = "The file's up axis"}
// clang-format on

static const wits_option level_rows[] = {
    {WITS_OPTION(geometry_options, file, ELEMENT), .flags = WITS_OPTION_REQUIRED,
     .help = "OBJ, glTF, FBX, a grid .map or a baked level"},
    FILE_ROWS,
    {WITS_OPTION(geometry_options, columns, INT), .initial = 1, .min = 1, .max = 1000, .help = "Copies along X"},
    {WITS_OPTION(geometry_options, rows, INT), .initial = 1, .min = 1, .max = 1000, .help = "Copies along Z"},
};

static const wits_option piece_options[] = {
    {WITS_OPTION(geometry_options, name, ELEMENT), .flags = WITS_OPTION_REQUIRED,
     .help = "For the commands add_piece and remove_piece, and for its baked file"},
    {WITS_OPTION(geometry_options, present, BOOL), .initial = 1, .help = "It is there at the start"},
    {WITS_OPTION(geometry_options, file, ELEMENT), .help = "OBJ, glTF, FBX or a grid .map"},
    FILE_ROWS,
    {WITS_OPTION(geometry_options, boxes, ELEMENT), .help = "Solid boxes, with or without a file"},
    {WITS_OPTION(geometry_options, offset, VECTOR), .help = "Moves all of it"},
};

typedef struct box_options {
    wits_vec3 min, max;
    const wits_element* name;
} box_options;

static const wits_option box_rows[] = {
    {WITS_OPTION(box_options, min, VECTOR), .flags = WITS_OPTION_REQUIRED, .help = "The lowest corner"},
    {WITS_OPTION(box_options, max, VECTOR), .flags = WITS_OPTION_REQUIRED, .help = "The highest corner"},
    {WITS_OPTION(box_options, name, ELEMENT), .help = "A label for pictures"},
};

const sandbox_table level_table = SANDBOX_TABLE("level", "A level file", level_rows);
const sandbox_table box_table = SANDBOX_TABLE("box", "Solid geometry", box_rows);
const sandbox_table piece_table = SANDBOX_TABLE("piece", "Geometry that can come and go during the run", piece_options);

char* read_path(reading* r, const wits_element* element)
{
    char path[WITS_YAML_MAX_PATH];
    if (!wits_yaml_path(r->document, element, path, sizeof path)) {
        return NULL;
    }
    char* copy = malloc(strlen(path) + 1);
    reading_memory(r, element, copy != NULL);
    return copy ? memcpy(copy, path, strlen(path) + 1) : NULL;
}

void geometry_free(geometry* g)
{
    wits_level_destroy(g->level);
    sandbox_text_free(&g->baked);
    free(g->path);
}

// The length of a path without a baked level's ending.
static size_t stem_length(const char* path)
{
    size_t length = strlen(path), ending = strlen(SANDBOX_LEVEL_ENDING);
    return length > ending && strcmp(path + length - ending, SANDBOX_LEVEL_ENDING) == 0 ? length - ending : length;
}

void sandbox_piece_path(const char* level_path, const char* piece, sandbox_text* path)
{
    sandbox_text_format(path, "%.*s.%s" PIECE_ENDING, (int)stem_length(level_path), level_path, piece);
}

static bool is_baked_level(const char* path)
{
    char start[sizeof LEVEL_MAGIC] = "";
    FILE* file = fopen(path, "rb");
    bool has_magic = file && fread(start, 1, sizeof start - 1, file) > 0 && strcmp(start, LEVEL_MAGIC) == 0;
    if (file) {
        fclose(file);
    }
    return has_magic || stem_length(path) < strlen(path);
}

static void read_baked_bytes(reading* r, wits_place place, geometry* g)
{
    g->baked.bytes = witsi_read_whole_file(g->path, MAX_BAKED_BYTES, &g->baked.size);
    g->baked.capacity = g->baked.size;
    if (!g->baked.bytes) {
        reading_error(r, place, "%s: %s", g->path, strerror(errno));
    }
}

// What is baked cannot be changed, so any option but these is an error.
static void allow_only(reading* r, const wits_element* element, const char* first, const char* second)
{
    for (const wits_element* item = element->kind == WITS_ELEMENT_MAP ? element->first : NULL; item;
         item = item->next) {
        if (strcmp(item->key, first) != 0 && strcmp(item->key, second) != 0) {
            reading_error(r, item->key_place, "a baked level cannot take \"%s\": give it to the scene that is baked",
                          item->key);
        }
    }
}

static void read_model(reading* r, const geometry_options* options, geometry* g)
{
    wits_error error;
    wits_result result = wits_level_add_file(g->level, g->path, options->scale, options->up, &error);
    if (result == WITS_OK && options->columns * options->rows > 1) {
        result = wits_level_tile(g->level, (uint32_t)options->columns, (uint32_t)options->rows, &error);
    }
    if (result != WITS_OK) {
        reading_error(r, options->file->place, "%s", error.text);
    }
}

static void read_level(stage* s, reading* r, const wits_element* element, bool skip_level)
{
    geometry_options options;
    s->place = element->place;
    s->has_geometry = true;
    if (!read_table(r, element, &level_table, &options) || !(s->geometry.path = read_path(r, options.file))) {
        return;
    }
    s->is_baked =
        skip_level ? stem_length(s->geometry.path) < strlen(s->geometry.path) : is_baked_level(s->geometry.path);
    if (s->is_baked) {
        allow_only(r, element, "file", "file");
    }
    if (s->is_baked && !skip_level) {
        read_baked_bytes(r, options.file->place, &s->geometry);
    } else if (!skip_level) {
        read_model(r, &options, &s->geometry);
    }
}

// Returns the box's name, or null.
static const wits_element* read_box(reading* r, const wits_element* element, wits_level* level, wits_box* box)
{
    box_options options;
    bool read = read_table(r, element, &box_table, &options);
    *box = (wits_box){options.min, options.max};
    wits_error error;
    if (read && box_fault(*box)) {
        reading_error(r, element->place, "%s", box_fault(*box));
    } else if (read && wits_level_add_box(level, *box, &error) != WITS_OK) {
        reading_error(r, element->place, "%s", error.text);
    }
    return options.name;
}

void stage_read_geometry(stage* s, reading* r, const stage_source* source, bool skip_level)
{
    if (is_given(source->level)) {
        read_level(s, r, source->level, skip_level);
    }
    const wits_element* item = read_children(r, source->boxes, WITS_ELEMENT_LIST);
    if (item && s->is_baked) {
        reading_error(r, source->boxes->key_place,
                      "a baked level cannot take more boxes: bake them with it, and write `boxes: []` here");
    }
    for (; item; item = item->next) {
        s->place = s->has_geometry ? s->place : item->place;
        s->has_geometry = true;
        wits_box box;
        const wits_element* name = read_box(r, item, s->geometry.level, &box);
        if (name) {
            reading_memory(r, item, SANDBOX_PUSH(s->landmarks, ((sandbox_landmark){name->text, box})));
        }
    }
}

static void read_piece_geometry(reading* r, const wits_element* element, const geometry_options* options,
                                bool skip_level, geometry* piece)
{
    geometry unmoved = {.level = wits_level_create()};
    piece->level = wits_level_create();
    if (reading_memory(r, element, unmoved.level && piece->level)) {
        const wits_element* item = read_children(r, options->boxes, WITS_ELEMENT_LIST);
        if (!item && !is_given(options->file)) {
            reading_error(r, element->place, "a piece needs \"file\" or \"boxes\"");
        }
        if (is_given(options->file) && (unmoved.path = read_path(r, options->file)) && !skip_level) {
            read_model(r, options, &unmoved);
        }
        for (wits_box box; item; item = item->next) {
            read_box(r, item, unmoved.level, &box);
        }
        wits_error error;
        if (wits_level_add_mesh(piece->level, wits_level_mesh(unmoved.level), options->offset, &error) != WITS_OK) {
            reading_error(r, element->place, "%s", error.text);
        }
    }
    piece->path = unmoved.path;
    wits_level_destroy(unmoved.level);
}

static void read_baked_piece(const stage* s, reading* r, const wits_element* name, bool skip_level, geometry* piece)
{
    sandbox_text path = {0};
    sandbox_piece_path(s->geometry.path, name->text, &path);
    piece->path = path.bytes;
    if (reading_memory(r, name, !path.failed) && !skip_level) {
        read_baked_bytes(r, name->place, piece);
    }
}

void stage_read_pieces(stage* s, reading* r, const wits_element* list, bool skip_level)
{
    for (const wits_element* item = read_children(r, list, WITS_ELEMENT_LIST); item; item = item->next) {
        s->place = s->has_geometry ? s->place : item->place;
        s->has_geometry = true;
        geometry_options options = {0};
        if (!read_table(r, item, &piece_table, &options)) {
            continue;
        }
        fixture f = {.kind = FIXTURE_PIECE, .now.open = !options.present};
        if (strpbrk(options.name->text, "/\\:")) {
            reading_error(r, options.name->place,
                          "a piece's name is part of its baked file's, so it cannot hold / \\ or :");
        } else if (s->is_baked) {
            allow_only(r, item, "name", "present");
            read_baked_piece(s, r, options.name, skip_level, &f.piece);
        } else {
            read_piece_geometry(r, item, &options, skip_level, &f.piece);
        }
        stage_add_fixture(s, r, item, options.name, f);
    }
}
