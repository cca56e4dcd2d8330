// Mutations that keep most of an input's structure, and so reach further than changes to single bytes.
#include "base/bytes.h"
#include "fuzz/fuzz.h"
#include "robust/zoo.h"

#include <stdio.h>
#include <string.h>

typedef struct span {
    const uint8_t* start;
    size_t size;
} span;

static size_t replace(uint8_t* bytes, size_t size, size_t capacity, span old, span fresh)
{
    size_t at = (size_t)(old.start - bytes);
    if (size - old.size + fresh.size > capacity) {
        return size;
    }
    memmove(bytes + at + fresh.size, bytes + at + old.size, size - at - old.size);
    memcpy(bytes + at, fresh.start, fresh.size);
    return size - old.size + fresh.size;
}

// The stretch around a random place that holds none of `borders`.
static span stretch_in(span text, uint64_t* seed, const char* borders)
{
    size_t begin = random_below(seed, (uint32_t)text.size), end = begin;
    while (begin > 0 && !strchr(borders, text.start[begin - 1])) {
        begin--;
    }
    while (end < text.size && !strchr(borders, text.start[end])) {
        end++;
    }
    return (span){text.start + begin, end - begin};
}

static span word_in(span text, uint64_t* seed, bool numeric)
{
    span word = {text.start, 0};
    for (int tries = 0; tries < 40 && (word.size == 0 || numeric != (word.start[0] <= '9')); tries++) {
        word = stretch_in(text, seed, " \t\n:;,=&?[]{}");
    }
    return word;
}

// A list or map with all that it holds, or else a word.
static span value_in(span text, uint64_t* seed)
{
    size_t begin = random_below(seed, (uint32_t)text.size);
    while (begin < text.size && text.start[begin] != '{' && text.start[begin] != '[') {
        begin++;
    }
    for (size_t end = begin, depth = 0; end < text.size; end++) {
        depth += text.start[end] == '{' || text.start[end] == '[';
        depth -= text.start[end] == '}' || text.start[end] == ']';
        if (depth == 0) {
            return (span){text.start + begin, end + 1 - begin};
        }
    }
    return word_in(text, seed, false);
}

static span one_of(const char* words, uint64_t* seed)
{
    return stretch_in((span){(const uint8_t*)words, strlen(words)}, seed, " ");
}

// Where the name of a stock type is a key, puts another of its sort in its place, or gives it one more of its options.
static size_t mutate_item(uint64_t* seed, uint8_t* bytes, size_t size, size_t capacity, span value)
{
    static wits_world* world;
    assert_true(world || wits_world_create(NULL, &world) == WITS_OK);
    for (int tries = 0; tries < 200; tries++) {
        char text[128];
        span word = word_in((span){bytes, size}, seed, false);
        span after = {word.start + word.size, 3};
        bool has_map = after.start + 3 <= bytes + size && memcmp(after.start, ": {", 3) == 0;
        snprintf(text, sizeof text, "%.*s", (int)word.size, (const char*)word.start);
        for (uint32_t i = 0, first = random_below(seed, WITS_SORT_COUNT); i < WITS_SORT_COUNT; i++) {
            uint32_t sort = (first + i) % WITS_SORT_COUNT;
            const wits_type_desc* type = wits_type_find(world, sort, text);
            const wits_type_desc* other = wits_type_at(world, sort, random_below(seed, 40));
            if (type && has_map && type->option_count > 0 && random_below(seed, 4) > 0) {
                snprintf(text, sizeof text, ": {%s: %.*s, ", type->options[random_below(seed, type->option_count)].name,
                         (int)value.size, (const char*)value.start);
                return replace(bytes, size, capacity, after, (span){(const uint8_t*)text, strlen(text)});
            }
            if (type && other) {
                return replace(bytes, size, capacity, word, (span){(const uint8_t*)other->name, strlen(other->name)});
            }
        }
    }
    return size;
}

static size_t mutate_text(span donor, uint64_t* seed, uint8_t* bytes, size_t size, size_t capacity)
{
    static const char numbers[] = "0 0 0 -0 -1 1 2 3 0.5 -0.5 33 65 256 65536 2147483647 -2147483648 4294967296 1e-7 "
                                  "1e-30 1e-44 1e-320 1e5 -1e5 1e9 1e19 1e30 3e38 -3e38 1e308 18446744073709551615";
    static const char oddities[] = "~ [] {} '' true false $need $x *a &a [[]] {a:} self .nan %s%n \"\" \xc3\xa9 \xff";
    span text = {bytes, size};
    switch (random_below(seed, 11)) {
    case 0:
        return replace(bytes, size, capacity, word_in(text, seed, false), one_of(oddities, seed));
    case 1:
        return replace(bytes, size, capacity, value_in(text, seed), one_of(oddities, seed));
    case 2:
        return replace(bytes, size, capacity, value_in(text, seed), value_in(donor, seed));
    case 3:
        return replace(bytes, size, capacity, stretch_in(text, seed, "\n"), stretch_in(donor, seed, "\n"));
    case 4:
        return replace(bytes, size, capacity, stretch_in(text, seed, "\n"), (span){donor.start, 0});
    case 5:
        return replace(bytes, size, capacity, word_in(text, seed, false), word_in(donor, seed, false));
    case 6:
    case 7:
        return mutate_item(seed, bytes, size, capacity, one_of(random_below(seed, 4) ? numbers : oddities, seed));
    default:
        return replace(bytes, size, capacity, word_in(text, seed, true), one_of(numbers, seed));
    }
}

// A float or a double of an everyday size is known by its last byte.
static void mutate_number(uint64_t* seed, uint8_t* at, const uint8_t* end)
{
    while (at + 8 < end && (uint8_t)((at[7] & 0x7f) - 0x3d) > 5) {
        at++;
    }
    float single = strange_number(seed);
    double whole = single * (random_below(seed, 3) == 0 ? 1e270 : 1);
    if (random_below(seed, 3) == 0) {
        memcpy(at, &whole, sizeof whole);
    } else {
        memcpy(at + sizeof single, &single, sizeof single);
    }
}

static void mutate_binary(uint64_t* seed, uint8_t* bytes, size_t size)
{
    // As integers, as floats, and as the upper halves of doubles.
    static const uint32_t words[] = {0,          1,          0xffff,     0x7fffffff, 0x80000000,
                                     0xffffffff, 0xfffffffe, 0x7f800000, 0xff800000, 0x7f7fffff,
                                     0xbf800000, 0x5f000000, 0x7ff00000, 0xfff00000};
    uint8_t* at = bytes + random_below(seed, (uint32_t)size - 7);
    // A field is more likely to start after a zero byte than amid them.
    for (int tries = 0; tries < 3 && at[0] == 0; tries++) {
        at = bytes + random_below(seed, (uint32_t)size - 7);
    }
    switch (random_below(seed, 9)) {
    case 0:
        witsi_put32(at, words[random_below(seed, WITS_COUNT(words))]);
        break;
    case 1:
        witsi_put64(at, (uint64_t)0 - random_below(seed, 3));
        break;
    case 2:
        memmove(at, bytes + random_below(seed, (uint32_t)size - 7), 8);
        break;
    case 3:
        *at = (uint8_t)(*at + (random_below(seed, 2) ? 1 : -1));
        break;
    case 4:
        *at = (uint8_t)random_below(seed, 256);
        break;
    case 5:
    case 6:
        mutate_number(seed, at, bytes + size);
        break;
    default:
        at[random_below(seed, 8)] = (uint8_t)random_below(seed, 5);
    }
}

size_t fuzz_mutate(const fuzz_target* target, const fuzz_corpus* corpus, uint64_t* seed, uint8_t* bytes, size_t size,
                   size_t capacity)
{
    const buffer* donor = &corpus->inputs[random_below(seed, corpus->count)];
    if (size >= 8 && target->is_text) {
        return mutate_text((span){(const uint8_t*)donor->bytes, donor->size}, seed, bytes, size, capacity);
    }
    if (size >= 8) {
        mutate_binary(seed, bytes, size);
    }
    return size;
}
