// Writes the JSON Schema (draft 7) of a file.
//
// A file that declares, scripts or includes may use types that the world does not have. Unless the project is known,
// such a file is held to a second set of definitions, named "open.*", that lets unknown types pass.
#include "cli/json.h"
#include "cli/schema/forms.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct writer {
    const wits_world* world;
    sandbox_text* out;
    bool is_open;
} writer;

// As a JSON pointer inside a URI.
static void add_reference(const writer* w, const char* name, size_t length)
{
    sandbox_text_format(w->out, "{\"$ref\":\"#/definitions/%s", w->is_open ? "open." : "");
    for (const char* at = name; at < name + length; at++) {
        bool is_plain = (*at >= 'a' && *at <= 'z') || (*at >= '0' && *at <= '9') || *at == '_' || *at == '.';
        if (*at == '~' || *at == '/') {
            sandbox_text_add(w->out, *at == '~' ? "~0" : "~1");
        } else {
            sandbox_text_format(w->out, is_plain ? "%c" : "%%%02X", (unsigned char)*at);
        }
    }
    sandbox_text_add(w->out, "\"}");
}

// Writes members or a value that are spelled as in a piece.
static void put(const writer* w, const char* text)
{
    json_raw(w->out, NULL, "");
    for (const char* at = text; *at; at++) {
        if (*at == '@') {
            size_t length = strspn(at + 1, "abcdefghijklmnopqrstuvwxyz_.");
            add_reference(w, at + 1, length);
            at += length;
        } else {
            sandbox_text_write(w->out, *at == '\'' ? "\"" : at, 1);
        }
    }
}

static void put_reference(const writer* w, const char* key, const char* name)
{
    json_raw(w->out, key, "");
    add_reference(w, name, strlen(name));
}

// Draft 7 ignores whatever stands beside a $ref.
static void put_same_as(const writer* w, const char* name)
{
    json_open(w->out, "allOf", '[');
    put_reference(w, NULL, name);
    json_close(w->out, ']');
}

static void put_number(const writer* w, const char* key, double number)
{
    json_raw(w->out, key, "");
    sandbox_text_format(w->out, "%.10g", number);
}

// Each stands on a line of its own. Close it with a brace.
static void define(const writer* w, const char* name)
{
    char key[192];
    snprintf(key, sizeof key, "%s%s", w->is_open ? "open." : "", name);
    json_raw(w->out, NULL, "\n");
    sandbox_text_json(w->out, key);
    sandbox_text_add(w->out, ":{");
}

static void put_number_type(const writer* w, const wits_option* option)
{
    bool is_whole = option->type == WITS_OPTION_INT || option->type == WITS_OPTION_TEAM;
    json_open(w->out, "type", '[');
    json_text(w->out, NULL, is_whole ? "integer" : "number");
    if (!(option->flags & WITS_OPTION_REQUIRED)) {
        json_text(w->out, NULL, "null");
    }
    if (option->type == WITS_OPTION_TEAM) {
        put(w, "'string']");
        json_text(w->out, "pattern", "^none$");
    } else {
        json_close(w->out, ']');
    }
    // A default outside the range stands for "not given", and may be written out.
    range limits = option_range(option);
    bool is_outside = option->initial < limits.min || option->initial > limits.max ||
                      (limits.is_above_min && option->initial == limits.min);
    if (is_outside) {
        json_open(w->out, "if", '{');
        put_number(w, "const", option->initial);
        json_close(w->out, '}');
        json_open(w->out, "else", '{');
    }
    if (isfinite(limits.min)) {
        put_number(w, limits.is_above_min ? "exclusiveMinimum" : "minimum", limits.min);
    }
    if (isfinite(limits.max)) {
        put_number(w, "maximum", limits.max);
    }
    if (is_outside) {
        json_close(w->out, '}');
    }
}

static void put_choices(const writer* w, const wits_option* option, bool with_sets)
{
    char choice[128];
    bool has_any = false, has_all = false, has_none = false;
    json_open(w->out, "enum", '[');
    for (uint32_t i = 0; option_choice(option, i, choice); i++) {
        json_raw(w->out, NULL, "");
        add_choice(choice, w->out);
        has_any |= strcmp(choice, "any") == 0;
        has_all |= strcmp(choice, "all") == 0;
        has_none |= strcmp(choice, "none") == 0;
    }
    const char* const sets[] = {has_any ? NULL : "any", has_all ? NULL : "all", has_none ? NULL : "none"};
    for (uint32_t i = 0; with_sets && i < WITS_COUNT(sets); i++) {
        if (sets[i]) {
            json_text(w->out, NULL, sets[i]);
        }
    }
    json_close(w->out, ']');
}

static void put_flags(const writer* w, const wits_option* option)
{
    put(w, "'if':{'type':'array'},'then':{'items':{");
    put_choices(w, option, false);
    sandbox_text_add(w->out, "}}");
    json_open(w->out, "else", '{');
    put_choices(w, option, true);
    json_close(w->out, '}');
}

static void put_shape(const writer* w, shape held)
{
    if (held.holds != HOLDS_ONE) {
        put(w, held.holds == HOLDS_LIST ? "'type':['array','null']" : "'type':['object','null']");
        put_reference(w, held.holds == HOLDS_LIST ? "items" : "additionalProperties", held.of);
    } else if (held.of) {
        put_same_as(w, held.of);
    }
}

static void put_constant_type(const writer* w, const form* f, const wits_option* option)
{
    switch (option->type) {
    case WITS_OPTION_BOOL:
        // YAML 1.2 reads these words as texts.
        put(w, "'type':['boolean','string']");
        json_text(w->out, "pattern", "^(yes|no|on|off)$");
        break;
    case WITS_OPTION_INT:
    case WITS_OPTION_FLOAT:
    case WITS_OPTION_SECONDS:
    case WITS_OPTION_TEAM:
        put_number_type(w, option);
        break;
    case WITS_OPTION_CHOICE:
        put_choices(w, option, false);
        break;
    case WITS_OPTION_FLAGS:
        put_flags(w, option);
        break;
    case WITS_OPTION_NAMES:
        put_same_as(w, "texts");
        break;
    case WITS_OPTION_VECTOR:
    case WITS_OPTION_COLOR:
    case WITS_OPTION_VALUE:
        put_same_as(w, wits_option_type_name(option->type));
        break;
    case WITS_OPTION_SENSE:
        put(w, "'anyOf':[@sense_name,{'enum':['any','none']}]");
        break;
    case WITS_OPTION_SENSES:
        put(w, "'anyOf':[@sense_name,{'enum':['any','all','none']},{'type':'array','items':@sense_name}]");
        break;
    case WITS_OPTION_ITEM:
    case WITS_OPTION_ITEMS:
    case WITS_OPTION_ELEMENT:
        put_shape(w, shape_of(f, option));
        break;
    case WITS_OPTION_EXPRESSION:
        put(w, "'type':['string','number','boolean']");
        break;
    default:
        put_same_as(w, "text");
    }
}

static bool is_in_tree(const form* f)
{
    static const char* const families[] = {"task.", "decorator.", "service.", "composite."};
    bool found = false;
    for (uint32_t i = 0; i < WITS_COUNT(families); i++) {
        found |= strncmp(f->name, families[i], strlen(families[i])) == 0;
    }
    return found;
}

static bool is_text_option(const wits_option* option)
{
    return option->type == WITS_OPTION_NAME || option->type == WITS_OPTION_KEY || option->type == WITS_OPTION_REFERENCE;
}

static void put_type(const writer* w, const form* f, const wits_option* option)
{
    // A tree's constant parameter suits even an option that cannot be bound.
    bool takes_dollar = option_binds(f, option) || (is_in_tree(f) && option->type < WITS_OPTION_REFERENCE);
    if (takes_dollar && !is_text_option(option)) {
        put(w, "'if':{'type':'string','pattern':'^[$].'},'else':{");
        put_constant_type(w, f, option);
        json_close(w->out, '}');
    } else {
        put_constant_type(w, f, option);
    }
}

static void put_options(const writer* w, const form* f)
{
    for (const wits_option* option = f->options; option < f->options + f->count; option++) {
        sandbox_text text = {0};
        sandbox_text_format(&text, option->unit ? "%s (%s)" : "%s", option->help ? option->help : "", option->unit);
        json_open(w->out, option->name, '{');
        json_text(w->out, "description", sandbox_text_get(&text));
        sandbox_text_clear(&text);
        if (option_default(f, option, &text)) {
            json_raw(w->out, "default", sandbox_text_get(&text));
        }
        put_type(w, f, option);
        json_close(w->out, '}');
        w->out->failed |= text.failed;
        sandbox_text_free(&text);
    }
}

static uint32_t count_required(const form* f, uint32_t first)
{
    uint32_t count = 0;
    for (uint32_t i = first; i < f->count; i++) {
        count += (f->options[i].flags & WITS_OPTION_REQUIRED) != 0;
    }
    return count;
}

static void put_map(const writer* w, const form* f, bool with_required)
{
    json_open(w->out, "properties", '{');
    put_options(w, f);
    json_close(w->out, '}');
    json_bool(w->out, "additionalProperties", false);
    if (with_required && count_required(f, 0) > 0) {
        json_open(w->out, "required", '[');
        for (uint32_t i = 0; i < f->count; i++) {
            if (f->options[i].flags & WITS_OPTION_REQUIRED) {
                json_text(w->out, NULL, f->options[i].name);
            }
        }
        json_close(w->out, ']');
    }
}

// A map of its options, a bare value for the first, or nothing for all the defaults.
static void put_form(const writer* w, const form* f)
{
    bool may_be_empty = count_required(f, 0) == 0;
    bool may_be_bare = !f->is_map && f->own_count > 0 && count_required(f, 1) == 0;
    const char* map_type = may_be_empty ? "'type':['object','null']" : "'type':'object'";
    if (may_be_bare && f->options[0].type == WITS_OPTION_ITEM) {
        put(w, "'anyOf':[{");
        put(w, map_type);
        put_map(w, f, true);
        json_close(w->out, '}');
        put_reference(w, NULL, wits_sort_name(f->options[0].accepts));
        json_close(w->out, ']');
        return;
    }
    put_map(w, f, strcmp(f->name, "command.add_stimulus") != 0);
    if (!may_be_bare) {
        put(w, map_type);
        return;
    }
    json_open(w->out, "if", '{');
    put(w, map_type);
    json_close(w->out, '}');
    json_open(w->out, "else", '{');
    put_type(w, f, &f->options[0]);
    json_close(w->out, '}');
}

static void put_described_reference(const writer* w, const form* f, const char* name)
{
    json_open(w->out, f->title, '{');
    json_text(w->out, "description", f->help);
    put_same_as(w, name);
    json_close(w->out, '}');
}

static void put_types(const writer* w, uint32_t sort)
{
    form f;
    for (uint32_t i = 0; form_of_type(w->world, sort, i, &f); i++) {
        put_described_reference(w, &f, f.name);
    }
}

// A type's name alone stands for its defaults.
static void put_bare_names(const writer* w, uint32_t sort)
{
    form f;
    uint32_t count = 0;
    for (uint32_t i = 0; form_of_type(w->world, sort, i, &f); i++) {
        if (count_required(&f, 0) > 0) {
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

static void define_sort(const writer* w, uint32_t sort)
{
    form f;
    for (uint32_t i = 0; form_of_type(w->world, sort, i, &f); i++) {
        define(w, f.name);
        put_form(w, &f);
        json_close(w->out, '}');
    }
    define(w, wits_sort_name(sort));
    put(w, "'type':['object','string'],'minProperties':1,'maxProperties':1,'properties':{");
    put_types(w, sort);
    json_close(w->out, '}');
    json_bool(w->out, "additionalProperties", w->is_open);
    put(w, "'if':{'type':'string'},'then':{");
    put_bare_names(w, sort);
    sandbox_text_add(w->out, "}}");
}

static void put_names(const writer* w, const form* f)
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
static void put_companions(const writer* w, const form* node, uint32_t sort)
{
    form f;
    for (uint32_t i = 0; form_of_type(w->world, sort, i, &f); i++) {
        json_open(w->out, f.title, '{');
        put(w, "'propertyNames':{'enum':[");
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
static void gather_composite_options(const writer* w, const form* node, form* all)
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
static void put_node(const writer* w, const form* own)
{
    form f, beside, whole = *own;
    const form* node = &whole;
    if (strcmp(own->name, "state") == 0) {
        const wits_type_desc* table = wits_type_find(w->world, WITS_SORT_TABLE, "node");
        memcpy(whole.options + whole.count, table->options, table->option_count * sizeof *table->options);
        whole.count += table->option_count;
        put(w, "'type':'object','required':['name']");
    } else {
        put(w, "'type':['object','string']");
    }
    put(w, "'properties':{");
    put_options(w, node);
    for (uint32_t i = 0; form_of_type(w->world, WITS_SORT_COMPOSITE, i, &f); i++) {
        json_open(w->out, f.title, '{');
        json_text(w->out, "description", f.help);
        put(w, strcmp(f.title, "states") == 0 ? "'type':'array','items':@state" : "'type':'array','items':@node");
        put(w, strcmp(f.title, "simple_parallel") == 0 ? "'minItems':2,'maxItems':2}" : "'minItems':1}");
    }
    gather_composite_options(w, node, &beside);
    put_options(w, &beside);
    put_types(w, WITS_SORT_TASK);
    json_close(w->out, '}');
    json_bool(w->out, "additionalProperties", w->is_open);
    json_open(w->out, "dependencies", '{');
    put_companions(w, node, WITS_SORT_COMPOSITE);
    put_companions(w, node, WITS_SORT_TASK);
    json_close(w->out, '}');
    put(w, "'if':{'type':'string'},'then':@task,'else':{'not':{'propertyNames':{'enum':[");
    put_names(w, node);
    put_names(w, &beside);
    sandbox_text_add(w->out, "]}}}");
}

static void define_senses(const writer* w)
{
    define(w, "sense_name");
    json_text(w->out, "type", "string");
    json_open(w->out, w->is_open ? "examples" : "enum", '[');
    for (uint32_t i = 0; wits_type_at(w->world, WITS_SORT_SENSE, i); i++) {
        json_text(w->out, NULL, wits_type_at(w->world, WITS_SORT_SENSE, i)->name);
    }
    sandbox_text_add(w->out, "]}");
    define(w, "senses");
    put(w, "'type':['object','array','null'],'items':@sense,'propertyNames':@sense_name,'properties':{");
    put_types(w, WITS_SORT_SENSE);
    sandbox_text_add(w->out, "}}");
    define(w, "world_senses");
    put(w, "'type':['object','null'],'propertyNames':@sense_name,'additionalProperties':@sense_settings}");
}

static void define_commands(const writer* w)
{
    form f;
    for (uint32_t i = 0; form_of_command(w->world, i, &f); i++) {
        define(w, f.name);
        put_form(w, &f);
        json_close(w->out, '}');
        if (strcmp(f.title, "add_stimulus") == 0) {
            f.count--;
            define(w, "stimulus");
            json_text(w->out, "type", "object");
            put_map(w, &f, false);
            json_close(w->out, '}');
        }
    }
    define(w, "command");
    put(w, "'type':'object','required':['at'],'minProperties':2,'maxProperties':2,'additionalProperties':false,"
           "'properties':{'at':{'description':'When it runs (s)','type':'number','minimum':0}");
    for (uint32_t i = 0; form_of_command(w->world, i, &f); i++) {
        put_described_reference(w, &f, strcmp(f.title, "spawn") == 0 ? "scene.entity" : f.name);
    }
    sandbox_text_add(w->out, "}}");
}

static void put_event_fields(const writer* w, uint32_t kind)
{
    put(w, "{'if':{'required':['event'],'properties':{'event':{");
    json_text(w->out, "const", wits_event_kind_name(kind));
    sandbox_text_add(w->out, "}}}");
    put(w, "'then':{'additionalProperties':false,'properties':{'event':true,'between':true,'count':true,"
           "'at_least':true,'at_most':true");
    wits_event_field field;
    for (uint32_t i = 0; event_field_at(kind, i, &field); i++) {
        uint32_t type = field.text ? WITS_TYPE_STRING : field.value.type;
        json_open(w->out, field.name, '{');
        put(w, type == WITS_TYPE_BOOL                    ? "'type':'boolean'"
               : WITS_TYPE_BIT(type) & WITS_TYPES_NUMBER ? "'type':'number'"
               : type == WITS_TYPE_VECTOR                ? "'allOf':[@vector]"
               : type == WITS_TYPE_NONE                  ? "'allOf':[@value]"
                                                         : "'type':['string','number','boolean','null']");
        json_close(w->out, '}');
    }
    sandbox_text_add(w->out, "}}}");
}

static void define_expectation(const writer* w)
{
    define(w, "expectation");
    put(w, "'type':'object','anyOf':[{'required':['event']},{'required':['logs']},{'required':['ends_near']},"
           "{'required':['always']},{'required':['never']},{'required':['eventually']},{'required':['running']},"
           "{'required':['apart']},{'required':['ends_away_from']}],'properties':{");
    form f;
    form_of_expectation(&f);
    put_options(w, &f);
    json_close(w->out, '}');
    put(w, "'dependencies':{'logs':{'propertyNames':{'enum':['logs','agent','between']}},"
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
    define(w, "event");
    json_open(w->out, "enum", '[');
    for (uint32_t kind = 0; kind < WITS_EVENT_KIND_COUNT; kind++) {
        json_text(w->out, NULL, wits_event_kind_name(kind));
    }
    sandbox_text_add(w->out, "]}");
}

static void define_all(const writer* w)
{
    form f;
    for (uint32_t i = 0; form_of_part(w->world, i, &f); i++) {
        define(w, f.name);
        (strcmp(f.name, "node") == 0 || strcmp(f.name, "state") == 0 ? put_node : put_form)(w, &f);
        if (strcmp(f.name, "transition") == 0) {
            put(w, "'oneOf':[{'required':['state']},{'required':['exit']}]");
        }
        if (strcmp(f.name, "file") == 0) {
            put(w, "'patternProperties':{'^x-':true}");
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
            define(w, piece_at(i)->name);
            put(w, piece_at(i)->schema);
            json_close(w->out, '}');
        }
    }
    define_senses(w);
    define_commands(w);
    define_expectation(w);
}

void write_json_schema(const wits_world* world, bool knows_project, sandbox_text* out)
{
    writer closed = {world, out, false}, open = {world, out, true};
    put(&closed, "{'$schema':'http://json-schema.org/draft-07/schema#','title':'A wits file'");
    if (knows_project) {
        put_same_as(&closed, "file");
    } else {
        put(&open, "'if':{'anyOf':[{'required':['declare']},{'required':['scripts']},{'required':['include']}]},"
                   "'then':@file");
        put(&closed, "'else':@file");
    }
    json_open(out, "definitions", '{');
    define_all(&closed);
    if (!knows_project) {
        define_all(&open);
    }
    sandbox_text_add(out, "\n}}\n");
}
