#include "encoding.h"

#include "../common/utf8.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { BYTE_ORDER_MARK = 0xfeff };

typedef struct input {
    const uint8_t* at;
    const uint8_t* end;
    bool is_utf16;
    bool is_big_endian;
} input;

// What Windows puts where Latin-1 has control characters: curly quotes, dashes and the like.
static const uint16_t windows_1252[32] = {
    0x20ac, 0xfffd, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
    0x2039, 0x0152, 0xfffd, 0x017d, 0xfffd, 0xfffd, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
    0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0xfffd, 0x017e, 0x0178,
};

static uint32_t peek_unit(const input* in)
{
    return in->is_big_endian ? (uint32_t)in->at[0] << 8 | in->at[1] : (uint32_t)in->at[1] << 8 | in->at[0];
}

static uint32_t next_utf16(input* in)
{
    if (in->end - in->at < 2) {
        in->at = in->end;
        return WITSI_REPLACEMENT_CHARACTER;
    }
    uint32_t unit = peek_unit(in);
    in->at += 2;
    if (unit < 0xd800 || unit > 0xdfff) {
        return unit;
    }
    if (unit > 0xdbff || in->end - in->at < 2 || (peek_unit(in) & 0xfc00) != 0xdc00) {
        return WITSI_REPLACEMENT_CHARACTER;
    }
    uint32_t low = peek_unit(in);
    in->at += 2;
    return 0x10000 + ((unit & 0x3ff) << 10 | (low & 0x3ff));
}

// A byte that starts no valid UTF-8 sequence is taken as Windows-1252.
static uint32_t next_utf8(input* in)
{
    uint32_t code = 0;
    size_t length = witsi_utf8_decode((const char*)in->at, (size_t)(in->end - in->at), &code);
    if (length > 0) {
        in->at += length;
        return code;
    }
    uint32_t byte = *in->at++;
    return byte >= 0x80 && byte < 0xa0 ? windows_1252[byte - 0x80] : byte;
}

static char* put_utf8(char* out, uint32_t code)
{
    static const uint32_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(leads[following] | code >> (6 * following));
    while (following-- > 0) {
        *out++ = (char)(0x80 | (code >> (6 * following) & 0x3f));
    }
    return out;
}

// Without a byte-order mark, UTF-16 is recognised by the zero byte in its first character.
static input open_input(const uint8_t* bytes, size_t size)
{
    bool little = size >= 2 && ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] != 0 && bytes[1] == 0));
    bool big = size >= 2 && ((bytes[0] == 0xfe && bytes[1] == 0xff) || (bytes[0] == 0 && bytes[1] != 0));
    return (input){bytes, bytes + size, little || big, big};
}

// The value of an escape such as \ud83d, or zero.
static uint32_t escaped_unit(const char* at)
{
    char digits[5] = {0};
    bool is_escape = at[0] == '\\' && at[1] == 'u' && strspn(at + 2, "0123456789abcdefABCDEF") >= 4;
    return is_escape ? (uint32_t)strtoul(memcpy(digits, at + 2, 4), NULL, 16) : 0;
}

// JSON spells a character beyond U+FFFF as two escapes, which libyaml refuses. Returns the text's new end.
static char* join_surrogates(char* text, const char* end)
{
    char* out = text;
    for (const char* at = text; at < end;) {
        uint32_t high = escaped_unit(at);
        uint32_t low = (high & 0xfc00) == 0xd800 ? escaped_unit(at + 6) : 0;
        if ((low & 0xfc00) == 0xdc00) {
            out = put_utf8(out, 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff)));
            at += 12;
            continue;
        }
        for (int left = at[0] == '\\' && at[1] == '\\' ? 2 : 1; left > 0; left--) {
            *out++ = *at++;
        }
    }
    return out;
}

char* witsi_yaml_decode(const char* bytes, size_t size, size_t* length)
{
    char* text = calloc(size * 3 + 1, 1);
    if (!text) {
        return NULL;
    }
    char* out = text;
    uint32_t previous = 0;
    for (input in = open_input((const uint8_t*)bytes, size); in.at < in.end;) {
        uint32_t code = in.is_utf16 ? next_utf16(&in) : next_utf8(&in);
        bool dropped = (code == BYTE_ORDER_MARK && out == text) || (code == '\n' && previous == '\r');
        if (!dropped) {
            out = put_utf8(out, code == '\r' ? '\n' : code);
        }
        previous = code;
    }
    *out = 0;
    if (text[strspn(text, " \t\n")] == '{') {
        out = join_surrogates(text, out);
        *out = 0;
    }
    *length = (size_t)(out - text);
    return text;
}
