find_package(Lua 5.4 EXACT QUIET)
if(NOT LUA_FOUND)
    wits_skip_adapter(lua)
    return()
endif()

wits_add_adapter(lua ${LUA_LIBRARY})
target_include_directories(wits_lua SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
