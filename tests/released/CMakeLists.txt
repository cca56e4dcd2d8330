if(NOT TARGET test_released_files)
    return()
endif()

target_sources(test_released_helpers PRIVATE ${PROJECT_SOURCE_DIR}/examples/guard/nodes.c)

add_executable(store_released store/main.c)
wits_configure(store_released)
target_link_libraries(store_released PRIVATE test_released_helpers)
