// What libFuzzer calls. WITS_FUZZ names the target. With WITS_FUZZ_SEEDS, its sound inputs are written to that folder.
#include "fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t* bytes, size_t size, size_t capacity);

static const fuzz_target* target;
static fuzz_corpus corpus;

int LLVMFuzzerInitialize(int* count, char*** arguments)
{
    (void)count;
    (void)arguments;
    const char *name = getenv("WITS_FUZZ"), *folder = getenv("WITS_FUZZ_SEEDS");
    for (uint32_t i = 0; (target = fuzz_target_at(i)) && !(name && strcmp(target->name, name) == 0); i++) {
    }
    if (!target) {
        for (uint32_t i = 0; fuzz_target_at(i); i++) {
            puts(fuzz_target_at(i)->name);
        }
        exit(name != NULL);
    }
    // Outside a test, cmocka says why an assertion failed only if it may abort.
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    enter_scratch_folder(target->name);
    target->seed(&corpus);
    for (uint32_t i = 0; folder && i < corpus.count; i++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/seed-%u", folder, i);
        write_bytes(path, corpus.inputs[i].bytes, corpus.inputs[i].size);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size)
{
    fuzz_run(target, bytes, size);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t* bytes, size_t size, size_t capacity, unsigned given_seed)
{
    uint64_t seed = given_seed;
    return random_below(&seed, 4) == 0 ? LLVMFuzzerMutate(bytes, size, capacity)
                                       : fuzz_mutate(target, &corpus, &seed, bytes, size, capacity);
}
