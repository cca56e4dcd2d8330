// Keeps state out of globals and upvalues, where it would be shared by all agents and missing from saves.
//
// A table is frozen in place: its fields move to a hidden one, which its metatable reads. Lua cannot trap an assignment
// to an upvalue, so each that a callback can reach is compared with its first value afterwards.
#include "script.h"

#include <string.h>

// Where witsi_lua_freeze keeps its work on the stack.
typedef struct freeze_state {
    int pending, seen, upvalues;
    lua_Integer pending_count, upvalue_count;
} freeze_state;

void witsi_lua_push_contents(lua_State* L, int table)
{
    if (luaL_getmetafield(L, table, "contents") == LUA_TNIL) {
        lua_pushvalue(L, table);
    }
}

static int refuse_write(lua_State* L)
{
    return luaL_error(L,
                      "\"%s\" cannot be set: globals and the tables of a script's top level are read-only, since no "
                      "save would hold them. Use a local, or keep state in call.memory",
                      lua_isstring(L, 2) ? lua_tostring(L, 2) : "this field");
}

static int frozen_length(lua_State* L)
{
    witsi_lua_push_contents(L, 1);
    lua_pushinteger(L, (lua_Integer)lua_rawlen(L, -1));
    return 1;
}

// Pops a value, and returns whether it is new.
static bool mark_seen(lua_State* L, const freeze_state* w)
{
    lua_pushvalue(L, -1);
    bool is_new = lua_rawget(L, w->seen) == LUA_TNIL;
    lua_pop(L, 1);
    lua_pushboolean(L, true);
    lua_rawset(L, w->seen);
    return is_new;
}

static void visit_later(lua_State* L, freeze_state* w, int index)
{
    if (lua_istable(L, index) || lua_isfunction(L, index)) {
        lua_pushvalue(L, index);
        lua_rawseti(L, w->pending, ++w->pending_count);
    }
}

static void freeze_table(lua_State* L, freeze_state* w, int table)
{
    lua_createtable(L, (int)lua_rawlen(L, table), 0);
    int contents = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, table);) {
        visit_later(L, w, -2);
        visit_later(L, w, -1);
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, contents);
        lua_pushvalue(L, -1);
        lua_pushnil(L);
        lua_rawset(L, table);
    }
    if (lua_getmetatable(L, table)) {
        lua_setmetatable(L, contents);
    }
    lua_createtable(L, 0, 4);
    luaL_setfuncs(L, (luaL_Reg[]){{"__newindex", refuse_write}, {"__len", frozen_length}, {NULL, NULL}}, 0);
    lua_pushvalue(L, contents);
    lua_setfield(L, -2, "__index");
    lua_pushvalue(L, contents);
    lua_setfield(L, -2, "contents");
    lua_setmetatable(L, table);
}

static void watch_upvalues(lua_State* L, freeze_state* w, int function)
{
    if (lua_iscfunction(L, function)) {
        // The library's own closures wrap a function. Any other is an iterator that is under way.
        if (lua_getupvalue(L, function, 1) && !lua_iscfunction(L, -1)) {
            luaL_error(L, "the top level keeps an iterator, whose position no save would hold");
        }
        return;
    }
    for (int n = 1; lua_getupvalue(L, function, n); n++) {
        lua_pushlightuserdata(L, lua_upvalueid(L, function, n));
        if (mark_seen(L, w)) {
            visit_later(L, w, -1);
            lua_pushvalue(L, function);
            lua_rawseti(L, w->upvalues, ++w->upvalue_count);
            lua_pushinteger(L, n);
            lua_rawseti(L, w->upvalues, ++w->upvalue_count);
            lua_pushvalue(L, -1);
            lua_rawseti(L, w->upvalues, ++w->upvalue_count);
        }
        lua_pop(L, 1);
    }
}

void witsi_lua_freeze(lua_State* L)
{
    int pending = lua_gettop(L);
    freeze_state w = {pending, pending + 1, pending + 2, (lua_Integer)lua_rawlen(L, pending), 0};
    lua_newtable(L);
    lua_newtable(L);
    while (w.pending_count > 0) {
        int type = lua_rawgeti(L, pending, w.pending_count--);
        lua_pushvalue(L, -1);
        if (mark_seen(L, &w)) {
            (type == LUA_TTABLE ? freeze_table : watch_upvalues)(L, &w, lua_gettop(L));
        }
        lua_settop(L, w.upvalues);
    }
    witsi_script_of(L)->upvalues = luaL_ref(L, LUA_REGISTRYINDEX);
    lua_settop(L, pending - 1);
}

static uint64_t bits_of(lua_Number number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

// Unlike ==, this tells 1 from 1.0, and takes a NaN for itself.
static bool is_identical(lua_State* L, int a, int b)
{
    if (lua_type(L, a) != LUA_TNUMBER || lua_type(L, b) != LUA_TNUMBER ||
        (lua_isinteger(L, a) && lua_isinteger(L, b))) {
        return lua_rawequal(L, a, b);
    }
    return lua_isinteger(L, a) == lua_isinteger(L, b) && bits_of(lua_tonumber(L, a)) == bits_of(lua_tonumber(L, b));
}

const char* witsi_lua_undo_assignments(lua_State* L)
{
    const witsi_script* script = witsi_script_of(L);
    if (!script->upvalues) {
        return NULL;
    }
    const char* assigned = NULL;
    lua_rawgeti(L, LUA_REGISTRYINDEX, script->upvalues);
    int list = lua_gettop(L), function = list + 1;
    // Each entry is a function, the number of one of its upvalues, and that upvalue's value.
    for (lua_Integer i = 1; lua_rawgeti(L, list, i) != LUA_TNIL; i += 3) {
        lua_rawgeti(L, list, i + 1);
        int n = (int)lua_tointeger(L, -1);
        lua_getupvalue(L, function, n);
        lua_rawgeti(L, list, i + 2);
        if (!is_identical(L, -1, -2)) {
            assigned = lua_setupvalue(L, function, n);
        }
        lua_settop(L, list);
    }
    lua_settop(L, list - 1);
    return assigned;
}
