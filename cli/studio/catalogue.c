#include "cli/studio/catalogue.h"

#include "cli/json.h"
#include "sandbox/tables.h"

#include <math.h>
#include <string.h>

enum { CURVE_SEGMENTS = 100 };

// Writes those of the option's choices that `bits` has a bit for.
static void write_choices(sandbox_text* out, const char* key, const char* choices, uint64_t bits, bool as_list)
{
    if (as_list) {
        json_open(out, key, '[');
    }
    for (const char* at = choices; at && *at; bits >>= 1) {
        char choice[128];
        size_t length = strcspn(at, "|");
        snprintf(choice, sizeof choice, "%.*s", (int)length, at);
        if (bits & 1) {
            json_text(out, as_list ? NULL : key, choice);
        }
        at += length + (at[length] == '|');
    }
    if (as_list) {
        json_close(out, ']');
    }
}

static void write_initial(sandbox_text* out, const wits_option* option)
{
    bool is_number = option->type == WITS_OPTION_INT || option->type == WITS_OPTION_FLOAT ||
                     option->type == WITS_OPTION_SECONDS || (option->type == WITS_OPTION_TEAM && option->initial >= 0);
    if (option->type == WITS_OPTION_BOOL) {
        json_bool(out, "initial", option->initial != 0);
    } else if (is_number && option->initial < WITS_OMITTED && option->initial > -WITS_OMITTED) {
        json_number(out, "initial", option->initial);
    } else if (option->type == WITS_OPTION_CHOICE && option->initial >= 0 && option->initial < 64) {
        write_choices(out, "initial", option->choices, (uint64_t)1 << (uint32_t)option->initial, false);
    } else if (option->type == WITS_OPTION_FLAGS && option->initial >= 0) {
        write_choices(out, "initial", option->choices, (uint64_t)option->initial, true);
    } else if (option->type == WITS_OPTION_VECTOR && option->initial_vector.x != WITS_OMITTED) {
        json_vector(out, "initial", option->initial_vector);
    } else {
        json_text(out, "initial", option->initial_text);
    }
}

static void write_accepts(sandbox_text* out, const wits_option* option)
{
    json_open(out, "accepts", '[');
    if (option->type == WITS_OPTION_REFERENCE) {
        json_text(out, NULL, wits_section_name(option->accepts));
    } else if (option->type == WITS_OPTION_ITEM || option->type == WITS_OPTION_ITEMS) {
        json_text(out, NULL, wits_sort_name(option->accepts));
    }
    for (uint32_t type = 0; option->type == WITS_OPTION_KEY && type < WITS_TYPE_COUNT; type++) {
        if (option->accepts & WITS_TYPE_BIT(type)) {
            json_text(out, NULL, wits_type_name(type));
        }
    }
    json_close(out, ']');
}

static void write_option(sandbox_text* out, const wits_option* option)
{
    bool has_range = option->min < option->max;
    json_open(out, NULL, '{');
    json_text(out, "name", option->name);
    json_text(out, "type", wits_option_type_name(option->type));
    json_text(out, "help", option->help ? option->help : "");
    json_text(out, "unit", option->unit ? option->unit : "");
    json_bool(out, "required", option->flags & WITS_OPTION_REQUIRED);
    json_bool(out, "bindable", wits_option_can_bind(WITS_SORT_TASK, option));
    json_number(out, "min", has_range ? option->min : NAN);
    json_number(out, "max", has_range ? option->max : NAN);
    write_initial(out, option);
    write_choices(out, "choices", option->choices, UINT64_MAX, true);
    write_accepts(out, option);
    json_close(out, '}');
}

static void write_table(sandbox_text* out, const char* prefix, sandbox_table table)
{
    sandbox_text name = {0};
    sandbox_text_format(&name, "%s%s", prefix, table.name);
    json_open(out, NULL, '{');
    json_text(out, "name", sandbox_text_get(&name));
    json_text(out, "help", table.help ? table.help : "");
    json_open(out, "options", '[');
    for (uint32_t i = 0; i < table.option_count; i++) {
        write_option(out, &table.options[i]);
    }
    json_close(out, ']');
    json_close(out, '}');
    sandbox_text_free(&name);
}

static void write_catalogue(sandbox_text* out, const wits_world* world)
{
    json_open(out, NULL, '{');
    for (uint32_t sort = 0; world && sort < WITS_SORT_COUNT; sort++) {
        json_open(out, wits_sort_name(sort), '[');
        const wits_type_desc* type;
        for (uint32_t i = 0; (type = wits_type_at(world, sort, i)); i++) {
            write_table(out, "", (sandbox_table){type->name, type->help, type->options, type->option_count});
        }
        for (uint32_t i = 0; sort == WITS_SORT_TABLE && sandbox_table_at(i); i++) {
            write_table(out, "scene_", *sandbox_table_at(i));
        }
        json_close(out, ']');
    }
    json_close(out, '}');
}

static void update(studio_catalogue* catalogue, studio_project* project)
{
    studio_texts texts = {0};
    catalogue->loader = (studio_loader){.project = project, .texts = &texts, .only_types = true};
    sandbox_desc desc = loader_desc(&catalogue->loader, false);
    desc.skip_level = true;
    desc.threads = 1;
    sandbox* box = project_texts(project, true, &texts) ? sandbox_open(&desc) : NULL;
    if (!box && !catalogue->box) {
        desc.read = NULL;
        desc.text = STUDIO_BLANK_FILE;
        box = sandbox_open(&desc);
    }
    if (box) {
        sandbox_close(catalogue->box);
        catalogue->box = box;
    }
    catalogue->loader.texts = NULL;
    catalogue->revision = project->revision;
    texts_free(&texts);
}

void catalogue_answer(studio_catalogue* catalogue, studio_project* project, studio_request* request)
{
    if (catalogue->revision != project->revision) {
        update(catalogue, project);
    }
    write_catalogue(&request->answer, catalogue->box ? sandbox_world(catalogue->box) : NULL);
}

void catalogue_close(studio_catalogue* catalogue)
{
    sandbox_close(catalogue->box);
}

void catalogue_answer_curve(wits_document* body, studio_request* request)
{
    static const wits_option option = {.name = "curve", .type = WITS_OPTION_ITEM, .accepts = WITS_SORT_CURVE};
    const wits_item* curve = NULL;
    wits_form form = {.options = &option, .option_count = 1, .values = (void*)&curve};
    wits_world* world = NULL;
    wits_reader* reader =
        body && wits_world_create(NULL, &world) == WITS_OK ? wits_reader_create(world, body, NULL, NULL) : NULL;
    if (reader && wits_document_error_count(body) == 0 &&
        wits_read_options(reader, wits_document_roots(body), "a curve", &form, 1)) {
        json_open(&request->answer, NULL, '[');
        for (int i = 0; i <= CURVE_SEGMENTS; i++) {
            json_number(&request->answer, NULL, wits_curve_value(curve, (float)i / CURVE_SEGMENTS));
        }
        json_close(&request->answer, ']');
    } else {
        request_refuse(request, HTTP_BAD_REQUEST, "This curve has an error.");
    }
    wits_reader_destroy(reader);
    wits_world_destroy(world);
}
