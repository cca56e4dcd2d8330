find_library(EMBREE_LIBRARY NAMES embree4 embree3)
string(REGEX REPLACE ".*(embree[34]).*" "\\1/rtcore.h" EMBREE_HEADER "${EMBREE_LIBRARY}")
find_path(EMBREE_INCLUDE_DIR ${EMBREE_HEADER})
if(NOT EMBREE_INCLUDE_DIR OR NOT EMBREE_LIBRARY)
    wits_skip_adapter(embree)
    return()
endif()
set(EMBREE_HEADER ${EMBREE_HEADER} CACHE INTERNAL "")

wits_add_adapter(embree ${EMBREE_LIBRARY})
target_include_directories(wits_embree SYSTEM PRIVATE ${EMBREE_INCLUDE_DIR})
target_compile_definitions(wits_embree PRIVATE EMBREE_HEADER="${EMBREE_HEADER}" _DEFAULT_SOURCE)
set_property(SOURCE rays_avx2.c APPEND PROPERTY COMPILE_OPTIONS -mfma)
if(NOT MSVC)
    # These let the loops over a node's or a leaf's lanes become vector instructions. They need no library.
    target_compile_options(wits_embree PRIVATE -fopenmp-simd -fno-trapping-math
        $<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-pass-failed>)
endif()
