// Finding scenes, and opening them with the user's plugins.
#include "cli/cli.h"
#include "wits/adapters/yaml.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static bool load_plugin(const char* path, wits_plugin_fn** registrar)
{
    cli_note_input(path);
    // Without a slash, dlopen would search the system's folders rather than this one.
    sandbox_text local = {0};
    sandbox_text_format(&local, "%s%s", strchr(path, '/') ? "" : "./", path);
    void* library = dlopen(sandbox_text_get(&local), RTLD_NOW | RTLD_LOCAL);
    sandbox_text_free(&local);
    void* symbol = library ? dlsym(library, "wits_plugin_register") : NULL;
    if (!library) {
        cli_error("cannot load the plugin \"%s\": %s", path, dlerror());
    } else if (!symbol) {
        cli_error("the plugin \"%s\" does not export `wits_result wits_plugin_register(wits_world*)`", path);
    }
    memcpy((void*)registrar, (void*)&symbol, sizeof symbol);
    return symbol != NULL;
}

static wits_result register_plugins(void* user, wits_world* world)
{
    const cli_scene* scene = user;
    wits_result result = WITS_OK;
    for (uint32_t i = 0; result == WITS_OK && i < scene->plugins.count; i++) {
        result = scene->registrars[i](world);
    }
    return result;
}

static void print_problems(void* user, wits_document* document)
{
    (void)user;
    cli_print_problems(document);
}

// A crowd can give one warning thousands of times.
static void print_warning(void* user, const char* text)
{
    enum { MOST_WARNINGS = 50 };
    cli_scene* scene = user;
    if (++scene->warnings <= MOST_WARNINGS) {
        cli_print(stderr, "warning: %s\n%s", text,
                  scene->warnings == MOST_WARNINGS ? "Further warnings are not shown.\n" : "");
    }
}

static void show_progress(void* user, const char* what, uint32_t done, uint32_t total)
{
    (void)user;
    cli_progress(what, done, total);
}

bool cli_scene_desc(cli_scene* scene, const char* path, sandbox_desc* desc)
{
    for (uint32_t i = 0; i < scene->plugins.count; i++) {
        if (!scene->registrars[i] && !load_plugin(scene->plugins.items[i], &scene->registrars[i])) {
            return false;
        }
    }
    *desc = (sandbox_desc){
        .path = path,
        .seed = scene->seed,
        .threads = (uint32_t)scene->threads,
        .scalar = scene->scalar,
        .cache_folder = scene->no_cache ? NULL : cli_cache_folder(),
        .register_types = register_plugins,
        .report = print_problems,
        .warn = print_warning,
        .progress = show_progress,
        .user = scene,
    };
    return true;
}

uint64_t cli_file_stamp(uint64_t stamp, const char* path)
{
    struct stat file = {0};
    stat(path, &file);
#ifdef __APPLE__
    struct timespec changed = file.st_mtimespec;
#else
    struct timespec changed = file.st_mtim;
#endif
    int64_t facts[] = {changed.tv_sec, changed.tv_nsec, file.st_size, (int64_t)file.st_ino};
    return sandbox_hash(stamp + 1, facts, sizeof facts);
}

uint64_t cli_files_stamp(const sandbox* box)
{
    uint64_t stamp = 0;
    for (uint32_t i = 0; sandbox_file(box, i); i++) {
        stamp = cli_file_stamp(stamp, sandbox_file(box, i));
    }
    return stamp;
}

bool cli_has_wits_extension(const char* name)
{
    const char* dot = strrchr(name, '.');
    return dot && (!strcasecmp(dot, ".yaml") || !strcasecmp(dot, ".yml") || !strcasecmp(dot, ".json"));
}

static bool add_found(cli_paths* paths, const char* path, bool is_named)
{
    cli_path found = {strdup(path), is_named};
    if (!found.text || !SANDBOX_PUSH(*paths, found)) {
        free(found.text);
        return !cli_error("out of memory");
    }
    return true;
}

// Links to folders are not followed, so the search always ends.
static bool search_folder(cli_paths* paths, const char* folder)
{
    struct dirent** entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0) {
        return !cli_error("cannot read \"%s\": %s", folder, strerror(errno));
    }
    bool ok = true;
    for (int i = 0; i < count; i++) {
        const char* name = entries[i]->d_name;
        sandbox_text path = {0};
        sandbox_text_format(&path, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
        struct stat file;
        if (ok && name[0] != '.' && strcmp(name, "node_modules") != 0 && lstat(sandbox_text_get(&path), &file) == 0) {
            ok = S_ISDIR(file.st_mode) ? search_folder(paths, path.bytes)
                                       : !cli_has_wits_extension(name) || add_found(paths, path.bytes, false);
        }
        sandbox_text_free(&path);
        free(entries[i]);
    }
    free((void*)entries);
    return ok;
}

bool cli_find_files(char** operands, uint32_t count, cli_paths* paths)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        struct stat file;
        bool is_folder = stat(operands[i], &file) == 0 && S_ISDIR(file.st_mode);
        ok = is_folder ? search_folder(paths, operands[i]) : add_found(paths, operands[i], true);
    }
    return ok;
}

void cli_paths_free(cli_paths* paths)
{
    for (uint32_t i = 0; i < paths->count; i++) {
        free(paths->items[i].text);
    }
    free(paths->items);
}

uint32_t cli_file_role(const char* path, cli_stamps* includes)
{
    wits_document* document = wits_document_create(NULL);
    bool is_sound = document && wits_yaml_read_file(document, path) == WITS_OK;
    if (document) {
        cli_note_document(document);
    }
    const wits_element* own = is_sound ? wits_document_roots(document) : NULL;
    while (own && own->next) {
        own = own->next;
    }
    for (uint32_t i = 1; includes && is_sound && wits_document_source(document, i); i++) {
        (void)SANDBOX_PUSH(*includes, cli_file_stamp(0, wits_document_source(document, i)));
    }
    bool is_ours = wits_element_find(own, "wits") || wits_element_find(own, "include");
    for (uint32_t section = 0; section < WITS_SECTION_COUNT; section++) {
        is_ours |= wits_element_find(own, wits_section_name(section)) != NULL;
    }
    bool is_json = strcasecmp(strrchr(path, '.') ? strrchr(path, '.') : "", ".json") == 0;
    // A scene with none of these is only a level for others to include.
    const wits_element* scene = wits_element_find(own, "scene");
    bool plays = wits_element_find(scene, "entities") || wits_element_find(scene, "timeline") ||
                 wits_element_find(scene, "expect");
    uint32_t role = !is_sound && !is_json ? CLI_UNREADABLE
                    : plays               ? CLI_SCENE
                    : is_ours || scene    ? CLI_DEFINITIONS
                                          : CLI_FOREIGN;
    wits_document_destroy(document);
    return role;
}
