#include "cli/schema/forms.h"

#include "wits/adapters/recast.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define UNREAD(text, line)                                                                                             \
    {                                                                                                                  \
        .name = (text), .type = WITS_OPTION_ELEMENT, .help = (line)                                                    \
    }

static const wits_option sections[] = {
    UNREAD("wits", "The format's version."),
    UNREAD("include", "Files whose definitions this one uses."),
    UNREAD("scripts", "Lua scripts that declare types."),
    UNREAD("world", "Options for the whole world."),
    UNREAD("attitudes", "How teams regard each other."),
    UNREAD("declare", "The game's own types, so that files check and run without the game."),
    UNREAD("routes", "Patrol routes, by name."),
    UNREAD("schemas", "Blackboards, by name."),
    UNREAD("trees", "Behavior trees, by name."),
    UNREAD("queries", "Queries, by name."),
    UNREAD("behaviors", "Behaviors for several archetypes to share, by name."),
    UNREAD("archetypes", "Utility brains, by name."),
    UNREAD("agents", "What a scene or a game spawns, by name."),
    UNREAD("scene", "What `wits run` and `wits test` play."),
};
static const wits_option world_senses = UNREAD("senses", "Each sense's options for the whole world.");
static const wits_option nested_stimulus = UNREAD("stimulus", "Any of the options above, in a map of their own.");

#define AMOUNT(text, option_type, line)                                                                                \
    {                                                                                                                  \
        .name = (text), .type = WITS_OPTION_##option_type, .flags = WITS_OPTION_NOT_NEGATIVE, .help = (line)           \
    }

static const wits_option expectation_options[] = {
    UNREAD("event", "Counts the events of this kind whose fields equal those given, numbers within 0.01."),
    AMOUNT("count", INT, "If given, there are exactly this many."),
    AMOUNT("at_least", INT, "If given, there are at least this many. With no count of any kind, at least one."),
    AMOUNT("at_most", INT, "If given, there are at most this many events, or agents in `running`."),
    UNREAD("between", "Only what happens from the first of these times to the second."),
    UNREAD("logs", "The texts of all log events, in order."),
    UNREAD("agent", "Only this agent's events or logs, or the agent whose keys an expression reads."),
    {"always", WITS_OPTION_EXPRESSION, .help = "It is true after every step."},
    {"never", WITS_OPTION_EXPRESSION, .help = "It is true after no step."},
    {"eventually", WITS_OPTION_EXPRESSION, .help = "It is true after some step."},
    UNREAD("running", "No more than `at_most` agents are ever inside a node, tree or behavior of this name at once."),
    UNREAD("entity", "Whose last position `ends_near` or `ends_away_from` is about."),
    {"apart", WITS_OPTION_FLOAT, .flags = WITS_OPTION_POSITIVE, .initial = 0.7, .unit = "m",
     .help = "No two movers on one floor come nearer than this."},
    UNREAD("ends_near", "It ends at most `within` from this point or entity."),
    {"within", WITS_OPTION_FLOAT, .flags = WITS_OPTION_NOT_NEGATIVE, .initial = 0.5, .unit = "m", .help = "That far."},
    UNREAD("ends_away_from", "It ends at least `by` from this point or entity."),
    {"by", WITS_OPTION_FLOAT, .flags = WITS_OPTION_NOT_NEGATIVE, .initial = 0.5, .unit = "m", .help = "That far."},
};

// Those of the world's tables that are a map of a file, and what else each is read with.
static const struct {
    const char *name, *also[2];
    bool is_map;
} parts[] = {
    {"world", {NULL}, true},        {"sense_settings", {NULL}, false},  {"attitude", {NULL}, false},
    {"declaration", {NULL}, false}, {"declared_option", {NULL}, false}, {"stand_in", {NULL}, false},
    {"route_point", {NULL}, false}, {"schema", {NULL}, true},           {"key", {NULL}, false},
    {"tree", {NULL}, true},         {"tree_parameter", {NULL}, false},  {"node", {NULL}, true},
    {"state", {NULL}, true},        {"transition", {NULL}, true},       {"query", {NULL}, true},
    {"archetype", {NULL}, true},    {"behavior", {NULL}, true},         {"agent", {"entity", "listener"}, true},
    {"tracker", {NULL}, false},     {"mover", {NULL}, false},           {"inbox", {NULL}, false},
    {"slot", {NULL}, false},        {"queue", {NULL}, false},
};

// An earlier table's option hides a later one of the same name.
static void add_options(form* f, const wits_option* options, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = 0;
        while (at < f->count && strcmp(f->options[at].name, options[i].name) != 0) {
            at++;
        }
        if (at == f->count) {
            f->options[f->count++] = options[i];
        }
    }
    f->own_count = f->count;
}

static void add_table(form* f, const wits_world* world, const char* name)
{
    const wits_type_desc* table = name ? wits_type_find(world, WITS_SORT_TABLE, name) : NULL;
    if (table) {
        f->help = f->help ? f->help : table->help;
        add_options(f, table->options, table->option_count);
    }
}

static void begin(form* f, const char* family, const char* title, const char* help, const char* page)
{
    snprintf(f->name, sizeof f->name, "%s%s%s", family, *family ? "." : "", title);
    f->title = title;
    f->help = help;
    f->page = page;
    f->binds = strcmp(title, "mover") == 0;
    f->is_map = f->changes = false;
    f->count = f->own_count = 0;
    f->sort = WITS_SORT_TABLE;
}

bool form_of_type(const wits_world* world, uint32_t sort, uint32_t index, form* f)
{
    const wits_type_desc* type = wits_type_at(world, sort, index);
    if (!type) {
        return false;
    }
    begin(f, wits_sort_name(sort), type->name, type->help, wits_sort_name(sort));
    f->binds = true;
    f->sort = sort;
    add_options(f, type->options, type->option_count);
    add_table(f, world, wits_sort_name(sort));
    f->own_count = type->option_count;
    return true;
}

bool form_of_part(const wits_world* world, uint32_t index, form* f)
{
    if (index-- == 0) {
        begin(f, "", "file", "A file's sections. All are optional, and paths are relative to the file.", "files");
        f->is_map = true;
        add_options(f, sections, WITS_COUNT(sections));
        return true;
    }
    if (index < WITS_COUNT(parts)) {
        begin(f, "", parts[index].name, NULL, "files");
        f->is_map = parts[index].is_map;
        add_table(f, world, parts[index].name);
        add_table(f, world, parts[index].also[0]);
        add_table(f, world, parts[index].also[1]);
        add_options(f, &world_senses, strcmp(f->name, "world") == 0);
        return true;
    }
    const sandbox_table* table = sandbox_table_at(index - WITS_COUNT(parts));
    if (!table) {
        return false;
    }
    begin(f, "scene", table->name, table->help, "scenes");
    f->is_map = strcmp(table->name, "scene") == 0;
    if (strcmp(table->name, "navmesh") == 0) {
        uint32_t count;
        const wits_option* settings = wits_navmesh_options(&count);
        add_options(f, settings, count);
        f->help = "How the navmesh is built";
    }
    add_options(f, table->options, table->option_count);
    if (strcmp(table->name, "entity") == 0) {
        add_table(f, world, "entity");
        f->help =
            "A body, with or without an agent. Unless it or its agent says otherwise, it is a character of radius "
            "0.4, height 1.8 and eye height 1.7";
        f->changes = true;
    }
    return true;
}

bool form_of_command(const wits_world* world, uint32_t index, form* f)
{
    const sandbox_table* table = sandbox_command_at(index);
    if (!table) {
        return false;
    }
    begin(f, "command", table->name, table->help, "commands");
    add_options(f, table->options, table->option_count);
    if (strcmp(table->name, "set") == 0) {
        add_table(f, world, "entity");
        f->changes = true;
    } else if (table->option_count == 0) {
        add_table(f, world, table->name);
    }
    add_options(f, &nested_stimulus, strcmp(table->name, "add_stimulus") == 0);
    return true;
}

void form_of_expectation(form* f)
{
    begin(f, "", "expectation",
          "Each has one of `event`, `logs`, `always`, `never`, `eventually`, `running`, `apart`, `ends_near` and "
          "`ends_away_from`.",
          "expectations");
    add_options(f, expectation_options, WITS_COUNT(expectation_options));
}

bool option_choice(const wits_option* option, uint32_t index, char choice[128])
{
    const char* at = option->choices;
    for (; at && index > 0; index--) {
        at = strchr(at, '|') ? strchr(at, '|') + 1 : NULL;
    }
    return at && snprintf(choice, 128, "%.*s", (int)strcspn(at, "|"), at) >= 0;
}

void add_choice(const char* choice, sandbox_text* out)
{
    if (strcmp(choice, "true") == 0 || strcmp(choice, "false") == 0) {
        sandbox_text_add(out, choice);
    } else {
        sandbox_text_json(out, choice);
    }
}

static void add_flags(const wits_option* option, sandbox_text* out)
{
    char choice[128];
    sandbox_text_add(out, "[");
    for (uint32_t i = 0, added = 0; option_choice(option, i, choice); i++) {
        if ((uint64_t)option->initial >> i & 1) {
            sandbox_text_add(out, added++ ? ", " : "");
            sandbox_text_json(out, choice);
        }
    }
    sandbox_text_add(out, "]");
}

bool option_default(const form* f, const wits_option* option, sandbox_text* out)
{
    // The zero of an option whose absence has a meaning of its own is no default.
    const char* help = option->help ? option->help : "";
    if (f->changes || (option->flags & WITS_OPTION_REQUIRED) || strstr(help, "If given") ||
        strstr(help, "if left out")) {
        return false;
    }
    char choice[128];
    wits_vec3 vector = option->initial_vector;
    bool is_number = option->type == WITS_OPTION_INT || option->type == WITS_OPTION_FLOAT ||
                     option->type == WITS_OPTION_SECONDS || (option->type == WITS_OPTION_TEAM && option->initial > 0);
    if (option->initial_text && option->initial_text[0]) {
        sandbox_text_json(out, option->initial_text);
    } else if (option->type == WITS_OPTION_BOOL) {
        sandbox_text_add(out, option->initial != 0 ? "true" : "false");
    } else if (is_number && fabs(option->initial) < 1e38) {
        sandbox_text_format(out, "%.7g", option->initial);
    } else if (option->type == WITS_OPTION_TEAM) {
        sandbox_text_json(out, "none");
    } else if (option->type == WITS_OPTION_CHOICE && option->initial >= 0 &&
               option_choice(option, (uint32_t)option->initial, choice)) {
        add_choice(choice, out);
    } else if (option->type == WITS_OPTION_FLAGS && option->initial >= 0) {
        add_flags(option, out);
    } else if (option->type == WITS_OPTION_COLOR) {
        sandbox_text_format(out, "\"#%06x\"", (unsigned)option->initial);
    } else if (option->type == WITS_OPTION_VECTOR && vector.x != WITS_OMITTED) {
        sandbox_text_format(out, "[%g, %g, %g]", vector.x, vector.y, vector.z);
    } else {
        return false;
    }
    return true;
}

range option_range(const wits_option* option)
{
    range limits = {-INFINITY, INFINITY, false};
    if (option->type == WITS_OPTION_TEAM) {
        return (range){0, 254, false};
    }
    if (option->min < option->max) {
        limits.min = option->min > -1e38 ? option->min : -INFINITY;
        limits.max = option->max < (option->type == WITS_OPTION_INT ? INT32_MAX : 1e38) ? option->max : INFINITY;
    }
    if ((option->flags & (WITS_OPTION_POSITIVE | WITS_OPTION_NOT_NEGATIVE)) && limits.min <= 0) {
        limits.min = 0;
        limits.is_above_min = (option->flags & WITS_OPTION_POSITIVE) != 0;
    }
    return limits;
}

bool option_binds(const form* f, const wits_option* option)
{
    return f->binds && wits_option_can_bind(f->sort, option);
}

bool event_field_at(uint32_t kind, uint32_t index, wits_event_field* field)
{
    static const wits_event_field of_all[] = {{"agent", NULL, {.type = WITS_TYPE_ENTITY}},
                                              {"step", NULL, {.type = WITS_TYPE_INT}},
                                              {"time", NULL, {.type = WITS_TYPE_FLOAT}}};
    if (index < WITS_COUNT(of_all)) {
        *field = of_all[index];
        return true;
    }
    return wits_event_get_field(&(wits_event){.kind = kind}, index - WITS_COUNT(of_all), field);
}
