// Picking a word among valid ones, and suggesting one when the word is wrong.
#include "base/text.h"

#include <string.h>

static const char* next_choice(const char* choice)
{
    const char* bar = strchr(choice, '|');
    return bar ? bar + 1 : NULL;
}

int32_t witsi_choice_index(const char* choices, const char* word)
{
    size_t length = strlen(word);
    for (int32_t index = 0; choices; choices = next_choice(choices), index++) {
        if (strcspn(choices, "|") == length && memcmp(choices, word, length) == 0) {
            return index;
        }
    }
    return -1;
}

bool witsi_choice_word(const char* choices, uint32_t index, char* word, size_t size)
{
    for (; choices && index > 0; index--) {
        choices = next_choice(choices);
    }
    witsi_format(word, size, "%.*s", choices ? (int)strcspn(choices, "|") : 0, choices ? choices : "");
    return choices != NULL;
}

uint32_t witsi_choice_count(const char* choices)
{
    uint32_t count = 0;
    for (; choices; choices = next_choice(choices)) {
        count++;
    }
    return count;
}

#define WITSI_COMPARED_LETTERS 64u

static bool same_letter(char a, char b)
{
    return a == b || ((a | 32) == (b | 32) && (a | 32) >= 'a' && (a | 32) <= 'z');
}

static uint32_t min_edits(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

// The insertions, deletions, changes and swaps of neighbours that turn one word into the other, case aside.
static uint32_t edit_distance(const char* a, const char* b)
{
    uint32_t a_length = min_edits((uint32_t)strlen(a), WITSI_COMPARED_LETTERS);
    uint32_t b_length = min_edits((uint32_t)strlen(b), WITSI_COMPARED_LETTERS);
    uint32_t rows[3][WITSI_COMPARED_LETTERS + 1] = {{0}};
    for (uint32_t i = 0; i <= a_length; i++) {
        uint32_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (uint32_t k = 0; k <= b_length; k++) {
            if (i == 0 || k == 0) {
                row[k] = i + k;
                continue;
            }
            row[k] = min_edits(min_edits(above[k], row[k - 1]) + 1, above[k - 1] + !same_letter(a[i - 1], b[k - 1]));
            if (i > 1 && k > 1 && same_letter(a[i - 1], b[k - 2]) && same_letter(a[i - 2], b[k - 1])) {
                row[k] = min_edits(row[k], two_above[k - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

// Whether `part` is a run of whole words in `name`, as "radius" is in "sight_radius". A short word says too little.
static bool has_as_part(const char* name, const char* part)
{
    size_t length = strlen(part);
    for (const char* at = name; length >= 4 && (at = strstr(at, part)) != NULL; at++) {
        if ((at == name || at[-1] == '_') && (at[length] == 0 || at[length] == '_')) {
            return true;
        }
    }
    return false;
}

// Past this many names a suggestion would cost more than the load itself.
#define WITSI_MOST_OFFERS 2000u

void witsi_suggestion_offer(witsi_suggestion* suggestion, const char* valid)
{
    if (suggestion->offered >= WITSI_MOST_OFFERS) {
        return;
    }
    uint32_t distance = edit_distance(suggestion->wrong, valid);
    if (distance > 2 && (has_as_part(valid, suggestion->wrong) || has_as_part(suggestion->wrong, valid))) {
        distance = 2;
    }
    if (suggestion->offered == 0 || distance < suggestion->distance) {
        suggestion->distance = distance;
        witsi_format(suggestion->nearest, sizeof suggestion->nearest, "%s", valid);
    }
    size_t used = strlen(suggestion->listing);
    bool closed = used >= 3 && strcmp(suggestion->listing + used - 3, "...") == 0;
    if (!closed) {
        bool fits = used + strlen(valid) + sizeof ", , ..." < sizeof suggestion->listing;
        witsi_append(suggestion->listing, sizeof suggestion->listing, "%s%s", used ? ", " : "", fits ? valid : "...");
    }
    suggestion->offered++;
}

// Most of the word must survive the edits, or the nearest name is merely the least unlike.
static bool is_plausible_slip(const witsi_suggestion* suggestion)
{
    size_t length = strlen(suggestion->wrong);
    return suggestion->distance <= 1 + length / 4 && suggestion->distance < length;
}

void witsi_suggestion_describe(const witsi_suggestion* suggestion, const char* what, char* text, size_t size)
{
    witsi_format(text, size, "unknown %s \"%.100s\"", what, suggestion->wrong);
    if (suggestion->offered == 0) {
        witsi_append(text, size, "; there is none to choose from");
    } else if (is_plausible_slip(suggestion)) {
        witsi_append(text, size, "; did you mean \"%s\"?", suggestion->nearest);
    } else {
        witsi_append(text, size, "; choose from %s", suggestion->listing);
    }
}
