find_package(Threads)
if(NOT CMAKE_USE_PTHREADS_INIT)
    wits_skip_adapter(threads)
    return()
endif()

wits_add_adapter(threads Threads::Threads)
target_compile_definitions(wits_threads PRIVATE _GNU_SOURCE)
