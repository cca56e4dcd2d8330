#include "baked_heist.h"

#include <stdio.h>

static buffer read_to_end(FILE* file)
{
    assert_non_null(file);
    buffer bytes = {0};
    char part[4096];
    for (size_t size; (size = fread(part, 1, sizeof part, file)) > 0;) {
        buffer_write(&bytes, part, size);
    }
    return bytes;
}

buffer output_of(const char* command)
{
    FILE* pipe = popen(command, "r");
    buffer text = read_to_end(pipe);
    buffer_write(&text, "", 1);
    assert_int_equal(pclose(pipe), 0);
    return text;
}

buffer contents_of(const char* path)
{
    FILE* file = fopen(path, "rb");
    buffer bytes = read_to_end(file);
    fclose(file);
    return bytes;
}

void bake_heist(void)
{
    buffer said = output_of("'" BUILD_FOLDER "/wits' bake '" HEIST_SCENE "' --output heist.witsbake && '" BUILD_FOLDER
                            "/wits' bake '" HEIST_SCENE "' --level --output heist.witslevel");
    assert_string_equal(said.bytes, "Baked heist.witsbake\nBaked heist.witslevel\n");
    buffer_free(&said);
}
