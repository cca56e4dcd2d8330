wits_sources(sources)

# Each instruction set has its own files and flags, and a world picks its kernels when it is created.
set(avx2_sources ${sources})
list(FILTER avx2_sources INCLUDE REGEX "_avx2\\.c$")
# Windows goes without: MSVC has no __builtin_cpu_supports, and GCC misaligns 32-byte vectors on its stack.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND NOT WIN32)
    set(has_avx2 ON)
    set_source_files_properties(${avx2_sources} PROPERTIES COMPILE_OPTIONS -mavx2)
else()
    list(FILTER sources EXCLUDE REGEX "_avx2\\.c$")
endif()

add_library(wits_core STATIC ${sources})
add_library(wits::wits ALIAS wits_core)
wits_configure(wits_core)
set_target_properties(wits_core PROPERTIES OUTPUT_NAME wits EXPORT_NAME wits)
target_include_directories(wits_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE .)
target_compile_definitions(wits_core PRIVATE $<$<BOOL:${has_avx2}>:WITSI_HAS_AVX2>)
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
