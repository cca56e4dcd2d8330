// Text that reads and writes the same in every locale.
#pragma once
#include "wits/base.h"

#include <stdarg.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define WITSI_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define WITSI_PRINTF(format_index)
#endif

// As snprintf, with a decimal point always. Returns the length written, and never cuts a character in two.
size_t witsi_format(char* text, size_t size, const char* format, ...) WITSI_PRINTF(3);
size_t witsi_format_list(char* text, size_t size, const char* format, va_list arguments);
// The same, after what `text` holds.
void witsi_append(char* text, size_t size, const char* format, ...) WITSI_PRINTF(3);

// In a variadic function whose last named parameter is `format`: formats its arguments into `text`.
#define WITSI_FORMAT_REST(text, size, format)                                                                          \
    do {                                                                                                               \
        va_list rest_of_arguments;                                                                                     \
        va_start(rest_of_arguments, format);                                                                           \
        witsi_format_list((text), (size), (format), rest_of_arguments);                                                \
        va_end(rest_of_arguments);                                                                                     \
    } while (0)

// Steps over `count` UTF-8 characters, and stops at `end`.
const char* witsi_skip_characters(const char* at, const char* end, uint32_t count);

// Whether a name in an expression may start with the byte: a letter, of any alphabet, or an underscore.
static inline bool witsi_starts_word(char c)
{
    return ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_' || (uint8_t)c >= 0x80;
}

// Choices are words joined by bars. These give a word's index or -1, and the word at an index.
int32_t witsi_choice_index(const char* choices, const char* word);
bool witsi_choice_word(const char* choices, uint32_t index, char* word, size_t size);
uint32_t witsi_choice_count(const char* choices);

// Such as "third" and "21st".
void witsi_append_ordinal(char* text, size_t size, uint32_t place);

// Finds the valid name nearest to a wrong one: set `wrong`, offer each valid name, and describe the outcome.
typedef struct witsi_suggestion {
    const char* wrong;
    char nearest[96];
    uint32_t distance;
    uint32_t offered;
    char listing[200];
} witsi_suggestion;

void witsi_suggestion_offer(witsi_suggestion* suggestion, const char* valid);
// Writes `unknown WHAT "wrong"; did you mean "nearest"?`, or lists the valid names when none is close.
void witsi_suggestion_describe(const witsi_suggestion* suggestion, const char* what, char* text, size_t size);
