# What the bindings' tests compare themselves with. tests/packaging/ runs them.
if(WITS_SANITIZE OR NOT TARGET wits_command)
    return()
endif()

wits_bake(guard ${PROJECT_SOURCE_DIR}/examples/guard/guard.yaml)
wits_bake(nodes nodes.yaml)
add_executable(guard_in_c guard.c ${PROJECT_SOURCE_DIR}/examples/guard/nodes.c)
wits_configure(guard_in_c)
target_link_libraries(guard_in_c PRIVATE test_golden_helpers)
