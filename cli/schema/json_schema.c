// Writes the JSON Schema (draft 7) of a file.
//
// A file that declares, scripts or includes may use types that the world does not have. Unless the project is known,
// such a file is held to a second set of definitions, named "open.*", that lets unknown types pass.
#include "cli/json.h"
#include "cli/schema/json_forms.h"

#include <string.h>

static void put_described_reference(const schema_writer* w, const form* f, const char* name)
{
    json_open(w->out, f->title, '{');
    json_text(w->out, "description", f->help);
    schema_put_same_as(w, name);
    json_close(w->out, '}');
}

static void put_types(const schema_writer* w, uint32_t sort)
{
    form f;
    for (uint32_t i = 0; form_of_type(w->world, sort, i, &f); i++) {
        put_described_reference(w, &f, f.name);
    }
}

// A type's name alone stands for its defaults.
static void put_bare_names(const schema_writer* w, uint32_t sort)
{
    form f;
    uint32_t count = 0;
    for (uint32_t i = 0; form_of_type(w->world, sort, i, &f); i++) {
        if (form_count_required(&f, 0) > 0) {
            continue;
        }
        if (count++ == 0) {
            json_open(w->out, w->is_open ? "examples" : "enum", '[');
        }
        json_text(w->out, NULL, f.title);
    }
    // Some validators refuse an empty enum.
    sandbox_text_add(w->out, count > 0 ? "]" : w->is_open ? "" : "\"not\":{}");
}

static void define_sort(const schema_writer* w, uint32_t sort)
{
    form f;
    for (uint32_t i = 0; form_of_type(w->world, sort, i, &f); i++) {
        schema_define(w, f.name);
        schema_put_form(w, &f);
        json_close(w->out, '}');
    }
    schema_define(w, wits_sort_name(sort));
    schema_put(w, "'type':['object','string'],'minProperties':1,'maxProperties':1,'properties':{");
    put_types(w, sort);
    json_close(w->out, '}');
    json_bool(w->out, "additionalProperties", w->is_open);
    schema_put(w, "'if':{'type':'string'},'then':{");
    put_bare_names(w, sort);
    sandbox_text_add(w->out, "}}");
}

static void put_names(const schema_writer* w, const form* f)
{
    for (uint32_t i = 0; i < f->count; i++) {
        json_text(w->out, NULL, f->options[i].name);
    }
}

static bool has_option(const form* f, const char* name)
{
    uint32_t i = 0;
    while (i < f->count && strcmp(f->options[i].name, name) != 0) {
        i++;
    }
    return i < f->count;
}

// Beside each type stand only the node's options, and a composite's own.
static void put_companions(const schema_writer* w, const form* node, uint32_t sort)
{
    form f;
    for (uint32_t i = 0; form_of_type(w->world, sort, i, &f); i++) {
        json_open(w->out, f.title, '{');
        schema_put(w, "'propertyNames':{'enum':[");
        json_text(w->out, NULL, f.title);
        put_names(w, node);
        for (uint32_t k = 0; sort == WITS_SORT_COMPOSITE && k < f.count; k++) {
            if (!has_option(node, f.options[k].name)) {
                json_text(w->out, NULL, f.options[k].name);
            }
        }
        sandbox_text_add(w->out, "]}}");
    }
}

// The options of all composites that `node` does not have, each once.
static void gather_composite_options(const schema_writer* w, const form* node, form* all)
{
    form f;
    *all = (form){.name = "composite."};
    for (uint32_t i = 0; form_of_type(w->world, WITS_SORT_COMPOSITE, i, &f); i++) {
        for (const wits_option* option = f.options; option < f.options + f.count; option++) {
            if (!has_option(node, option->name) && !has_option(all, option->name)) {
                all->options[all->count++] = *option;
            }
        }
    }
}

// A state is a node with a name and a few more options.
static void put_node(const schema_writer* w, const form* own)
{
    form f, beside, whole = *own;
    const form* node = &whole;
    if (strcmp(own->name, "state") == 0) {
        const wits_type_desc* table = wits_type_find(w->world, WITS_SORT_TABLE, "node");
        memcpy(whole.options + whole.count, table->options, table->option_count * sizeof *table->options);
        whole.count += table->option_count;
        schema_put(w, "'type':'object','required':['name']");
    } else {
        schema_put(w, "'type':['object','string']");
    }
    schema_put(w, "'properties':{");
    schema_put_options(w, node);
    for (uint32_t i = 0; form_of_type(w->world, WITS_SORT_COMPOSITE, i, &f); i++) {
        json_open(w->out, f.title, '{');
        json_text(w->out, "description", f.help);
        schema_put(w,
                   strcmp(f.title, "states") == 0 ? "'type':'array','items':@state" : "'type':'array','items':@node");
        schema_put(w, strcmp(f.title, "simple_parallel") == 0 ? "'minItems':2,'maxItems':2}" : "'minItems':1}");
    }
    gather_composite_options(w, node, &beside);
    schema_put_options(w, &beside);
    put_types(w, WITS_SORT_TASK);
    json_close(w->out, '}');
    json_bool(w->out, "additionalProperties", w->is_open);
    json_open(w->out, "dependencies", '{');
    put_companions(w, node, WITS_SORT_COMPOSITE);
    put_companions(w, node, WITS_SORT_TASK);
    json_close(w->out, '}');
    schema_put(w, "'if':{'type':'string'},'then':@task,'else':{'not':{'propertyNames':{'enum':[");
    put_names(w, node);
    put_names(w, &beside);
    sandbox_text_add(w->out, "]}}}");
}

static void define_senses(const schema_writer* w)
{
    schema_define(w, "sense_name");
    json_text(w->out, "type", "string");
    json_open(w->out, w->is_open ? "examples" : "enum", '[');
    for (uint32_t i = 0; wits_type_at(w->world, WITS_SORT_SENSE, i); i++) {
        json_text(w->out, NULL, wits_type_at(w->world, WITS_SORT_SENSE, i)->name);
    }
    sandbox_text_add(w->out, "]}");
    schema_define(w, "senses");
    schema_put(w, "'type':['object','array','null'],'items':@sense,'propertyNames':@sense_name,'properties':{");
    put_types(w, WITS_SORT_SENSE);
    sandbox_text_add(w->out, "}}");
    schema_define(w, "world_senses");
    schema_put(w, "'type':['object','null'],'propertyNames':@sense_name,'additionalProperties':@sense_settings}");
}

static void define_commands(const schema_writer* w)
{
    form f;
    for (uint32_t i = 0; form_of_command(w->world, i, &f); i++) {
        schema_define(w, f.name);
        schema_put_form(w, &f);
        json_close(w->out, '}');
        if (strcmp(f.title, "add_stimulus") == 0) {
            f.count--;
            schema_define(w, "stimulus");
            json_text(w->out, "type", "object");
            schema_put_map(w, &f, false);
            json_close(w->out, '}');
        }
    }
    schema_define(w, "command");
    schema_put(w, "'type':'object','required':['at'],'minProperties':2,'maxProperties':2,'additionalProperties':false,"
                  "'properties':{'at':{'description':'When it runs (s)','type':'number','minimum':0}");
    for (uint32_t i = 0; form_of_command(w->world, i, &f); i++) {
        put_described_reference(w, &f, strcmp(f.title, "spawn") == 0 ? "scene.entity" : f.name);
    }
    sandbox_text_add(w->out, "}}");
}

static void put_event_fields(const schema_writer* w, uint32_t kind)
{
    schema_put(w, "{'if':{'required':['event'],'properties':{'event':{");
    json_text(w->out, "const", wits_event_kind_name(kind));
    sandbox_text_add(w->out, "}}}");
    schema_put(w, "'then':{'additionalProperties':false,'properties':{'event':true,'between':true,'count':true,"
                  "'at_least':true,'at_most':true");
    wits_event_field field;
    for (uint32_t i = 0; event_field_at(kind, i, &field); i++) {
        uint32_t type = field.text ? WITS_TYPE_STRING : field.value.type;
        json_open(w->out, field.name, '{');
        schema_put(w, type == WITS_TYPE_BOOL                    ? "'type':'boolean'"
                      : WITS_TYPE_BIT(type) & WITS_TYPES_NUMBER ? "'type':'number'"
                      : type == WITS_TYPE_VECTOR                ? "'allOf':[@vector]"
                      : type == WITS_TYPE_NONE                  ? "'allOf':[@value]"
                                                                : "'type':['string','number','boolean','null']");
        json_close(w->out, '}');
    }
    sandbox_text_add(w->out, "}}}");
}

static void define_expectation(const schema_writer* w)
{
    schema_define(w, "expectation");
    schema_put(w, "'type':'object','anyOf':[{'required':['event']},{'required':['logs']},{'required':['ends_near']},"
                  "{'required':['always']},{'required':['never']},{'required':['eventually']},{'required':['running']},"
                  "{'required':['apart']},{'required':['ends_away_from']}],'properties':{");
    form f;
    form_of_expectation(&f);
    schema_put_options(w, &f);
    json_close(w->out, '}');
    schema_put(w,
               "'dependencies':{'logs':{'propertyNames':{'enum':['logs','agent','between']}},"
               "'always':{'required':['agent'],'propertyNames':{'enum':['always','agent','between']}},"
               "'never':{'required':['agent'],'propertyNames':{'enum':['never','agent','between']}},"
               "'eventually':{'required':['agent'],'propertyNames':{'enum':['eventually','agent','between']}},"
               "'running':{'required':['at_most'],'propertyNames':{'enum':['running','at_most','between']}},"
               "'apart':{'propertyNames':{'enum':['apart','between']}},"
               "'ends_near':{'required':['entity'],'propertyNames':{'enum':['ends_near','entity','within']}},"
               "'ends_away_from':{'required':['entity'],'propertyNames':{'enum':['ends_away_from','entity','by']}}}");
    json_open(w->out, "allOf", '[');
    for (uint32_t kind = 0; kind < WITS_EVENT_KIND_COUNT; kind++) {
        put_event_fields(w, kind);
    }
    sandbox_text_add(w->out, "]}");
    schema_define(w, "event");
    json_open(w->out, "enum", '[');
    for (uint32_t kind = 0; kind < WITS_EVENT_KIND_COUNT; kind++) {
        json_text(w->out, NULL, wits_event_kind_name(kind));
    }
    sandbox_text_add(w->out, "]}");
}

static void define_all(const schema_writer* w)
{
    form f;
    for (uint32_t i = 0; form_of_part(w->world, i, &f); i++) {
        schema_define(w, f.name);
        (strcmp(f.name, "node") == 0 || strcmp(f.name, "state") == 0 ? put_node : schema_put_form)(w, &f);
        if (strcmp(f.name, "transition") == 0) {
            schema_put(w, "'oneOf':[{'required':['state']},{'required':['exit']}]");
        }
        if (strcmp(f.name, "file") == 0) {
            schema_put(w, "'patternProperties':{'^x-':true}");
        }
        json_close(w->out, '}');
    }
    for (uint32_t sort = 0; sort < NAMED_SORTS; sort++) {
        if (sort != WITS_SORT_COMPOSITE) {
            define_sort(w, sort);
        }
    }
    for (uint32_t i = 0; piece_at(i); i++) {
        if (piece_at(i)->schema) {
            schema_define(w, piece_at(i)->name);
            schema_put(w, piece_at(i)->schema);
            json_close(w->out, '}');
        }
    }
    define_senses(w);
    define_commands(w);
    define_expectation(w);
}

void write_json_schema(const wits_world* world, bool knows_project, sandbox_text* out)
{
    schema_writer closed = {world, out, false}, open = {world, out, true};
    schema_put(&closed, "{'$schema':'http://json-schema.org/draft-07/schema#','title':'A wits file'");
    if (knows_project) {
        schema_put_same_as(&closed, "file");
    } else {
        schema_put(&open, "'if':{'anyOf':[{'required':['declare']},{'required':['scripts']},{'required':['include']}]},"
                          "'then':@file");
        schema_put(&closed, "'else':@file");
    }
    json_open(out, "definitions", '{');
    define_all(&closed);
    if (!knows_project) {
        define_all(&open);
    }
    sandbox_text_add(out, "\n}}\n");
}
