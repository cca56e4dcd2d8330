// Runs Lua within limits that count work, not time, and finds the line of an error.
#include "script.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INSTRUCTIONS_PER_CHECK = 500, MAX_VARARGS = 256 };

// A little more than Lua keeps beside a string's bytes.
enum { STRING_OVERHEAD = 64 };

static const char too_long[] = "this has run for too long: is it an endless loop?";
static const char too_deep[] = "calls through gsub, sort, pcall or other callbacks are nested too deeply";
static const char too_large[] = "this has allocated too much memory";

void* witsi_lua_resize(const wits_lua* lua, void* block, size_t old_size, size_t size)
{
    const wits_allocator* from = &lua->allocator;
    if (!from->allocate) {
        if (size > 0) {
            return realloc(block, size);
        }
        free(block);
        return NULL;
    }
    void* moved = size > 0 ? from->allocate(from->user, size, 16) : NULL;
    if (block && moved) {
        memcpy(moved, block, size < old_size ? size : old_size);
    }
    if (block && (moved || size == 0)) {
        from->release(from->user, block, old_size);
    }
    return moved;
}

// Garbage counts too, so that the limit does not depend on when the collector last ran.
static void* allocate(void* user, void* block, size_t old_size, size_t size)
{
    witsi_script* script = user;
    witsi_lua_frame* frame = script->frame;
    // For a new block, Lua passes the type of its object in place of a size.
    bool is_string = !block && old_size == LUA_TSTRING;
    old_size = block ? old_size : 0;
    if (frame && size > old_size) {
        if (is_string && size > WITS_LUA_MAX_STRING + STRING_OVERHEAD) {
            frame->exceeded_limit = "this makes a string that is too long";
            return NULL;
        }
        if (size - old_size > (uint64_t)frame->bytes) {
            frame->exceeded_limit = too_large;
            return NULL;
        }
        frame->bytes -= (int64_t)(size - old_size);
    }
    return witsi_lua_resize(script->lua, block, old_size, size);
}

bool witsi_lua_open_state(witsi_script* script)
{
    script->state = lua_newstate(allocate, script);
    if (script->state) {
        *(witsi_script**)lua_getextraspace(script->state) = script;
    }
    return script->state != NULL;
}

static void stop(lua_State* L, const char* exceeded_limit)
{
    witsi_lua_frame* frame = witsi_lua_frame_of(L);
    frame->exceeded_limit = frame->exceeded_limit ? frame->exceeded_limit : exceeded_limit;
    lua_pushnil(L);
    lua_error(L);
}

void witsi_lua_charge(lua_State* L, double instructions)
{
    witsi_lua_frame* frame = witsi_lua_frame_of(L);
    if (frame->exceeded_limit || instructions > (double)frame->instructions) {
        stop(L, too_long);
    }
    frame->instructions -= instructions > 0 ? (int64_t)instructions : 0;
}

void witsi_lua_charge_bytes(lua_State* L, size_t bytes)
{
    witsi_lua_frame* frame = witsi_lua_frame_of(L);
    if (bytes > (uint64_t)frame->bytes) {
        stop(L, too_large);
    }
    frame->bytes -= (int64_t)bytes;
}

uint32_t witsi_lua_nest(lua_State* L, uint32_t weight)
{
    wits_lua* lua = witsi_script_of(L)->lua;
    if (lua->nesting + weight > WITSI_LUA_MAX_NESTING) {
        stop(L, too_deep);
    }
    lua->nesting += weight;
    return lua->nesting - weight;
}

static void count_instructions(lua_State* L, lua_Debug* running)
{
    // `...` copies any number of values in one instruction.
    if (lua_getlocal(L, running, -(MAX_VARARGS + 1))) {
        stop(L, "this passes too many arguments");
    }
    witsi_lua_charge(L, INSTRUCTIONS_PER_CHECK);
}

// A thread that has failed keeps its stack, even when memory ran out, for which Lua calls no message handler.
static int innermost_line(lua_State* thread)
{
    lua_Debug running;
    for (int level = 0; lua_getstack(thread, level, &running); level++) {
        if (lua_getinfo(thread, "l", &running) && running.currentline > 0) {
            return running.currentline;
        }
    }
    return 0;
}

static void record_error(witsi_lua_frame* frame, lua_State* thread)
{
    static const char prefix[] = WITSI_LUA_CHUNK ":";
    bool has_text = lua_type(thread, -1) == LUA_TSTRING;
    const char* text = frame->exceeded_limit;
    if (!text) {
        text = has_text ? lua_tostring(thread, -1) : "an error with no text";
    }
    int line = innermost_line(thread);
    if (strncmp(text, prefix, sizeof prefix - 1) == 0) {
        char* end;
        long given = strtol(text + sizeof prefix - 1, &end, 10);
        if (given > 0 && given <= WITS_LUA_MAX_SCRIPT && strncmp(end, ": ", 2) == 0) {
            line = (int)given;
            text = end + 2;
        }
    }
    if (line > 0) {
        frame->line = line;
    }
    snprintf(frame->error, sizeof frame->error, "%s", text);
}

// Runs the function in argument 1 in a new Lua thread, and returns whether it finished without an error.
static int run_in_thread(lua_State* L)
{
    lua_State* thread = lua_newthread(L);
    lua_sethook(thread, count_instructions, LUA_MASKCOUNT, INSTRUCTIONS_PER_CHECK);
    lua_pushcfunction(thread, lua_tocfunction(L, 1));
    int results;
    // A thread carries on the count of C calls of the one that resumes it, so nested callbacks share Lua's own limit.
    wits_lua* lua = witsi_script_of(L)->lua;
    lua_State* outer = lua->thread;
    lua->thread = thread;
    bool ran = lua_resume(thread, outer ? outer : L, 0, &results) == LUA_OK;
    lua->thread = outer;
    if (!ran) {
        record_error(witsi_lua_frame_of(L), thread);
        witsi_lua_undo_assignments(L);
    }
    lua_pushboolean(L, ran);
    return 1;
}

static int64_t instructions_for(const witsi_script_type* type, int64_t usual)
{
    if (!type || type->sort == WITS_SORT_SENSE || type->sort == WITS_SORT_GENERATOR) {
        return usual * 10;
    }
    return type->sort == WITS_SORT_CONSIDERATION || type->sort == WITS_SORT_TEST ? usual / 10 : usual;
}

bool witsi_lua_run(witsi_script* script, witsi_lua_frame* frame, lua_CFunction body)
{
    const wits_lua_desc* desc = &script->lua->desc;
    lua_State* L = script->state;
    frame->instructions = instructions_for(frame->type, desc->max_instructions);
    frame->bytes = desc->max_bytes < INT64_MAX ? (int64_t)desc->max_bytes : INT64_MAX;
    frame->line = frame->type ? frame->type->line : 1;
    strcpy(frame->error, "out of memory");
    witsi_lua_frame* outer = script->frame;
    script->frame = frame;
    bool ran = false;
    uint32_t nesting = script->lua->nesting;
    script->lua->nesting += WITSI_LUA_CALLBACK_FRAME;
    if (script->lua->nesting > WITSI_LUA_MAX_NESTING) {
        snprintf(frame->error, sizeof frame->error, "%s", too_deep);
    } else if (lua_checkstack(L, 2)) {
        lua_pushcfunction(L, run_in_thread);
        lua_pushcfunction(L, body);
        ran = lua_pcall(L, 1, 1, 0) == LUA_OK && lua_toboolean(L, -1);
        lua_pop(L, 1);
    }
    script->frame = outer;
    script->lua->nesting = nesting;
    return ran;
}

void witsi_lua_check(lua_State* L, wits_result result)
{
    if (result != WITS_OK) {
        luaL_error(L, "%s", wits_last_error(witsi_lua_world(L)));
    }
}

int witsi_lua_unknown(lua_State* L, const char* what, const char* name, const char* const* valid, uint32_t count)
{
    char text[256] = "out of memory";
    witsi_lua_charge(L, 1000);
    wits_document* document = wits_document_create(&witsi_script_of(L)->lua->allocator);
    if (document) {
        wits_document_unknown(document, (wits_place){0}, what, name, valid, count);
        const wits_problem* problems = wits_document_problems(document, &count);
        snprintf(text, sizeof text, "%s", count > 0 ? problems[0].message : "out of memory");
        wits_document_destroy(document);
    }
    return luaL_error(L, "%s", text);
}
