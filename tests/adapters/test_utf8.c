#include "adapters/common/utf8.h"
#include "support/support.h"

#include <string.h>

enum { UNTOUCHED = 0x7fffffff };

// Writes `code` in `length` bytes, even if that is overlong or out of range.
static void encode(uint32_t code, size_t length, char* bytes)
{
    static const uint32_t leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    for (size_t i = length - 1; i > 0; i--, code >>= 6) {
        bytes[i] = (char)(0x80 | (code & 0x3f));
    }
    bytes[0] = (char)(leads[length] | code);
}

static void assert_invalid(const char* bytes, size_t size)
{
    uint32_t code = UNTOUCHED;
    assert_int_equal(witsi_utf8_decode(bytes, size, &code), 0);
    assert_int_equal(code, UNTOUCHED);
}

static void only_the_shortest_form_of_each_character_decodes(void** state)
{
    (void)state;
    static const uint32_t first[] = {0, 0, 0x80, 0x800, 0x10000}, end[] = {0, 0x80, 0x800, 0x10000, 0x200000};
    for (size_t length = 1; length <= WITSI_UTF8_MAX_BYTES; length++) {
        for (uint32_t code = 0; code < end[length]; code++) {
            char bytes[WITSI_UTF8_MAX_BYTES] = {0};
            encode(code, length, bytes);
            if (code < first[length] || code > 0x10ffff || code >> 11 == 0xd800 >> 11) {
                assert_invalid(bytes, sizeof bytes);
                continue;
            }
            uint32_t decoded = UNTOUCHED;
            assert_int_equal(witsi_utf8_decode(bytes, length, &decoded), length);
            assert_int_equal(decoded, code);
        }
    }
}

static void a_character_that_is_cut_short_is_invalid(void** state)
{
    (void)state;
    static const char* const characters[] = {"\xc3\xa9", "\xe2\x82\xac", "\xf0\x9f\x90\x95"};
    for (uint32_t i = 0; i < WITS_COUNT(characters); i++) {
        for (size_t kept = 1; kept < strlen(characters[i]); kept++) {
            char bytes[WITSI_UTF8_MAX_BYTES] = {0};
            memcpy(bytes, characters[i], kept);
            assert_invalid(characters[i], kept);
            assert_invalid(bytes, sizeof bytes);
            bytes[kept] = characters[i][0];
            assert_invalid(bytes, sizeof bytes);
        }
    }
}

static void a_byte_that_starts_no_character_is_invalid(void** state)
{
    (void)state;
    for (uint32_t byte = 0; byte <= 0xff; byte++) {
        bool is_continuation = byte >= 0x80 && byte <= 0xbf;
        assert_int_equal(witsi_utf8_is_continuation((char)byte), is_continuation);
        if (is_continuation || byte >= 0xf5) {
            assert_invalid((const char[]){(char)byte, '\x90', '\x90', '\x90'}, WITSI_UTF8_MAX_BYTES);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_shortest_form_of_each_character_decodes),
        cmocka_unit_test(a_character_that_is_cut_short_is_invalid),
        cmocka_unit_test(a_byte_that_starts_no_character_is_invalid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
