if(NOT TARGET wits_command OR NOT TARGET wits_lua)
    return()
endif()

set(arena ${PROJECT_SOURCE_DIR}/examples/arena)
add_test(NAME arena_check COMMAND wits_command check --strict ${arena})
add_test(NAME arena_scenes COMMAND wits_command test ${arena} --seeds 20 --no-cache)
