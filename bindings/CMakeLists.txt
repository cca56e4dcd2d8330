# The C# binding. Windows could not tell a Wits.dll from the native wits.dll. The Python package is built by pip.
if(WITS_SANITIZE)
    return()
endif()
find_program(MCS_PROGRAM mcs)
find_program(PYTHON_PROGRAM python3)
if(NOT MCS_PROGRAM OR NOT PYTHON_PROGRAM OR NOT TARGET wits::shared)
    message(STATUS "wits: leaving out the C# binding, which needs mono-mcs, python3 and the shared library")
    return()
endif()

file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/wits/*.h)
file(GLOB sources CONFIGURE_DEPENDS csharp/Wits/*.cs)
set(tools ${PROJECT_SOURCE_DIR}/tools)
set(folder ${PROJECT_BINARY_DIR}/csharp)
add_custom_command(OUTPUT ${folder}/Native.g.cs ${folder}/Wits.Managed.dll
    COMMAND ${PYTHON_PROGRAM} -B ${tools}/write_csharp.py ${folder}/Native.g.cs
    COMMAND ${MCS_PROGRAM} -target:library -unsafe -optimize $<$<BOOL:${WITS_WERROR}>:-warnaserror>
        -out:${folder}/Wits.Managed.dll ${folder}/Native.g.cs ${sources}
    DEPENDS ${headers} ${sources} ${tools}/write_csharp.py ${tools}/headers.py
    COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(wits_csharp ALL DEPENDS ${folder}/Wits.Managed.dll)
add_dependencies(wits_csharp wits_shared)
