// Numbers, booleans and vectors as files spell them. strtod is no use here: it follows the host's locale.
#include "base/text.h"
#include "wits/document.h"

#include <float.h>
#include <math.h>
#include <string.h>

static bool is_digit(const char* at, const char* end)
{
    return at < end && *at >= '0' && *at <= '9';
}

static bool take_sign(const char** at, const char* end)
{
    bool negative = *at < end && **at == '-';
    *at += *at < end && (**at == '-' || **at == '+');
    return negative;
}

// Correctly rounded for up to 15 digits and powers up to 22, where both numbers are exact.
static double times_power_of_ten(double value, int power)
{
    while (power != 0) {
        int part = power > 22 ? 22 : power < -22 ? -22 : power;
        double factor = 1;
        for (int i = 0; i < part || i < -part; i++) {
            factor *= 10;
        }
        value = part > 0 ? value * factor : value / factor;
        power -= part;
    }
    return value;
}

// Gathers as many leading digits as fit in an integer, and scales that by a power of ten.
bool wits_parse_number(const char* text, size_t length, double* number)
{
    const char *at = text, *end = text + length;
    bool negative = take_sign(&at, end);
    uint64_t digits = 0;
    int power = 0;
    bool has_digit = false, past_point = false;
    for (; is_digit(at, end) || (at < end && *at == '.' && !past_point); at++) {
        if (*at == '.') {
            past_point = true;
            continue;
        }
        has_digit = true;
        bool fits = digits < UINT64_MAX / 10 - 1;
        if (fits) {
            digits = digits * 10 + (uint64_t)(*at - '0');
        }
        // A digit that was dropped raises the power, and a digit after the point lowers it.
        if (power > -9999 && power < 9999) {
            power += !fits - past_point;
        }
    }
    if (has_digit && at < end && (*at == 'e' || *at == 'E')) {
        at++;
        bool downward = take_sign(&at, end);
        has_digit = is_digit(at, end);
        int exponent = 0;
        for (; is_digit(at, end); at++) {
            exponent = exponent < 9999 ? exponent * 10 + (*at - '0') : exponent;
        }
        power += downward ? -exponent : exponent;
    }
    double size = times_power_of_ten((double)digits, power);
    if (!has_digit || at != end || size > DBL_MAX) {
        return false;
    }
    *number = negative ? 0 - size : size;
    return true;
}

static bool is_plain_scalar(const wits_element* element)
{
    return element && element->kind == WITS_ELEMENT_SCALAR && !element->quoted;
}

bool wits_element_number(const wits_element* element, double* number)
{
    return is_plain_scalar(element) && wits_parse_number(element->text, strlen(element->text), number);
}

bool wits_element_bool(const wits_element* element, bool* value)
{
    static const char words[] = "true|false|True|False|TRUE|FALSE|yes|no|Yes|No|YES|NO|on|off|On|Off|ON|OFF";
    int32_t index = is_plain_scalar(element) ? witsi_choice_index(words, element->text) : -1;
    if (index >= 0) {
        *value = index % 2 == 0;
    }
    return index >= 0;
}

bool wits_element_vector(const wits_element* element, wits_vec3* vector)
{
    if (!element || element->kind != WITS_ELEMENT_LIST || element->count != 3) {
        return false;
    }
    double parts[3];
    const wits_element* part = element->first;
    for (uint32_t i = 0; i < 3; i++, part = part->next) {
        if (!wits_element_number(part, &parts[i]) || fabs(parts[i]) > FLT_MAX) {
            return false;
        }
    }
    *vector = (wits_vec3){(float)parts[0], (float)parts[1], (float)parts[2]};
    return true;
}
