// What the option tables cannot say: the shapes of the options that other code reads.
#include "cli/schema/forms.h"

#include <string.h>

// The owner is the start of a form's name. The first row that fits counts.
static const struct {
    const char *owner, *option;
    shape shape;
} shapes[] = {
    {"file", "wits", {HOLDS_ONE, "version"}},
    {"file", "include", {HOLDS_ONE, "texts"}},
    {"file", "scripts", {HOLDS_ONE, "texts"}},
    {"file", "world", {HOLDS_ONE, "world"}},
    {"file", "attitudes", {HOLDS_LIST, "attitude"}},
    {"file", "declare", {HOLDS_MAP, "declaration"}},
    {"file", "routes", {HOLDS_MAP, "route"}},
    {"file", "schemas", {HOLDS_MAP, "schema"}},
    {"file", "trees", {HOLDS_MAP, "tree"}},
    {"file", "queries", {HOLDS_MAP, "query"}},
    {"file", "behaviors", {HOLDS_MAP, "behavior"}},
    {"file", "archetypes", {HOLDS_MAP, "archetype"}},
    {"file", "agents", {HOLDS_MAP, "agent"}},
    {"file", "scene", {HOLDS_ONE, "scene.scene"}},
    {"world", "senses", {HOLDS_ONE, "world_senses"}},
    {"declaration", "options", {HOLDS_MAP, "declared_option"}},
    {"declaration", "stand_in", {HOLDS_ONE, "stand_in"}},
    {"declared_option", "default", {HOLDS_ONE, "value"}},
    {"schema", "keys", {HOLDS_MAP, "key"}},
    {"key", "initial", {HOLDS_ONE, "value"}},
    {"tree", "root", {HOLDS_ONE, "node"}},
    {"state", "enter", {HOLDS_LIST, "node"}},
    {"state", "to", {HOLDS_LIST, "transition"}},
    {"composite.", "to", {HOLDS_LIST, "transition"}},
    {"decorator.expression", "and", {HOLDS_LIST, "condition"}},
    {"decorator.expression", "or", {HOLDS_LIST, "condition"}},
    {"decorator.expression", "not", {HOLDS_ONE, "negated"}},
    {"query", "generator", {HOLDS_ONE, "generator"}},
    {"query", "tests", {HOLDS_LIST, "test"}},
    {"query", "options", {HOLDS_LIST, "query_option"}},
    {"tree", "params", {HOLDS_MAP, "tree_param"}},
    {"task.run_tree", "params", {HOLDS_MAP, "value"}},
    {"tree_parameter", "default", {HOLDS_ONE, "value"}},
    {"query", "params", {HOLDS_MAP, "parameter"}},
    {"task.run_query", "params", {HOLDS_MAP, "text"}},
    {"service.run_query", "params", {HOLDS_MAP, "text"}},
    {"generator.", "direction", {HOLDS_ONE, "direction"}},
    {"test.dot", "line_a", {HOLDS_ONE, "direction"}},
    {"test.dot", "line_b", {HOLDS_ONE, "direction"}},
    {"test.", "clamp_min", {HOLDS_ONE, "clamp"}},
    {"test.", "clamp_max", {HOLDS_ONE, "clamp"}},
    {"curve.points", "points", {HOLDS_LIST, "pair"}},
    {"archetype", "behaviors", {HOLDS_LIST, "any_behavior"}},
    {"archetype", "fallback", {HOLDS_ONE, "any_behavior"}},
    {"agent", "senses", {HOLDS_ONE, "senses"}},
    {"agent", "trackers", {HOLDS_LIST, "tracker"}},
    {"agent", "mover", {HOLDS_ONE, "any_mover"}},
    {"agent", "keys", {HOLDS_MAP, "value"}},
    {"agent", "slots", {HOLDS_LIST, "slot"}},
    {"slot", "queue", {HOLDS_ONE, "any_queue"}},
    {"agent", "inbox", {HOLDS_LIST, "inbox"}},
    {"agent", "sight_points", {HOLDS_LIST, "vector"}},
    {"mover", "project_extent", {HOLDS_ONE, "extent"}},
    {"scene.scene", "level", {HOLDS_ONE, "scene.level"}},
    {"scene.scene", "boxes", {HOLDS_LIST, "scene.box"}},
    {"scene.scene", "navmesh", {HOLDS_ONE, "scene.navmesh"}},
    {"scene.scene", "areas", {HOLDS_LIST, "scene.area"}},
    {"scene.scene", "links", {HOLDS_LIST, "scene.link"}},
    {"scene.scene", "obstacles", {HOLDS_LIST, "scene.obstacle"}},
    {"scene.scene", "pieces", {HOLDS_LIST, "scene.piece"}},
    {"scene.scene", "entities", {HOLDS_LIST, "scene.entity"}},
    {"scene.scene", "animations", {HOLDS_MAP, "duration"}},
    {"scene.scene", "timeline", {HOLDS_LIST, "command"}},
    {"scene.scene", "expect", {HOLDS_LIST, "expectation"}},
    {"scene.route", "points", {HOLDS_ONE, "points"}},
    {"scene.obstacle", "channels", {HOLDS_ONE, "texts"}},
    {"scene.obstacle", "points", {HOLDS_LIST, "vector"}},
    {"scene.area", "points", {HOLDS_LIST, "vector"}},
    {"command.reshape_obstacle", "points", {HOLDS_LIST, "vector"}},
    {"scene.piece", "boxes", {HOLDS_LIST, "scene.box"}},
    {"scene.navmesh", "sizes", {HOLDS_LIST, "scene.size"}},
    {"scene.navmesh", "filters", {HOLDS_MAP, "costs"}},
    {"expectation", "event", {HOLDS_ONE, "event"}},
    {"expectation", "between", {HOLDS_ONE, "times"}},
    {"expectation", "logs", {HOLDS_LIST, "text"}},
    {"expectation", "agent", {HOLDS_ONE, "member"}},
    {"expectation", "running", {HOLDS_ONE, "text"}},
    {"expectation", "entity", {HOLDS_ONE, "text"}},
    {"expectation", "ends_near", {HOLDS_ONE, "place"}},
    {"expectation", "ends_away_from", {HOLDS_ONE, "place"}},
    {"command.add_stimulus", "stimulus", {HOLDS_ONE, "stimulus"}},
};

// In a scene and its commands, an option's name is enough. Any other is a name or a path.
static const struct {
    const char* option;
    shape shape;
} scene_shapes[] = {
    {"spacing", {HOLDS_ONE, "vector"}}, {"position", {HOLDS_ONE, "position"}}, {"route", {HOLDS_ONE, "scene.route"}},
    {"keys", {HOLDS_MAP, "value"}},     {"value", {HOLDS_ONE, "value"}},       {"sight_points", {HOLDS_LIST, "vector"}},
    {"slots", {HOLDS_LIST, "slot"}},    {"payload", {HOLDS_ONE, "value"}},
};

static bool starts_with(const char* text, const char* start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

shape shape_of(const form* f, const wits_option* option)
{
    if (option->type == WITS_OPTION_ITEM || option->type == WITS_OPTION_ITEMS) {
        return (shape){option->type == WITS_OPTION_ITEMS ? HOLDS_LIST : HOLDS_ONE, wits_sort_name(option->accepts)};
    }
    for (uint32_t i = 0; i < WITS_COUNT(shapes); i++) {
        if (starts_with(f->name, shapes[i].owner) && strcmp(option->name, shapes[i].option) == 0) {
            return shapes[i].shape;
        }
    }
    if (!starts_with(f->name, "scene.") && !starts_with(f->name, "command.")) {
        return (shape){HOLDS_ONE, NULL};
    }
    for (uint32_t i = 0; i < WITS_COUNT(scene_shapes); i++) {
        if (strcmp(option->name, scene_shapes[i].option) == 0) {
            return scene_shapes[i].shape;
        }
    }
    return (shape){HOLDS_ONE, "text"};
}

#define CLOSED "'additionalProperties':false"
#define NUMBERS(count) "'type':'array','items':{'type':'number'},'minItems':" #count ",'maxItems':" #count

static const piece pieces[] = {
    {"version", "1", "'enum':[1]"},
    {"text", "text", "'type':['string','number','boolean']"},
    {"texts", "text, or a list of texts", "'type':['string','number','boolean','array','null'],'items':@text"},
    {"duration", "seconds", "'type':'number','minimum':0"},
    {"vector", "`[x, y, z]`", NUMBERS(3)},
    {"pair", "`[x, y]`", NUMBERS(2)},
    {"times", "`[from, to]`", NUMBERS(2)},
    {"member", "text", "'type':['string','number','null']"},
    {"place", "`[x, y, z]` or an entity", "'if':{'type':'string'},'else':@vector"},
    {"value", "value",
     "'items':{'type':'number'},'minItems':3,'maxItems':3,'maxProperties':1,"
     "'propertyNames':{'enum':['bool','int','float','enum','string','name','vector','rotation','entity','kind']}"},
    {"color", "`\"#rrggbb\"` or a colour's name",
     "'anyOf':[{'type':'string','pattern':'^#[0-9a-fA-F]{6}$'},{'enum':['white','grey','gray','red','orange','yellow',"
     "'green','cyan','blue','magenta','pink','black']}]"},
    {"position", "`[x, y, z]` or `anywhere`", "'if':{'type':'string'},'then':{'enum':['anywhere']},'else':@vector"},
    {"route", "lists of [route_point](files.md#route_point)", "'type':'array','minItems':1,'items':@route_point"},
    {"points", "list of [point](scenes.md#point), or a route's name", "'type':['array','string'],'items':@scene.point"},
    {"extent", "`[horizontal, vertical]`",
     "'anyOf':[{" NUMBERS(2) "},{'type':'object','properties':{'horizontal':{'type':'number'},'vertical':{'type':"
                             "'number'}},'required':['horizontal','vertical']}]"},
    {"costs", "costs by area",
     "'type':['object','null'],'additionalProperties':{'anyOf':[{'type':'number','minimum':0.001,'maximum':1000000},"
     "{'enum':['excluded']}]}"},
    {"clamp", "number, `none` or `filter_threshold`",
     "'anyOf':[{'type':'number'},{'enum':['none','filter_threshold']},{'type':'string','pattern':'^[$]'}]"},
    {"direction", "direction",
     "'anyOf':[{'enum':['facing']},@context,{'type':'object','properties':{'facing':@context},'required':['facing'],"
     "" CLOSED "},{'type':'object','properties':{'from':@context,'to':@context},'required':['to']," CLOSED "}]"},
    {"parameter", "parameter",
     "'anyOf':[{'type':['number','boolean']},{'enum':['float','int','bool']},{'type':'object','properties':{'type':"
     "{'enum':['float','int','bool']},'default':{'type':['number','boolean']}}," CLOSED "}]"},
    {"tree_param", "[parameter](files.md#tree_parameter), or its default",
     "'if':{'type':'object'},'then':@tree_parameter,'else':@value"},
    {"query_option", "`{generator, tests}`",
     "'type':'object','properties':{'generator':@generator,'tests':{'type':['array','null'],'items':@test}},"
     "'required':['generator']," CLOSED},
    {"condition", "condition",
     "'if':{'type':'object','anyOf':[{'required':['and']},{'required':['or']},{'required':['not']}]},"
     "'then':{'properties':{'and':@conditions,'or':@conditions,'not':@negated},'maxProperties':1},'else':@decorator"},
    {"conditions", "conditions", "'type':'array','minItems':1,'items':@condition"},
    {"negated", "condition",
     "'if':{'type':'array'},'then':{'minItems':1,'maxItems':1,'items':@condition},'else':@condition"},
    {"any_behavior", "[behavior](files.md#behavior) or its name", "'if':{'type':'string'},'else':@behavior"},
    {"any_mover", "[mover](files.md#mover), or `false` for none", "'if':{'type':'boolean'},'else':@mover"},
    {"any_queue", "[queue](files.md#queue), or `true`", "'if':{'type':'boolean'},'else':@queue"},
    {"stimulus", "map", NULL},
    {"event", "[event](expectations.md#events)", NULL},
    {"senses", "map or list of [senses](senses.md)", NULL},
    {"world_senses", "map of [sense_settings](files.md#sense_settings)", NULL},
    {"command", "[command](commands.md)", NULL},
    {"expectation", "[expectation](expectations.md)", NULL},
};

const piece* piece_at(uint32_t index)
{
    return index < WITS_COUNT(pieces) ? &pieces[index] : NULL;
}
