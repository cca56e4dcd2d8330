#include "cli/cli.h"
#include "cli/schema/forms.h"

static int schema(const cli_verb* verb, int count, char** arguments)
{
    cli_scene scene = {0};
    const char *output = "-", *pages = NULL;
    const cli_flag flags[] = {
        {"output", CLI_TEXT, &output, "FILE", "Write the schema here, in place of standard output", 0, 0},
        {"pages", CLI_TEXT, &pages, "FOLDER", "Write the reference as Markdown pages, in place of the schema", 0, 0},
        {"plugin", CLI_TEXTS, &scene.plugins, "LIB", "A shared library that registers a game's own C nodes", 0, 0},
    };
    bool has_file = cli_parse(verb, flags, WITS_COUNT(flags), count, arguments) > 0;
    scene.no_cache = true;
    sandbox_desc desc;
    if (!cli_scene_desc(&scene, has_file ? arguments[0] : "wits schema", &desc)) {
        return CLI_BAD_INPUT;
    }
    desc.text = has_file ? NULL : "wits: 1";
    desc.skip_level = true;
    sandbox* box = sandbox_open(&desc);
    sandbox_text text = {0};
    bool ok = box != NULL;
    if (ok) {
        cli_note_scene(box);
    }
    if (ok && !pages) {
        write_json_schema(sandbox_world(box), has_file, &text);
    }
    ok = ok && (pages ? write_reference(sandbox_world(box), pages) : cli_write_file(output, &text));
    sandbox_text_free(&text);
    sandbox_close(box);
    return ok ? CLI_OK : CLI_BAD_INPUT;
}

const cli_verb cli_schema = {
    .name = "schema",
    .operands = "[FILE]",
    .summary = "Prints the JSON Schema, with which editors complete and check wits files",
    .details = "With a FILE, it also has the types that the file, its includes and its scripts declare, and no other\n"
               "type passes. Without one, unknown types pass in any file that has `declare`, `scripts` or `include`.",
    .max_operands = 1,
    .run = schema,
};
