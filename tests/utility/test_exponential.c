// The project's own exp, log and pow against the C library's in doubles: each is within 0.6 ulp.
#include "base/exponential.h"
#include "support/support.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define MOST_ULPS 0.6

static double ulps_off(float actual, double exact)
{
    if (exact > FLT_MAX) {
        return actual >= FLT_MAX ? 0 : INFINITY;
    }
    int exponent;
    frexp(exact, &exponent);
    return fabs(actual - exact) / ldexp(1, exact == 0 || exponent < FLT_MIN_EXP ? -149 : exponent - FLT_MANT_DIG);
}

static float float_with_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#define BITS_OF_INFINITY 0x7f800000u
#define STRIDE 1021u

static void exp_is_within_its_bound_over_all_floats(void** state)
{
    (void)state;
    double worst = 0;
    for (uint32_t bits = 0; bits < BITS_OF_INFINITY; bits += STRIDE) {
        float x = float_with_bits(bits);
        worst = fmax(worst, fmax(ulps_off(witsi_exp(x), exp((double)x)), ulps_off(witsi_exp(-x), exp(-(double)x))));
    }
    assert_near(worst, 0, MOST_ULPS);
    assert_true(witsi_exp(0) == 1 && witsi_exp(-INFINITY) == 0 && witsi_exp(INFINITY) == INFINITY);
}

static void log_is_within_its_bound_over_all_floats(void** state)
{
    (void)state;
    double worst = 0;
    for (uint32_t bits = 1; bits < BITS_OF_INFINITY; bits += STRIDE) {
        float x = float_with_bits(bits);
        worst = fmax(worst, ulps_off(witsi_log(x), log((double)x)));
    }
    for (uint32_t bits = 0x3f7f0000; bits < 0x3f810000; bits++) { // Every float near 1, where the result is tiny.
        float x = float_with_bits(bits);
        worst = fmax(worst, ulps_off(witsi_log(x), log((double)x)));
    }
    assert_near(worst, 0, MOST_ULPS);
    assert_true(witsi_log(1) == 0);
}

static void pow_and_root_are_within_their_bound(void** state)
{
    (void)state;
    uint64_t seed = 1;
    double worst = 0;
    for (uint32_t i = 0; i < 500000; i++) {
        float base = i % 2 ? random_between(&seed, 0, 1) : float_with_bits(random_below(&seed, BITS_OF_INFINITY));
        float exponent = random_between(&seed, 0.001f, i % 3 ? 4 : 200);
        unsigned n = 1 + random_below(&seed, 40);
        worst = fmax(worst, ulps_off(witsi_pow(base, exponent), pow((double)base, (double)exponent)));
        worst = fmax(worst, ulps_off(witsi_root(base, n), pow((double)base, 1.0 / n)));
    }
    assert_near(worst, 0, MOST_ULPS);
    assert_true(witsi_pow(0, 2.5f) == 0 && witsi_pow(1, 1e30f) == 1 && witsi_root(0, 3) == 0);
    assert_near(witsi_root(1e-120, 40), 0.001, 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exp_is_within_its_bound_over_all_floats),
        cmocka_unit_test(log_is_within_its_bound_over_all_floats),
        cmocka_unit_test(pow_and_root_are_within_their_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
