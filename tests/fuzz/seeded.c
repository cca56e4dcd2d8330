// A short pass of the target that the argument names, with the same inputs each time. A second argument sets how many.
#include "fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

static const fuzz_target* target;
static uint32_t runs;

static void mutated_inputs_are_used_or_refused_without_harm(void** state)
{
    (void)state;
    static uint8_t bytes[1 << 17];
    fuzz_corpus corpus = {0};
    target->seed(&corpus);
    for (uint32_t i = 0; i < corpus.count; i++) {
        assert_true(corpus.inputs[i].size <= sizeof bytes);
        if (!fuzz_run(target, corpus.inputs[i].bytes, corpus.inputs[i].size)) {
            fail_msg("sound input %u is refused", i);
        }
    }
    uint32_t accepted = 0;
    uint64_t seed = 1;
    for (uint32_t run = 0; run < runs && corpus.count > 0; run++) {
        size_t size = corpus.inputs[run % corpus.count].size;
        memcpy(bytes, corpus.inputs[run % corpus.count].bytes, size);
        do {
            size = fuzz_mutate(target, &corpus, &seed, bytes, size, sizeof bytes);
        } while (random_below(&seed, 3) == 0);
        accepted += fuzz_run(target, bytes, size);
    }
    corpus_free(&corpus);
    // Both ways must be taken, or else the mutations stop at a checksum or change nothing.
    assert_in_range(accepted, runs / 20, runs - runs / 50);
}

int main(int count, char** arguments)
{
    for (uint32_t i = 0; count > 1 && (target = fuzz_target_at(i)) && strcmp(target->name, arguments[1]) != 0; i++) {
    }
    if (!target) {
        return EXIT_FAILURE;
    }
    runs = count > 2 ? (uint32_t)strtoul(arguments[2], NULL, 10) : target->quick_runs;
    enter_scratch_folder(target->name);
    const struct CMUnitTest tests[] = {cmocka_unit_test(mutated_inputs_are_used_or_refused_without_harm)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
