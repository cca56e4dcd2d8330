// exp, log and pow that give the same bits on every platform. The work is done in doubles with +, -, * and / alone, so
// that rounding to a float is nearly the only error.
#include "base/exponential.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#define LN_2 0.6931471805599453
#define LOG2_E 1.4426950408889634
#define EXPONENT_SHIFT 52
#define EXPONENT_BIAS 1023
#define BITS_OF_ONE 0x3ff0000000000000u
#define BITS_OF_ROOT_HALF 0x3fe6a09e667f3bcdu

static double from_bits(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// e^x = 2^k e^r with |r| <= ln(2) / 2, where Taylor's series to r^8 is good to 3e-10.
static float narrow_exp(double x)
{
    if (x < -104) {
        return 0;
    }
    if (x > 88.722839) {
        return INFINITY;
    }
    int32_t biased = (int32_t)(x * LOG2_E + (EXPONENT_BIAS + 0.5));
    double r = x - (biased - EXPONENT_BIAS) * LN_2;
    double r2 = r * r;
    double r4 = r2 * r2;
    double low = (1 + r) + r2 * (1.0 / 2 + r * (1.0 / 6));
    double high = (1.0 / 24 + r * (1.0 / 120)) + r2 * (1.0 / 720 + r * (1.0 / 5040));
    double series = low + r4 * (high + r4 * (1.0 / 40320));
    return (float)(series * from_bits((uint64_t)biased << EXPONENT_SHIFT));
}

// x = 2^k m with m near 1, and ln(m) = 2 artanh(s) for s = (m - 1) / (m + 1). The series to s^13 is good to 2e-12.
static double wide_log(double x)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    uint64_t biased = (bits + (BITS_OF_ONE - BITS_OF_ROOT_HALF)) >> EXPONENT_SHIFT;
    double m = from_bits(bits + BITS_OF_ONE - (biased << EXPONENT_SHIFT));
    double s = (m - 1) / (m + 1);
    double s2 = s * s;
    double s4 = s2 * s2;
    double low = (2 + s2 * (2.0 / 3)) + s4 * (2.0 / 5 + s2 * (2.0 / 7));
    double high = (2.0 / 9 + s2 * (2.0 / 11)) + s4 * (2.0 / 13);
    return ((int32_t)biased - EXPONENT_BIAS) * LN_2 + s * (low + s4 * s4 * high);
}

float witsi_exp(float x)
{
    return narrow_exp(x);
}

float witsi_log(float x)
{
    return (float)wide_log(x);
}

float witsi_pow(float base, float exponent)
{
    return base > 0 ? narrow_exp(exponent * wide_log(base)) : 0;
}

float witsi_root(double value, unsigned n)
{
    return value > 0 ? narrow_exp(wide_log(value) / n) : 0;
}
