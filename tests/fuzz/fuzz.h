// One target for each reader of bytes. libFuzzer drives them in `make fuzz`, and a seeded mutator in the tests.
#pragma once
#include "support/scenes.h"

typedef struct fuzz_corpus {
    buffer inputs[32];
    uint32_t count;
} fuzz_corpus;

typedef struct fuzz_target {
    const char* name;
    bool is_text;
    uint32_t quick_runs; // In the tests.
    // Adds sound inputs.
    void (*seed)(fuzz_corpus* corpus);
    // Puts the checksums right, reads the bytes and uses all that they gave. Returns whether they were accepted.
    // The bytes are its own to change.
    bool (*run)(uint8_t* bytes, size_t size);
} fuzz_target;

extern const fuzz_target fuzz_definitions, fuzz_baked, fuzz_saves, fuzz_recordings, fuzz_navmesh, fuzz_level, fuzz_grid,
    fuzz_csv, fuzz_studio, fuzz_expressions;

// Each in turn, then null.
const fuzz_target* fuzz_target_at(uint32_t index);

// Runs a copy that ends where the input does, so that AddressSanitizer sees a read past it.
bool fuzz_run(const fuzz_target* target, const void* bytes, size_t size);

void corpus_add(fuzz_corpus* corpus, const void* bytes, size_t size);
void corpus_add_text(fuzz_corpus* corpus, const char* text);
// `path` is relative to the project.
void corpus_add_file(fuzz_corpus* corpus, const char* path);
void corpus_free(fuzz_corpus* corpus);

// Changes a value in the input, or replaces a part with one from the corpus. Returns the new size.
size_t fuzz_mutate(const fuzz_target* target, const fuzz_corpus* corpus, uint64_t* seed, uint8_t* bytes, size_t size,
                   size_t capacity);

// Takes the separators out, so that no path in the input leads away from the scratch folder.
void confine_paths(uint8_t* bytes, size_t size);

// The body of a save or of baked definitions, and that body inside a head and a checksum.
void corpus_add_body(fuzz_corpus* corpus, buffer sealed);
buffer sealed_body(buffer model, const uint8_t* body, size_t size);

// Whether a scene is small enough to be built and run thousands of times.
bool is_small_scene(const wits_document* document);
