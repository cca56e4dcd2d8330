#include "sandbox/text.h"

#include "adapters/common/utf8.h"

#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void sandbox_text_free(sandbox_text* text)
{
    free(text->bytes);
    *text = (sandbox_text){0};
}

void sandbox_text_clear(sandbox_text* text)
{
    text->size = 0;
    if (text->bytes) {
        text->bytes[0] = 0;
    }
}

const char* sandbox_text_get(const sandbox_text* text)
{
    return text->bytes ? text->bytes : "";
}

static bool make_room(sandbox_text* text, size_t size)
{
    if (!text->failed && (!text->bytes || size >= text->capacity - text->size)) {
        size_t capacity = text->capacity * 2 + size + 64;
        char* larger = realloc(text->bytes, capacity);
        text->failed = !larger;
        if (larger) {
            text->bytes = larger;
            text->capacity = capacity;
        }
    }
    return !text->failed;
}

bool sandbox_text_write(void* text_pointer, const void* bytes, size_t size)
{
    sandbox_text* text = text_pointer;
    if (!make_room(text, size)) {
        return false;
    }
    if (size > 0) {
        memcpy(text->bytes + text->size, bytes, size);
    }
    text->size += size;
    text->bytes[text->size] = 0;
    return true;
}

void sandbox_text_add(sandbox_text* text, const char* part)
{
    sandbox_text_write(text, part, strlen(part));
}

void sandbox_text_format(sandbox_text* text, const char* format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length >= 0 && make_room(text, (size_t)length)) {
        va_start(arguments, format);
        text->size += (size_t)vsnprintf(text->bytes + text->size, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
}

void sandbox_text_number(sandbox_text* text, double number, int decimals)
{
    if (!isfinite(number)) {
        sandbox_text_add(text, "null");
        return;
    }
    double scale = 1;
    for (int i = 0; i < decimals; i++) {
        scale *= 10;
    }
    if (fabs(number) * scale >= 1e18) {
        sandbox_text_format(text, "%.0f", number);
        return;
    }
    uint64_t units = (uint64_t)(fabs(number) * scale + 0.5);
    bool negative = number < 0 && units > 0;
    for (; decimals > 0 && units % 10 == 0; decimals--) {
        units /= 10;
    }
    char digits[32];
    char* first = digits + sizeof digits;
    for (int written = 0; units > 0 || written <= decimals; written++, units /= 10) {
        if (written == decimals && decimals > 0) {
            *--first = '.';
        }
        *--first = (char)('0' + units % 10);
    }
    if (negative) {
        *--first = '-';
    }
    sandbox_text_write(text, first, (size_t)(digits + sizeof digits - first));
}

// Steps over one character. A byte that is not valid UTF-8, as a path may hold, gives the replacement character.
static uint32_t next_character(const char** at)
{
    uint32_t code = WITSI_REPLACEMENT_CHARACTER;
    size_t length = witsi_utf8_decode(*at, WITSI_UTF8_MAX_BYTES, &code);
    *at += length > 0 ? length : 1;
    return code;
}

static bool is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0);
}

// Writes what stands for a character, or returns false to have it copied.
typedef bool escape_fn(sandbox_text* text, uint32_t code);

static void add_escaped(sandbox_text* text, const char* part, escape_fn* escape)
{
    while (*part) {
        const char* start = part;
        uint32_t code = next_character(&part);
        if (code == WITSI_REPLACEMENT_CHARACTER || code == 0xfffe || code == 0xffff) {
            sandbox_text_add(text, "\xef\xbf\xbd");
        } else if (!escape(text, code)) {
            sandbox_text_write(text, start, (size_t)(part - start));
        }
    }
}

static bool escape_plain(sandbox_text* text, uint32_t code)
{
    if (code == '\n' || code == '\t') {
        sandbox_text_add(text, code == '\n' ? "\\n" : "\\t");
    } else if (is_control(code)) {
        sandbox_text_format(text, "\\u%04x", code);
    }
    return is_control(code);
}

static bool escape_lines(sandbox_text* text, uint32_t code)
{
    return code != '\n' && code != '\t' && escape_plain(text, code);
}

static bool escape_json(sandbox_text* text, uint32_t code)
{
    if (code == '"' || code == '\\') {
        sandbox_text_add(text, "\\");
    } else if (code == 0x2028 || code == 0x2029) { // Some readers end a line at these.
        sandbox_text_format(text, "\\u%04x", code);
        return true;
    }
    return escape_plain(text, code);
}

static bool escape_xml(sandbox_text* text, uint32_t code)
{
    const char* entity = code == '<'   ? "&lt;"
                         : code == '>' ? "&gt;"
                         : code == '&' ? "&amp;"
                         : code == '"' ? "&quot;"
                                       : 0;
    if (entity) {
        sandbox_text_add(text, entity);
    }
    return entity || escape_lines(text, code);
}

void sandbox_text_json(sandbox_text* text, const char* part)
{
    sandbox_text_add(text, "\"");
    add_escaped(text, part, escape_json);
    sandbox_text_add(text, "\"");
}

void sandbox_text_xml(sandbox_text* text, const char* part)
{
    add_escaped(text, part, escape_xml);
}

void sandbox_text_plain(sandbox_text* text, const char* part, bool keep_lines)
{
    add_escaped(text, part, keep_lines ? escape_lines : escape_plain);
}
