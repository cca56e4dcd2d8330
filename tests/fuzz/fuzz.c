#include "fuzz/fuzz.h"

#include "adapters/common/data.h"
#include "base/bytes.h"
#include "base/file_header.h"

enum { SEAL_HEAD = 12, SEAL_TAIL = 8 };

const fuzz_target* fuzz_target_at(uint32_t index)
{
    static const fuzz_target* const targets[] = {&fuzz_definitions, &fuzz_baked,      &fuzz_saves, &fuzz_recordings,
                                                 &fuzz_navmesh,     &fuzz_level,      &fuzz_grid,  &fuzz_csv,
                                                 &fuzz_studio,      &fuzz_expressions};
    return index < WITS_COUNT(targets) ? targets[index] : NULL;
}

bool fuzz_run(const fuzz_target* target, const void* bytes, size_t size)
{
    uint8_t* copy = witsi_copy_of(bytes, size, 1);
    bool accepted = copy && target->run(copy, size);
    free(copy);
    return accepted;
}

void corpus_add(fuzz_corpus* corpus, const void* bytes, size_t size)
{
    assert_true(corpus->count < WITS_COUNT(corpus->inputs));
    assert_true(buffer_write(&corpus->inputs[corpus->count++], bytes, size));
}

void corpus_add_text(fuzz_corpus* corpus, const char* text)
{
    corpus_add(corpus, text, strlen(text));
}

void corpus_add_file(fuzz_corpus* corpus, const char* path)
{
    char whole[4096];
    size_t size = 0;
    snprintf(whole, sizeof whole, "%s/%s", PROJECT_FOLDER, path);
    char* bytes = witsi_read_whole_file(whole, 1 << 20, &size);
    assert_non_null(bytes);
    corpus_add(corpus, bytes, size);
    free(bytes);
}

void corpus_free(fuzz_corpus* corpus)
{
    while (corpus->count > 0) {
        buffer_free(&corpus->inputs[--corpus->count]);
    }
}

void confine_paths(uint8_t* bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        bytes[i] = bytes[i] == '/' || bytes[i] == '\\' ? '_' : bytes[i];
    }
}

void corpus_add_body(fuzz_corpus* corpus, buffer sealed)
{
    corpus_add(corpus, sealed.bytes + SEAL_HEAD, sealed.size - SEAL_HEAD - SEAL_TAIL);
}

buffer sealed_body(buffer model, const uint8_t* body, size_t size)
{
    buffer sealed = {0};
    uint8_t checksum[SEAL_TAIL];
    assert_true(buffer_write(&sealed, model.bytes, SEAL_HEAD) && buffer_write(&sealed, body, size));
    witsi_put64(checksum, witsi_checksum(sealed.bytes, sealed.size));
    assert_true(buffer_write(&sealed, checksum, sizeof checksum));
    return sealed;
}
