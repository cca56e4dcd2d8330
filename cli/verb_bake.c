#include "cli/cli.h"

#include <string.h>

// Places are kept relative to the baked file's own folder, so that the bytes are the same wherever it lies.
static wits_place within_folder(wits_place place, const char* path)
{
    size_t length = (size_t)cli_folder_length(path);
    if (place.file && strncmp(place.file, path, length) == 0) {
        place.file += length;
    }
    return place;
}

static bool is_left_out(const wits_element* element)
{
    return element->depth == 1 && (strcmp(element->key, "scene") == 0 || strcmp(element->key, "include") == 0);
}

static bool names_script(const wits_element* parent, const wits_element* element)
{
    const wits_element* section = element->depth == 2 ? parent : element;
    return section && section->depth == 1 && strcmp(section->key, "scripts") == 0 &&
           element->kind != WITS_ELEMENT_LIST && element->kind != WITS_ELEMENT_MAP &&
           element->kind != WITS_ELEMENT_NULL;
}

// A script's path becomes a map of its `path` and its `text`. `file` is the one that names it.
static bool add_script(wits_document* to, const wits_element* parent, wits_element element, const char* file)
{
    sandbox_text path = {0}, text = {0};
    int folder = element.text[0] == '/' ? 0 : cli_folder_length(file);
    sandbox_text_format(&path, "%.*s%s", folder, file, element.text);
    for (size_t i = (size_t)folder; i < path.size; i++) {
        if (path.bytes[i] == '\\') {
            path.bytes[i] = '/';
        }
    }
    bool ok = cli_read_file(sandbox_text_get(&path), &text);
    if (ok && strlen(sandbox_text_get(&text)) != text.size) {
        ok = !cli_error("cannot bake \"%s\", which holds a zero byte: write it as \\0", path.bytes);
    }
    wits_element map = {
        .kind = WITS_ELEMENT_MAP, .key = element.key, .place = element.place, .key_place = element.key_place};
    const wits_element* script = ok ? wits_document_add(to, parent, &map) : NULL;
    element.key = "path";
    ok = script && wits_document_add(to, script, &element);
    element.key = "text";
    element.text = sandbox_text_get(&text);
    ok = ok && wits_document_add(to, script, &element);
    sandbox_text_free(&path);
    sandbox_text_free(&text);
    return ok;
}

static bool copy_definitions(wits_document* to, const wits_element* parent, const wits_element* first, const char* path)
{
    for (const wits_element* element = first; element; element = element->next) {
        if (is_left_out(element)) {
            continue;
        }
        wits_element moved = *element;
        moved.place = within_folder(moved.place, path);
        moved.key_place = within_folder(moved.key_place, path);
        if (names_script(parent, element)) {
            if (!add_script(to, parent, moved, element->place.file)) {
                return false;
            }
            continue;
        }
        const wits_element* copy = wits_document_add(to, parent, &moved);
        if (!copy || !copy_definitions(to, copy, element->first, path)) {
            return false;
        }
    }
    return true;
}

static bool write_baked(const sandbox* box, const char* target)
{
    wits_document* definitions = wits_document_create(NULL);
    sandbox_text bytes = {0};
    const wits_element* roots = wits_document_roots(sandbox_document(box));
    bytes.failed = !definitions || !copy_definitions(definitions, NULL, roots, sandbox_path(box)) ||
                   wits_document_bake(definitions, sandbox_text_write, &bytes) != WITS_OK;
    bool written = cli_write_file(target, &bytes);
    sandbox_text_free(&bytes);
    wits_document_destroy(definitions);
    return written;
}

static int bake(const cli_verb* verb, int count, char** arguments)
{
    cli_scene scene = {0};
    const char* target = NULL;
    const cli_flag flags[] = {
        {"output", CLI_TEXT, &target, "FILE", "Where to write (default FILE with the ending .witsbake)", 0, 0},
        CLI_LOAD_FLAGS(scene),
    };
    cli_parse(verb, flags, WITS_COUNT(flags), count, arguments);
    const char* path = arguments[0];
    sandbox_desc desc;
    if (!cli_scene_desc(&scene, path, &desc)) {
        return CLI_BAD_INPUT;
    }
    desc.skip_level = true;
    sandbox* box = sandbox_open(&desc);
    if (!box) {
        return CLI_BAD_INPUT;
    }

    sandbox_text beside = {0};
    size_t stem = cli_has_wits_extension(path) ? (size_t)(strrchr(path, '.') - path) : strlen(path);
    sandbox_text_format(&beside, "%.*s.witsbake", (int)stem, path);
    target = target ? target : sandbox_text_get(&beside);
    int status = CLI_BAD_INPUT;
    cli_note_scene(box);
    if (write_baked(box, target)) {
        status = CLI_OK;
        if (strcmp(target, "-") != 0) {
            cli_print(stdout, "Baked %s\n", target);
        }
    }
    sandbox_text_free(&beside);
    sandbox_close(box);
    return status;
}

const cli_verb cli_bake = {
    .name = "bake",
    .operands = "FILE",
    .summary = "Checks a file, and writes its definitions as bytes that a game loads with the core alone",
    .details = "The files that it includes and its Lua scripts are baked with it. Its scene is not.\n"
               "A game passes the bytes to wits_load_baked.",
    .min_operands = 1,
    .max_operands = 1,
    .run = bake,
};
