// A script's globals: the parts of Lua's library that reach nothing outside and give the same result in every run.
#include "script.h"

#include <lualib.h>
#include <string.h>

// What a function of the `wits` table costs, in instructions.
enum { CALL_COST = 20 };

static int refuse_global(lua_State* L)
{
    static const struct {
        const char *names, *why;
    } absent[] = {
        {" io os package debug ", "scripts have no access to files, processes or clocks"},
        {" load loadfile dofile require ", "scripts load no code; list each under `scripts`"},
        {" coroutine ", "no save could hold one; return \"running\", and keep state in call.memory"},
        {" setmetatable getmetatable rawget rawset rawlen rawequal ", "scripts have no metatables"},
        {" xpcall ", "use pcall"},
        {" collectgarbage ", "its results would differ from run to run"},
    };
    const char* name = lua_isstring(L, 2) ? lua_tostring(L, 2) : "?";
    const char* word = lua_pushfstring(L, " %s ", name);
    for (uint32_t i = 0; i < WITS_COUNT(absent); i++) {
        if (strstr(absent[i].names, word)) {
            return luaL_error(L, "there is no \"%s\": %s", name, absent[i].why);
        }
    }
    return luaL_error(L, "\"%s\" is not defined", name);
}

static int refuse_function(lua_State* L)
{
    const char* names[128];
    uint32_t count = 0;
    const char* name = luaL_checkstring(L, 2);
    lua_Integer key_count = witsi_lua_push_keys(L, 1);
    for (lua_Integer i = 1; i <= key_count && count < WITS_COUNT(names); i++) {
        if (lua_rawgeti(L, -1, i) == LUA_TSTRING) {
            names[count++] = lua_tostring(L, -1);
        }
        lua_pop(L, 1);
    }
    return witsi_lua_unknown(L, "function of wits", name, names, count);
}

static int protected_call(lua_State* L)
{
    luaL_checkany(L, 1);
    witsi_lua_charge(L, CALL_COST);
    uint32_t nesting = witsi_lua_nest(L, WITSI_LUA_SMALL_FRAME);
    int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
    witsi_script_of(L)->lua->nesting = nesting;
    if (status == LUA_ERRMEM || witsi_lua_frame_of(L)->exceeded_limit) {
        return lua_error(L);
    }
    luaL_checkstack(L, 1, NULL);
    lua_pushboolean(L, status == LUA_OK);
    lua_insert(L, 1);
    return lua_gettop(L);
}

// Lua's own text for a table or a function is its address.
static void push_text(lua_State* L, int index)
{
    bool has_text =
        lua_type(L, index) <= LUA_TSTRING || witsi_lua_as_vector(L, index) || witsi_lua_to_entity(L, index).id;
    if (has_text) {
        luaL_tolstring(L, index, NULL);
    } else {
        lua_pushstring(L, luaL_typename(L, index));
    }
}

static int to_string(lua_State* L)
{
    luaL_checkany(L, 1);
    push_text(L, 1);
    return 1;
}

static int format(lua_State* L)
{
    size_t size;
    const char* text = luaL_checklstring(L, 1, &size);
    for (size_t at = 0; at < size; at++) {
        if (text[at] == '%') {
            at += 1 + strspn(text + at + 1, "-+ #0123456789.");
            luaL_argcheck(L, text[at] != 'p', 1, "an address would differ from run to run");
        }
    }
    for (int i = 2; i <= lua_gettop(L); i++) {
        if (lua_type(L, i) > LUA_TSTRING) {
            push_text(L, i);
            lua_replace(L, i);
        }
    }
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

static int print_to_log(lua_State* L)
{
    int count = lua_gettop(L);
    luaL_Buffer line;
    luaL_buffinit(L, &line);
    for (int i = 1; i <= count; i++) {
        luaL_addstring(&line, i > 1 ? " " : "");
        push_text(L, i);
        luaL_addvalue(&line);
    }
    luaL_pushresult(&line);
    witsi_lua_charge_bytes(L, lua_rawlen(L, -1));
    witsi_lua_check(L, wits_log(witsi_lua_world(L), witsi_lua_frame_of(L)->agent, lua_tostring(L, -1)));
    return 0;
}

static int draw_random(lua_State* L)
{
    int count = lua_gettop(L);
    luaL_argcheck(L, count <= 2, 3, "too many arguments");
    lua_Integer low = count == 2 ? luaL_checkinteger(L, 1) : 1;
    lua_Integer high = count > 0 ? luaL_checkinteger(L, count) : 1;
    lua_Unsigned span = (lua_Unsigned)high - (lua_Unsigned)low;
    // One draw has a float's 24 bits.
    luaL_argcheck(L, low <= high && span < 1 << 24, count, "the range must hold from 1 to 16777216 numbers");
    double draw = wits_call_random(witsi_lua_frame_of(L)->node);
    if (count == 0) {
        lua_pushnumber(L, draw);
    } else {
        lua_pushinteger(L, low + (lua_Integer)(draw * (double)(span + 1)));
    }
    return 1;
}

static int call_if_allowed(lua_State* L)
{
    const witsi_lua_frame* frame = witsi_lua_frame_of(L);
    lua_Integer needs = lua_tointeger(L, lua_upvalueindex(2));
    const char* name = lua_tostring(L, lua_upvalueindex(3));
    if (needs && !frame->type) {
        return luaL_error(L, "%s works only inside a callback", name);
    }
    if ((needs & WITSI_LUA_WRITES) && frame->read_only) {
        return luaL_error(L, "%s only reads, so it cannot call %s", witsi_lua_hook_name(frame->hook), name);
    }
    if ((needs & WITSI_LUA_IN_NODE) && !frame->node) {
        return luaL_error(L, "%s works only in a node, not in a %s", name, wits_sort_name(frame->type->sort));
    }
    witsi_lua_charge(L, CALL_COST);
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

void witsi_lua_add_functions(lua_State* L, const witsi_lua_function* functions, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        lua_pushcfunction(L, functions[i].function);
        lua_pushinteger(L, functions[i].needs);
        lua_pushstring(L, functions[i].name);
        lua_pushcclosure(L, call_if_allowed, 3);
        lua_setfield(L, -2, functions[i].name);
    }
}

static void open_module(lua_State* L, lua_CFunction open)
{
    lua_pushcfunction(L, open);
    lua_call(L, 0, 1);
}

static void remove_field(lua_State* L, const char* name)
{
    lua_pushnil(L);
    lua_setfield(L, -2, name);
}

static void refuse_other_fields(lua_State* L, lua_CFunction refuse)
{
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, refuse);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
}

static void add_base(lua_State* L)
{
    static const char* const kept[] = {"assert", "error", "ipairs", "select", "tonumber", "type", "_VERSION"};
    open_module(L, luaopen_base);
    for (uint32_t i = 0; i < WITS_COUNT(kept); i++) {
        lua_getfield(L, -1, kept[i]);
        lua_setfield(L, -3, kept[i]);
    }
    lua_pop(L, 1);
    luaL_setfuncs(L, (luaL_Reg[]){{"pcall", protected_call}, {"tostring", to_string}, {NULL, NULL}}, 0);
    witsi_lua_add_functions(L, &(witsi_lua_function){"print", print_to_log, WITSI_LUA_WRITES}, 1);
}

void witsi_lua_open_library(lua_State* L)
{
    lua_newtable(L);
    add_base(L);

    open_module(L, luaopen_math);
    remove_field(L, "randomseed");
    witsi_lua_add_maths(L);
    witsi_lua_add_functions(L, &(witsi_lua_function){"random", draw_random, WITSI_LUA_WRITES | WITSI_LUA_IN_NODE}, 1);
    lua_setfield(L, -2, "math");

    open_module(L, luaopen_string);
    remove_field(L, "dump");
    lua_getfield(L, -1, "format");
    lua_pushcclosure(L, format, 1);
    lua_setfield(L, -2, "format");
    lua_setfield(L, -2, "string");

    open_module(L, luaopen_table);
    lua_setfield(L, -2, "table");
    open_module(L, luaopen_utf8);
    lua_setfield(L, -2, "utf8");
    witsi_lua_add_costs(L);
    witsi_lua_add_order(L);

    lua_newtable(L);
    witsi_lua_add_functions(L, &(witsi_lua_function){"log", print_to_log, WITSI_LUA_WRITES}, 1);
    witsi_lua_add_declarations(L);
    witsi_lua_add_blackboard(L);
    witsi_lua_add_perception(L);
    witsi_lua_add_actions(L);
    witsi_lua_add_level(L);
    witsi_lua_add_slots(L);
    refuse_other_fields(L, refuse_function);
    lua_setfield(L, -2, "wits");
    refuse_other_fields(L, refuse_global);
}
