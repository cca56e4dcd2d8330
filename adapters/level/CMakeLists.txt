find_path(ASSIMP_INCLUDE_DIR assimp/cimport.h)
find_library(ASSIMP_LIBRARY assimp)
if(NOT ASSIMP_INCLUDE_DIR OR NOT ASSIMP_LIBRARY)
    wits_skip_adapter(level)
    return()
endif()

wits_add_adapter(level ${ASSIMP_LIBRARY})
target_include_directories(wits_level SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIR})
