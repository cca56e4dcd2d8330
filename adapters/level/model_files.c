// The files as Assimp sees them: a glTF as it was checked, and the buffers beside it, whose names are URIs.
#include "model_files.h"

#include <ctype.h>

typedef struct open_file {
    struct aiFile handle; // First, so that Assimp's pointer is ours.
    const char* bytes;
    char* owned;
    size_t size, at;
} open_file;

static size_t read_items(struct aiFile* handle, char* out, size_t size, size_t count)
{
    open_file* file = (open_file*)handle;
    size_t left = size > 0 ? (file->size - file->at) / size : 0;
    count = count < left ? count : left;
    if (count > 0) {
        memcpy(out, file->bytes + file->at, size * count);
    }
    file->at += size * count;
    return count;
}

static size_t tell_position(struct aiFile* handle)
{
    return ((open_file*)handle)->at;
}

static size_t tell_size(struct aiFile* handle)
{
    return ((open_file*)handle)->size;
}

static enum aiReturn seek_position(struct aiFile* handle, size_t offset, enum aiOrigin origin)
{
    open_file* file = (open_file*)handle;
    size_t at = offset + (origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? file->at : file->size);
    if (at <= file->size) {
        file->at = at;
    }
    return at <= file->size ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

static char* read_by_uri(const char* uri, size_t* size)
{
    char* path = witsi_copy_of(uri, strlen(uri) + 1, 1);
    if (!path) {
        return NULL;
    }
    char* out = path;
    for (; *uri; uri++) {
        if (uri[0] == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2])) {
            *out++ = (char)strtol((char[]){uri[1], uri[2], 0}, NULL, 16);
            uri += 2;
        } else {
            *out++ = *uri;
        }
    }
    *out = 0;
    char* bytes = witsi_read_whole_file(path, WITS_MAX_LEVEL_BYTES, size);
    free(path);
    return bytes;
}

static struct aiFile* open_path(struct aiFileIO* io, const char* path, const char* mode)
{
    (void)mode;
    witsi_model_files* files = (witsi_model_files*)io;
    open_file file = {
        {.ReadProc = read_items, .TellProc = tell_position, .FileSizeProc = tell_size, .SeekProc = seek_position},
        .bytes = files->source->bytes,
        .size = files->source->size};
    if (strcmp(path, files->source->path) != 0) {
        file.owned = witsi_read_whole_file(path, WITS_MAX_LEVEL_BYTES, &file.size);
        file.bytes = file.owned = file.owned ? file.owned : read_by_uri(path, &file.size);
    }
    files->found_lfs_pointer |= file.bytes && witsi_is_lfs_pointer(file.bytes, file.size);
    open_file* opened = file.bytes && !files->found_lfs_pointer ? witsi_copy_of(&file, 1, sizeof file) : NULL;
    if (!opened) {
        free(file.owned);
        return NULL;
    }
    return &opened->handle;
}

static void close_handle(struct aiFileIO* io, struct aiFile* handle)
{
    (void)io;
    free(((open_file*)handle)->owned);
    free(handle);
}

witsi_model_files witsi_model_files_for(const witsi_level_source* source)
{
    return (witsi_model_files){.io = {.OpenProc = open_path, .CloseProc = close_handle}, .source = source};
}
