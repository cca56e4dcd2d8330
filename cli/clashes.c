// Keeps an output from replacing a file that the command has read, or another output, however the paths are spelt.
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_LINKS 40

// Paths rather than inodes, since an editor that saves gives the file a new inode.
static SANDBOX_LIST(char*) inputs;

void cli_note_input(const char* path)
{
    for (uint32_t i = 0; i < inputs.count; i++) {
        if (strcmp(inputs.items[i], path) == 0) {
            return;
        }
    }
    char* copy = strdup(path);
    if (copy && !SANDBOX_PUSH(inputs, copy)) {
        free(copy);
    }
}

void cli_note_document(const wits_document* document)
{
    for (uint32_t i = 0; wits_document_source(document, i); i++) {
        cli_note_input(wits_document_source(document, i));
    }
}

int cli_folder_length(const char* path)
{
    const char* slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

// A glTF file may keep its triangles in files beside it, each named by a "uri".
static void note_gltf_buffers(const char* path)
{
    sandbox_text text = {0}, buffer = {0};
    const char* at = cli_read_file(path, &text) ? sandbox_text_get(&text) : "";
    while ((at = strstr(at, "\"uri\"")) && (at = strchr(at + strlen("\"uri\""), '"'))) {
        int length = (int)strcspn(++at, "\"");
        if (strncmp(at, "data:", strlen("data:")) != 0) {
            sandbox_text_clear(&buffer);
            sandbox_text_format(&buffer, "%.*s%.*s", cli_folder_length(path), path, length, at);
            cli_note_input(sandbox_text_get(&buffer));
        }
    }
    sandbox_text_free(&buffer);
    sandbox_text_free(&text);
}

void cli_note_scene(const sandbox* box)
{
    const char* path;
    for (uint32_t i = 0; (path = sandbox_file(box, i)); i++) {
        const char* dot = strrchr(path, '.');
        if (dot && strcasecmp(dot, ".gltf") == 0 && access(path, R_OK) == 0) {
            note_gltf_buffers(path);
        }
        cli_note_input(path);
    }
}

char* cli_follow_links(const char* path)
{
    char* followed = strdup(path);
    char link[4096];
    ssize_t length;
    for (int i = 0; followed && i < MOST_LINKS && (length = readlink(followed, link, sizeof link)) > 0; i++) {
        sandbox_text next = {0};
        sandbox_text_format(&next, "%.*s%.*s", link[0] == '/' ? 0 : cli_folder_length(followed), followed, (int)length,
                            link);
        free(followed);
        followed = next.bytes;
    }
    return followed;
}

static bool is_same_inode(const char* a, const char* b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

// A file that does not exist yet is known by its folder and its name.
bool cli_is_same_file(const char* a, const char* b)
{
    if (access(a, F_OK) == 0 || access(b, F_OK) == 0) {
        return is_same_inode(a, b);
    }
    int first_length = cli_folder_length(a), second_length = cli_folder_length(b);
    sandbox_text first = {0}, second = {0};
    sandbox_text_format(&first, "%.*s.", first_length, a);
    sandbox_text_format(&second, "%.*s.", second_length, b);
    bool is_same = strcmp(a + first_length, b + second_length) == 0 &&
                   is_same_inode(sandbox_text_get(&first), sandbox_text_get(&second));
    sandbox_text_free(&first);
    sandbox_text_free(&second);
    return is_same;
}

bool cli_spares_inputs(const char* output)
{
    for (uint32_t i = 0; i < inputs.count; i++) {
        if (is_same_inode(inputs.items[i], output)) {
            return !cli_error("will not write over \"%s\", which is one of the files that this command reads", output);
        }
    }
    return true;
}
