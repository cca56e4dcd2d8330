#include "command/shell.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

void wits(int status, const char* format, ...)
{
    char arguments[4096], line[8192];
    va_list list;
    va_start(list, format);
    vsnprintf(arguments, sizeof arguments, format, list);
    va_end(list);
    snprintf(line, sizeof line, "WITS_CACHE=cache %s %s >out 2>err", WITS_PROGRAM, arguments);
    int result = system(line);
    if (!WIFEXITED(result) || WEXITSTATUS(result) != status) {
        fail_msg("wits %s: status %d, not %d\n%.300s\n%.500s", arguments, WEXITSTATUS(result), status, contents("out"),
                 contents("err"));
    }
}

const char* contents(const char* path)
{
    static sandbox_text kept[4];
    static uint32_t next;
    sandbox_text* text = &kept[next++ % WITS_COUNT(kept)];
    sandbox_text_clear(text);
    FILE* file = fopen(path, "rb");
    assert_non_null(file);
    char chunk[4096];
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, file)) > 0;) {
        sandbox_text_write(text, chunk, size);
    }
    fclose(file);
    return sandbox_text_get(text);
}
