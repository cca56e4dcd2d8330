# Debian's package has no CMake or pkg-config file.
find_path(RECAST_INCLUDE_DIR DetourNavMesh.h PATH_SUFFIXES recastnavigation)
find_library(DETOUR_LIBRARY Detour)
if(NOT RECAST_INCLUDE_DIR OR NOT DETOUR_LIBRARY OR NOT CMAKE_CXX_COMPILER)
    wits_skip_adapter(recast)
    return()
endif()

wits_add_adapter(recast wits::runtime ${DETOUR_LIBRARY})
target_include_directories(wits_recast SYSTEM PRIVATE ${RECAST_INCLUDE_DIR})
