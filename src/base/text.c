// A printf that ignores the locale and never cuts a UTF-8 character in two. Strings and plain numbers are formatted
// here for speed, and the rest by snprintf.
#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct text_cursor {
    char* text;
    size_t length, room;
    bool cut;
} text_cursor;

// Every byte of a UTF-8 character but the first has 10 as its top bits.
static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

const char* witsi_skip_characters(const char* at, const char* end, uint32_t count)
{
    for (; at < end && count > 0; count--) {
        do {
            at++;
        } while (at < end && continues_character(*at));
    }
    return at;
}

// Appends as many whole characters as fit. Once something has been cut, nothing more is added.
static void put_text(text_cursor* out, const char* text, size_t length)
{
    if (out->cut) {
        return;
    }
    if (length > out->room - out->length) {
        out->cut = true;
        length = out->room - out->length;
        while (length > 0 && continues_character(text[length])) {
            length--;
        }
    }
    memcpy(out->text + out->length, text, length);
    out->length += length;
}

static void put_spaces(text_cursor* out, int count)
{
    for (; count > 0 && !out->cut; count--) {
        put_text(out, " ", 1);
    }
}

// One conversion of a format, such as `%-8.2f`.
typedef struct text_conversion {
    char flags[8];
    int width, precision; // The precision is negative when none is given.
    char size;            // The length modifier, with 'L' for `ll`.
    char letter;
} text_conversion;

static int read_amount(const char** format, va_list* arguments)
{
    if (**format == '*') {
        ++*format;
        return va_arg(*arguments, int);
    }
    int amount = 0;
    for (; **format >= '0' && **format <= '9'; ++*format) {
        amount = amount * 10 + (**format - '0');
    }
    return amount;
}

static const char* read_conversion(const char* format, va_list* arguments, text_conversion* conversion)
{
    size_t flag_count = *format > '0' || *format == '.' ? 0 : strspn(format, "-+ #0");
    *conversion = (text_conversion){.precision = -1};
    memcpy(conversion->flags, format, flag_count < sizeof conversion->flags ? flag_count : 0);
    format += flag_count;
    conversion->width = read_amount(&format, arguments);
    if (*format == '.') {
        format++;
        conversion->precision = read_amount(&format, arguments);
    }
    for (; *format == 'h' || *format == 'l' || *format == 'z'; format++) {
        conversion->size = conversion->size == 'l' ? 'L' : *format;
    }
    conversion->letter = *format;
    return *format ? format + 1 : format;
}

static void put_string(text_cursor* out, const text_conversion* conversion, const char* text)
{
    size_t length = 0;
    while ((conversion->precision < 0 || length < (size_t)conversion->precision) && text[length]) {
        length++;
    }
    int width = conversion->width < 0 ? -conversion->width : conversion->width;
    int padding = length < (size_t)width ? width - (int)length : 0;
    bool left = padding > 0 && (conversion->width < 0 || strchr(conversion->flags, '-'));
    put_spaces(out, left ? 0 : padding);
    put_text(out, text, length);
    put_spaces(out, left ? padding : 0);
}

// The last `decimals` digits go behind a point.
static void put_digits(text_cursor* out, bool negative, unsigned long long value, int decimals)
{
    char digits[32] = "", *end = digits + sizeof digits - 1, *at = end;
    for (int i = 0; value > 0 || i <= decimals; i++, value /= 10) {
        if (i == decimals && i > 0) {
            *--at = '.';
        }
        *--at = (char)('0' + value % 10);
    }
    if (negative) {
        *--at = '-';
    }
    put_text(out, at, (size_t)(end - at));
}

// Such as `%.2f`, many times faster than by snprintf. False for any other, and for a value too near a tie to round.
static bool put_plain_real(text_cursor* out, const text_conversion* conversion, double value)
{
    static const double scales[] = {1, 10, 100, 1000};
    int decimals = conversion->precision;
    if (conversion->letter != 'f' || conversion->flags[0] || conversion->width != 0 || decimals < 0 || decimals > 3) {
        return false;
    }
    double scaled = fabs(value) * scales[decimals], rounded = floor(scaled + 0.5);
    bool is_certain = scaled < 1e9 && fabs(scaled - rounded) < 0.499;
    if (is_certain) {
        put_digits(out, signbit(value) != 0, (unsigned long long)rounded, decimals);
    }
    return is_certain;
}

static void put_real(text_cursor* out, const text_conversion* conversion, double value)
{
    if (put_plain_real(out, conversion, value)) {
        return;
    }
    char format[16], digits[400];
    snprintf(format, sizeof format, "%%%s*.*%c", conversion->flags, conversion->letter);
    snprintf(digits, sizeof digits, format, conversion->width, conversion->precision, value);
    // Whatever the locale put between the digits stands for the point.
    static const char usual[] = "0123456789+- eEinfaINFA";
    size_t whole = strspn(digits, usual);
    put_text(out, digits, whole);
    if (digits[whole]) {
        const char* fraction = digits + whole + strcspn(digits + whole, usual);
        put_text(out, ".", 1);
        put_text(out, fraction, strlen(fraction));
    }
}

// NOLINTBEGIN(bugprone-branch-clone): the branches differ in the type that they take
static void put_integer(text_cursor* out, const text_conversion* conversion, va_list* arguments)
{
    bool is_signed = conversion->letter == 'd' || conversion->letter == 'i';
    unsigned long long value;
    if (conversion->size == 'L') {
        value = va_arg(*arguments, unsigned long long);
    } else if (conversion->size == 'z') {
        value = va_arg(*arguments, size_t);
    } else if (conversion->size == 'l') {
        value = is_signed ? (unsigned long long)va_arg(*arguments, long) : va_arg(*arguments, unsigned long);
    } else {
        value = is_signed ? (unsigned long long)va_arg(*arguments, int) : va_arg(*arguments, unsigned);
    }
    if (conversion->letter == 'u' && !conversion->flags[0] && conversion->width == 0 && conversion->precision < 0) {
        put_digits(out, false, value, 0);
        return;
    }
    char format[20], digits[96];
    snprintf(format, sizeof format, "%%%s*.*ll%c", conversion->flags, conversion->letter);
    snprintf(digits, sizeof digits, format, conversion->width, conversion->precision, value);
    put_text(out, digits, strlen(digits));
}
// NOLINTEND(bugprone-branch-clone)

static void put_conversion(text_cursor* out, const text_conversion* conversion, va_list* arguments)
{
    if (conversion->letter == 's') {
        const char* text = va_arg(*arguments, const char*);
        put_string(out, conversion, text ? text : "");
    } else if (conversion->letter == 'c') {
        put_string(out, conversion, (char[]){(char)va_arg(*arguments, int), 0});
    } else if (conversion->letter == '%' || conversion->letter == 0) {
        put_text(out, "%", 1);
    } else if (strchr("feEgG", conversion->letter)) {
        put_real(out, conversion, va_arg(*arguments, double));
    } else {
        put_integer(out, conversion, arguments);
    }
}

size_t witsi_format_list(char* text, size_t size, const char* format, va_list arguments)
{
    if (size == 0) {
        return 0;
    }
    text_cursor out = {text, 0, size - 1, false};
    va_list rest;
    va_copy(rest, arguments);
    while (*format) {
        size_t plain = strcspn(format, "%");
        put_text(&out, format, plain);
        format += plain;
        if (*format) {
            text_conversion conversion;
            format = read_conversion(format + 1, &rest, &conversion);
            put_conversion(&out, &conversion, &rest);
        }
    }
    va_end(rest);
    text[out.length] = 0;
    return out.length;
}

size_t witsi_format(char* text, size_t size, const char* format, ...)
{
    WITSI_FORMAT_REST(text, size, format);
    return size > 0 ? strlen(text) : 0;
}

void witsi_append(char* text, size_t size, const char* format, ...)
{
    size_t used = size > 0 ? strlen(text) : 0;
    WITSI_FORMAT_REST(text + used, size - used, format);
}

void witsi_append_ordinal(char* text, size_t size, uint32_t place)
{
    static const char* const words[] = {"first", "second",  "third",  "fourth", "fifth",
                                        "sixth", "seventh", "eighth", "ninth"};
    static const char* const endings[] = {"th", "st", "nd", "rd"};
    if (place >= 1 && place <= sizeof words / sizeof *words) {
        witsi_append(text, size, "%s", words[place - 1]);
    } else {
        witsi_append(text, size, "%u%s", place, endings[place % 10 < 4 && place / 10 % 10 != 1 ? place % 10 : 0]);
    }
}
