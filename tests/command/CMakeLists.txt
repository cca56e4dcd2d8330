if(NOT TARGET wits_command)
    return()
endif()

foreach(verb bake run test tutorial check why why_limits movement)
    add_dependencies(test_command_${verb} wits_command guard_nodes)
endforeach()
