wits_sources(sources)

add_library(wits_core STATIC ${sources})
add_library(wits::wits ALIAS wits_core)
wits_configure(wits_core)
set_target_properties(wits_core PROPERTIES OUTPUT_NAME wits EXPORT_NAME wits)
target_include_directories(wits_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE .)
if(NOT WIN32)
    target_link_libraries(wits_core PUBLIC m)
endif()
if(WITS_COVERAGE)
    # Unoptimised, so that the branches are the source's own.
    target_compile_options(wits_core PRIVATE --coverage -fprofile-update=atomic -O0)
    target_link_options(wits_core INTERFACE --coverage)
endif()

if(NOT WITS_SHARED_LIBRARY)
    return()
endif()

# The shared library links the static one's objects.
add_library(wits_shared SHARED $<TARGET_OBJECTS:wits_core>)
add_library(wits::shared ALIAS wits_shared)
add_dependencies(wits_shared wits_core)
wits_configure(wits_shared)
set_target_properties(wits_shared PROPERTIES
    OUTPUT_NAME wits EXPORT_NAME shared LINKER_LANGUAGE C VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(wits_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
if(WIN32)
    target_compile_definitions(wits_core PRIVATE WITS_BUILDING_SHARED)
    set_target_properties(wits_shared PROPERTIES PREFIX "" ARCHIVE_OUTPUT_NAME wits_shared)
else()
    target_link_libraries(wits_shared PRIVATE m)
endif()
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    target_link_options(wits_shared PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
endif()
