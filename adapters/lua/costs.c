// Lua's library functions run in C, where the instruction hook cannot stop them. So each one that can take long is
// charged its worst case before it runs.
#include "script.h"

#include <math.h>
#include <string.h>

// About what C gets through in the time of one Lua instruction.
#define BYTES_PER_INSTRUCTION 8.0
#define MATCH_STEPS_PER_INSTRUCTION 64.0

static double length_of(lua_State* L, int index)
{
    size_t size = 0;
    if (lua_isstring(L, index)) {
        lua_tolstring(L, index, &size);
    }
    return (double)size;
}

static double cost_of_text(lua_State* L)
{
    return lua_type(L, 1) == LUA_TSTRING ? length_of(L, 1) / BYTES_PER_INSTRUCTION : 0;
}

static double cost_of_repeating(lua_State* L)
{
    return lua_tonumber(L, 2) / BYTES_PER_INSTRUCTION;
}

// The index after the set that opens at `at`. Its first character is a member even if it is a bracket.
static size_t skip_set(const char* pattern, size_t size, size_t at)
{
    at += pattern[at + 1] == '^' ? 2 : 1;
    do {
        at += at < size && pattern[at] == '%' ? 2 : 1;
    } while (at < size && pattern[at] != ']');
    return at + 1;
}

// A pattern backtracks through each way to share the subject among its repetitions and, unless it is anchored, its
// start. With k of those and n bytes, there are (n + k) choose k ways.
static double cost_of_pattern(lua_State* L, bool can_anchor)
{
    size_t size;
    double bytes = length_of(L, 1);
    const char* pattern = luaL_checklstring(L, 2, &size);
    double ways = 1, options = 1, steps = (double)size + 1, repetitions = 0;
    if (!can_anchor || pattern[0] != '^') {
        ways = bytes + ++repetitions;
    }
    for (size_t at = 0; at < size;) {
        char first = pattern[at], second = pattern[at + 1];
        if (first == '%' && (second == 'b' || (second >= '0' && second <= '9'))) {
            steps += bytes;
            at += second == 'b' ? 4 : 2;
        } else if (first == '[') {
            at = skip_set(pattern, size, at);
        } else {
            at += first == '%' ? 2 : 1;
            options *= first == '?' ? 2 : 1;
            if (first == '*' || first == '+' || first == '-') {
                repetitions++;
                ways *= (bytes + repetitions) / repetitions;
            }
        }
    }
    return ways * options * steps / MATCH_STEPS_PER_INSTRUCTION;
}

static double cost_of_match(lua_State* L)
{
    return cost_of_pattern(L, true);
}

static double cost_of_gmatch(lua_State* L)
{
    return cost_of_pattern(L, false);
}

static double cost_of_find(lua_State* L)
{
    double plain = length_of(L, 1) * (length_of(L, 2) + 1) / MATCH_STEPS_PER_INSTRUCTION;
    return lua_toboolean(L, 4) ? plain : cost_of_match(L);
}

static double cost_of_gsub(lua_State* L)
{
    double replacement = lua_type(L, 3) == LUA_TSTRING ? length_of(L, 3) : 0;
    return cost_of_match(L) + length_of(L, 1) * (1 + replacement / BYTES_PER_INSTRUCTION);
}

static double list_length(lua_State* L)
{
    return lua_istable(L, 1) ? (double)luaL_len(L, 1) : 0;
}

static double cost_of_insert(lua_State* L)
{
    return lua_gettop(L) > 2 ? list_length(L) - lua_tonumber(L, 2) : 0;
}

static double cost_of_remove(lua_State* L)
{
    return lua_isnoneornil(L, 2) ? 0 : list_length(L) - lua_tonumber(L, 2);
}

static double cost_of_range(lua_State* L, int first)
{
    lua_Integer from = luaL_optinteger(L, first, 1);
    if (lua_isnoneornil(L, first + 1)) {
        return list_length(L) - (double)from;
    }
    lua_Integer to = luaL_checkinteger(L, first + 1);
    return to > from ? (double)((lua_Unsigned)to - (lua_Unsigned)from) : 0;
}

static double cost_of_range_from_2(lua_State* L)
{
    return cost_of_range(L, 2);
}

static double cost_of_concat(lua_State* L)
{
    return cost_of_range(L, 3);
}

static const struct {
    const char *module, *name;
    double (*cost)(lua_State* L);
} metered_functions[] = {
    {"string", "byte", cost_of_text},
    {"string", "pack", cost_of_text},
    {"string", "packsize", cost_of_text},
    {"string", "unpack", cost_of_text},
    {"string", "rep", cost_of_repeating},
    {"string", "find", cost_of_find},
    {"string", "match", cost_of_match},
    {"string", "gmatch", cost_of_gmatch},
    {"string", "gsub", cost_of_gsub},
    {"table", "insert", cost_of_insert},
    {"table", "remove", cost_of_remove},
    {"table", "move", cost_of_range_from_2},
    {"table", "unpack", cost_of_range_from_2},
    {"table", "concat", cost_of_concat},
    {"utf8", "len", cost_of_text},
    {"utf8", "offset", cost_of_text},
    {"utf8", "codepoint", cost_of_text},
    {NULL, "tonumber", cost_of_text},
};

static int charge_and_call(lua_State* L)
{
    lua_Integer index = lua_tointeger(L, lua_upvalueindex(2));
    double cost = metered_functions[index].cost(L);
    witsi_lua_frame* frame = witsi_lua_frame_of(L);
    bool is_pattern = metered_functions[index].cost == cost_of_find || metered_functions[index].cost == cost_of_match ||
                      metered_functions[index].cost == cost_of_gmatch || metered_functions[index].cost == cost_of_gsub;
    if (is_pattern && cost > (double)frame->instructions &&
        cost > witsi_script_of(L)->lua->desc.max_instructions / 100.0) {
        frame->exceeded_limit =
            "this pattern could take too long on a string of this length: anchor it, or split it up";
    }
    witsi_lua_charge(L, isnan(cost) ? 0 : cost);
    uint32_t nesting = witsi_lua_nest(L, is_pattern ? WITSI_LUA_PATTERN_FRAME : 0);
    int results = lua_tocfunction(L, lua_upvalueindex(1))(L);
    witsi_script_of(L)->lua->nesting = nesting;
    return results;
}

void witsi_lua_add_costs(lua_State* L)
{
    for (uint32_t i = 0; i < WITS_COUNT(metered_functions); i++) {
        if (metered_functions[i].module) {
            lua_getfield(L, -1, metered_functions[i].module);
        } else {
            lua_pushvalue(L, -1);
        }
        lua_getfield(L, -1, metered_functions[i].name);
        lua_pushinteger(L, i);
        lua_pushcclosure(L, charge_and_call, 2);
        lua_setfield(L, -2, metered_functions[i].name);
        lua_pop(L, 1);
    }
}
