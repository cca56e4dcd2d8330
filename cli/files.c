// Reading files, and writing them so that a crash or a full disk never harms what was there.
#include "cli/cli.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LARGEST_FILE ((size_t)1 << 30)

bool cli_read_file(const char* path, sandbox_text* bytes)
{
    FILE* file = fopen(path, "rb");
    int error = file ? 0 : errno;
    while (file && !error && !feof(file)) {
        char chunk[1 << 16];
        size_t size = fread(chunk, 1, sizeof chunk, file);
        error = ferror(file) ? errno : bytes->size > LARGEST_FILE ? EFBIG : 0;
        error = error || sandbox_text_write(bytes, chunk, size) ? error : ENOMEM;
    }
    if (file) {
        fclose(file);
    }
    if (error) {
        cli_error("cannot read \"%s\": %s", path, strerror(error));
    }
    return !error;
}

static FILE* open_beside(cli_output* output, const struct stat* existing)
{
    output->target = existing ? realpath(output->path, NULL) : strdup(output->path);
    if (!output->target || (existing && access(output->target, W_OK) != 0)) {
        return NULL;
    }
    sandbox_text name = {0};
    sandbox_text_format(&name, "%s.tmp-XXXXXX", output->target);
    int descriptor = name.bytes ? mkstemp(name.bytes) : -1;
    if (descriptor < 0) {
        sandbox_text_free(&name);
        return NULL;
    }
    output->temporary = name.bytes;
    cli_outlive_reader();
    mode_t mask = umask(0);
    umask(mask);
    fchmod(descriptor, existing ? existing->st_mode & 0777 : 0666 & ~mask);
    FILE* stream = fdopen(descriptor, "wb");
    if (!stream) {
        close(descriptor);
    }
    return stream;
}

static bool is_standard_output(const struct stat* file)
{
    struct stat own;
    return fstat(STDOUT_FILENO, &own) == 0 && own.st_dev == file->st_dev && own.st_ino == file->st_ino;
}

bool cli_output_open(cli_output* output, const char* path)
{
    *output = (cli_output){.path = path};
    struct stat existing;
    bool exists = stat(path, &existing) == 0;
    if (strcmp(path, "-") == 0 || (exists && is_standard_output(&existing))) {
        output->stream = stdout;
    } else if (!*path || (exists && !S_ISREG(existing.st_mode))) {
        output->stream = fopen(path, "wb");
    } else {
        output->stream = open_beside(output, exists ? &existing : NULL);
    }
    if (!output->stream) {
        cli_error("cannot write \"%s\": %s", path, strerror(errno));
        cli_output_discard(output);
    }
    return output->stream != NULL;
}

bool cli_output_write(void* output_pointer, const void* bytes, size_t size)
{
    cli_output* output = output_pointer;
    if (output->stream == stdout) {
        cli_progress_end();
    }
    if (!output->error && size > 0 && fwrite(bytes, 1, size, output->stream) != size) {
        output->error = errno ? errno : EIO;
    }
    return !output->error;
}

bool cli_output_commit(cli_output* output)
{
    if (!output->stream) {
        return true;
    }
    int error = output->error;
    if (!error &&
        (fflush(output->stream) != 0 || (output->temporary && (fsync(fileno(output->stream)) != 0 ||
                                                               rename(output->temporary, output->target) != 0)))) {
        error = errno;
    }
    if (error) {
        cli_error("cannot write \"%s\": %s", output->path, strerror(error));
    } else {
        free(output->temporary);
        output->temporary = NULL;
    }
    cli_output_discard(output);
    return !error;
}

void cli_output_discard(cli_output* output)
{
    if (output->stream && output->stream != stdout) {
        fclose(output->stream);
    }
    if (output->temporary) {
        unlink(output->temporary);
    }
    free(output->temporary);
    free(output->target);
    *output = (cli_output){0};
}

bool cli_output_finish(cli_output* output, const sandbox_text* bytes)
{
    output->error = bytes->failed ? ENOMEM : output->error;
    cli_output_write(output, bytes->bytes, bytes->size);
    return cli_output_commit(output);
}

bool cli_write_file(const char* path, const sandbox_text* bytes)
{
    cli_output output;
    return cli_output_open(&output, path) && cli_output_finish(&output, bytes);
}
