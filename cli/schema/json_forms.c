#include "cli/schema/json_forms.h"

#include "cli/json.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// As a JSON pointer inside a URI.
static void add_reference(const schema_writer* w, const char* name, size_t length)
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

void schema_put(const schema_writer* w, const char* text)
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

void schema_put_reference(const schema_writer* w, const char* key, const char* name)
{
    json_raw(w->out, key, "");
    add_reference(w, name, strlen(name));
}

void schema_put_same_as(const schema_writer* w, const char* name)
{
    json_open(w->out, "allOf", '[');
    schema_put_reference(w, NULL, name);
    json_close(w->out, ']');
}

static void put_number(const schema_writer* w, const char* key, double number)
{
    json_raw(w->out, key, "");
    sandbox_text_format(w->out, "%.10g", number);
}

void schema_define(const schema_writer* w, const char* name)
{
    char key[192];
    snprintf(key, sizeof key, "%s%s", w->is_open ? "open." : "", name);
    json_raw(w->out, NULL, "\n");
    sandbox_text_json(w->out, key);
    sandbox_text_add(w->out, ":{");
}

static void put_number_type(const schema_writer* w, const wits_option* option)
{
    bool is_whole = option->type == WITS_OPTION_INT || option->type == WITS_OPTION_TEAM;
    json_open(w->out, "type", '[');
    json_text(w->out, NULL, is_whole ? "integer" : "number");
    if (!(option->flags & WITS_OPTION_REQUIRED)) {
        json_text(w->out, NULL, "null");
    }
    if (option->type == WITS_OPTION_TEAM) {
        schema_put(w, "'string']");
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

static void put_choices(const schema_writer* w, const wits_option* option, bool with_sets)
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

static void put_flags(const schema_writer* w, const wits_option* option)
{
    schema_put(w, "'if':{'type':'array'},'then':{'items':{");
    put_choices(w, option, false);
    sandbox_text_add(w->out, "}}");
    json_open(w->out, "else", '{');
    put_choices(w, option, true);
    json_close(w->out, '}');
}

static void put_shape(const schema_writer* w, shape held)
{
    if (held.holds != HOLDS_ONE) {
        schema_put(w, held.holds == HOLDS_LIST ? "'type':['array','null']" : "'type':['object','null']");
        schema_put_reference(w, held.holds == HOLDS_LIST ? "items" : "additionalProperties", held.of);
    } else if (held.of) {
        schema_put_same_as(w, held.of);
    }
}

static void put_constant_type(const schema_writer* w, const form* f, const wits_option* option)
{
    switch (option->type) {
    case WITS_OPTION_BOOL:
        // YAML 1.2 reads these words as texts.
        schema_put(w, "'type':['boolean','string']");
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
        schema_put_same_as(w, "texts");
        break;
    case WITS_OPTION_VECTOR:
    case WITS_OPTION_COLOR:
    case WITS_OPTION_VALUE:
        schema_put_same_as(w, wits_option_type_name(option->type));
        break;
    case WITS_OPTION_SENSE:
        schema_put(w, "'anyOf':[@sense_name,{'enum':['any','none']}]");
        break;
    case WITS_OPTION_SENSES:
        schema_put(w, "'anyOf':[@sense_name,{'enum':['any','all','none']},{'type':'array','items':@sense_name}]");
        break;
    case WITS_OPTION_ITEM:
    case WITS_OPTION_ITEMS:
    case WITS_OPTION_ELEMENT:
        put_shape(w, shape_of(f, option));
        break;
    case WITS_OPTION_EXPRESSION:
        schema_put(w, "'type':['string','number','boolean']");
        break;
    default:
        schema_put_same_as(w, "text");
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

static void put_type(const schema_writer* w, const form* f, const wits_option* option)
{
    // A tree's constant parameter suits even an option that cannot be bound.
    bool takes_dollar = option_binds(f, option) || (is_in_tree(f) && option->type < WITS_OPTION_REFERENCE);
    if (takes_dollar && !is_text_option(option)) {
        schema_put(w, "'if':{'type':'string','pattern':'^[$].'},'else':{");
        put_constant_type(w, f, option);
        json_close(w->out, '}');
    } else {
        put_constant_type(w, f, option);
    }
}

void schema_put_options(const schema_writer* w, const form* f)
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

uint32_t form_count_required(const form* f, uint32_t first)
{
    uint32_t count = 0;
    for (uint32_t i = first; i < f->count; i++) {
        count += (f->options[i].flags & WITS_OPTION_REQUIRED) != 0;
    }
    return count;
}

void schema_put_map(const schema_writer* w, const form* f, bool with_required)
{
    json_open(w->out, "properties", '{');
    schema_put_options(w, f);
    json_close(w->out, '}');
    json_bool(w->out, "additionalProperties", false);
    if (with_required && form_count_required(f, 0) > 0) {
        json_open(w->out, "required", '[');
        for (uint32_t i = 0; i < f->count; i++) {
            if (f->options[i].flags & WITS_OPTION_REQUIRED) {
                json_text(w->out, NULL, f->options[i].name);
            }
        }
        json_close(w->out, ']');
    }
}

void schema_put_form(const schema_writer* w, const form* f)
{
    bool may_be_empty = form_count_required(f, 0) == 0;
    bool may_be_bare = !f->is_map && f->own_count > 0 && form_count_required(f, 1) == 0;
    const char* map_type = may_be_empty ? "'type':['object','null']" : "'type':'object'";
    if (may_be_bare && f->options[0].type == WITS_OPTION_ITEM) {
        schema_put(w, "'anyOf':[{");
        schema_put(w, map_type);
        schema_put_map(w, f, true);
        json_close(w->out, '}');
        schema_put_reference(w, NULL, wits_sort_name(f->options[0].accepts));
        json_close(w->out, ']');
        return;
    }
    schema_put_map(w, f, strcmp(f->name, "command.add_stimulus") != 0);
    if (!may_be_bare) {
        schema_put(w, map_type);
        return;
    }
    json_open(w->out, "if", '{');
    schema_put(w, map_type);
    json_close(w->out, '}');
    json_open(w->out, "else", '{');
    put_type(w, f, &f->options[0]);
    json_close(w->out, '}');
}
