wits_add_adapter(runtime)
set_property(SOURCE rays/bvh.c APPEND PROPERTY COMPILE_DEFINITIONS _DEFAULT_SOURCE) # For madvise.
set_property(SOURCE rays/rays_avx2.c APPEND PROPERTY COMPILE_OPTIONS -mfma)
if(MSVC)
    target_compile_options(wits_runtime PRIVATE $<$<C_COMPILER_ID:MSVC>:/experimental:c11atomics>)
else()
    # These let the loops over a node's or a leaf's lanes become vector instructions. They need no library.
    target_compile_options(wits_runtime PRIVATE -fopenmp-simd -fno-trapping-math
        $<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-pass-failed>)
endif()
