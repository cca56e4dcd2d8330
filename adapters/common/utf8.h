// The UTF-8 decoder that the adapters, the sandbox and the command share.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WITSI_UTF8_MAX_BYTES 4
#define WITSI_REPLACEMENT_CHARACTER 0xfffdu

// True for each byte of a character but its first.
static inline bool witsi_utf8_is_continuation(char byte)
{
    return ((uint8_t)byte & 0xc0) == 0x80;
}

// Decodes the character at the start of `text` into `code`, and returns its length in bytes. `size` is at least 1.
//
// Returns zero, and leaves `code` alone, if the bytes are not valid UTF-8: a stray or missing continuation byte, an
// overlong form, a surrogate, or a value above U+10FFFF. It never reads past a zero byte, so the `size` of a C string
// may be given as WITSI_UTF8_MAX_BYTES.
static inline size_t witsi_utf8_decode(const char* text, size_t size, uint32_t* code)
{
    static const uint32_t smallest_by_length[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t lead = (uint8_t)text[0];
    if (lead < 0x80) {
        *code = lead;
        return 1;
    }
    size_t length = 2u + (lead >= 0xe0) + (lead >= 0xf0);
    if (lead < 0xc0 || lead >= 0xf8 || length > size) {
        return 0;
    }
    uint32_t value = lead & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if (!witsi_utf8_is_continuation(text[i])) {
            return 0;
        }
        value = value << 6 | ((uint8_t)text[i] & 0x3fu);
    }
    if (value < smallest_by_length[length] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff)) {
        return 0;
    }
    *code = value;
    return length;
}
