#include "released/released.h"

#include <stdio.h>

// That of examples/guard/nodes.c.
wits_plugin_fn wits_plugin_register;

const stored_save stored_saves[STORED_SAVE_COUNT] = {
    {"guard_moving", "castle.yaml", wits_plugin_register, 4.2, "move moving"},
    {"guard_querying", "castle.yaml", wits_plugin_register, 11.15, "pending query"},
    {"guard_in_plugin", "castle.yaml", wits_plugin_register, 5.3, " jump_n_times running"},
    {"guard_in_lua", "castle_lua.yaml", NULL, 5.3, " jump_n_times running"},
    {"heist_searching", "heist/heist.yaml", NULL, 4, "move moving"},
    {"heist_alarmed", "heist/heist.yaml", NULL, 26, "key alarm 1"},
    {"squad", "squad.yaml", NULL, 10, "claim"},
    {"village", "village.yaml", NULL, 100, "behavior"},
    {"play", "play_scene.yaml", NULL, 2, "move moving"},
    {"workshop", "workshop.yaml", register_workshop, 1, "pending query"},
};

play* open_definitions(const char* file, wits_plugin_fn* plugin)
{
    static char path[1024]; // It must outlive the sandbox.
    snprintf(path, sizeof path, RELEASED_FOLDER "definitions/%s", file);
    play* p = play_open((sandbox_desc){.path = path}, plugin);
    if (!p->box) {
        fail_msg("%s", sandbox_text_get(&p->problems));
    }
    return p;
}

buffer read_stored(const char* name, const char* extension)
{
    char path[1024], block[4096];
    snprintf(path, sizeof path, RELEASED_FOLDER "stored/%s.%s", name, extension);
    FILE* file = fopen(path, "rb");
    assert_non_null(file);
    buffer bytes = {0};
    for (size_t size = sizeof block; size == sizeof block;) {
        size = fread(block, 1, sizeof block, file);
        buffer_write(&bytes, block, size);
    }
    fclose(file);
    return bytes;
}
