// Trigonometry, exp and log for scripts. The C library's differ between platforms in their last bit, so these use only
// operations that IEEE 754 defines exactly. Each reduces its argument to a small range, and sums a Taylor series.
#include "script.h"

#include <math.h>

#define PI 3.14159265358979323846
#define LN_2 0.69314718055994530942
// Constants in parts. Each leading part ends in zeros, so that its product with a small whole number is exact.
#define LN_2_HIGH 0x1.62e42feep-1
#define LN_2_LOW 0x1.a39ef35793c76p-33
#define HALF_PI_HIGH 0x1.921fb544p+0
#define HALF_PI_MIDDLE 0x1.0b4611a6p-34
#define HALF_PI_LOW 0x1.3198a2e037073p-69

static double exponential(double x)
{
    if (!(fabs(x) < 750)) {
        return x < 0 ? 0 : x * HUGE_VAL;
    }
    double doublings = floor(x / LN_2 + 0.5), rest = x - doublings * LN_2_HIGH - doublings * LN_2_LOW, sum = 1;
    for (int n = 14; n > 0; n--) {
        sum = 1 + sum * rest / n;
    }
    return ldexp(sum, (int)doublings);
}

// x + x * square / 3 + x * square^2 / 5 and so on, which is atanh, or with a negative `square` atan.
static double odd_series(double x, double square)
{
    double sum = 0;
    for (int n = 45; n > 1; n -= 2) {
        sum = (sum + 1.0 / n) * square;
    }
    return x + x * sum;
}

static double logarithm(double x)
{
    if (!(x > 0) || isinf(x)) {
        return x == 0 ? -HUGE_VAL : x < 0 ? (double)NAN : x;
    }
    int doublings;
    double mantissa = frexp(x, &doublings);
    if (mantissa < 0.7071) {
        mantissa *= 2;
        doublings--;
    }
    double ratio = (mantissa - 1) / (mantissa + 1);
    return doublings * LN_2_HIGH + (2 * odd_series(ratio, ratio * ratio) + doublings * LN_2_LOW);
}

// A whole power of the base gives a whole number, since scripts count digits that way.
static double logarithm_to_base(double x, double base)
{
    double result = logarithm(x) / logarithm(base), whole = floor(result + 0.5), power = 1;
    if (!(fabs(result - whole) < 1e-9 && fabs(whole) < 1100)) {
        return result;
    }
    for (int i = (int)fabs(whole); i > 0; i--) {
        power *= base;
    }
    return (whole < 0 ? 1 / power : power) == x ? whole : result;
}

// The sine of x plus that many quarter turns.
static double sine(double x, int quarters)
{
    if (!isfinite(x)) {
        return (double)NAN;
    }
    x = fabs(x) < 1e6 ? x : fmod(x, 2 * PI);
    double turns = floor(x / (PI / 2) + 0.5);
    double rest = x - turns * HALF_PI_HIGH - turns * HALF_PI_MIDDLE - turns * HALF_PI_LOW, sum = 1;
    unsigned quadrant = (unsigned)((int)turns + quarters) % 4;
    for (int n = quadrant % 2 ? 18 : 19; n > 1; n -= 2) {
        sum = 1 - sum * rest * rest / (n * (n - 1));
    }
    sum *= quadrant % 2 ? 1 : rest;
    return quadrant < 2 ? sum : -sum;
}

static double arctangent(double y, double x)
{
    if (isnan(x) || isnan(y)) {
        return (double)NAN;
    }
    bool is_steep = fabs(y) > fabs(x);
    double slope = y == 0 ? 0 : fabs(x) == fabs(y) ? 1 : fabs(is_steep ? x / y : y / x), angle = 0;
    if (slope > 0.4142) {
        angle = PI / 4;
        slope = (slope - 1) / (slope + 1);
    }
    angle += odd_series(slope, -slope * slope);
    angle = is_steep ? PI / 2 - angle : angle;
    return copysign(signbit(x) ? PI - angle : angle, y);
}

enum { SIN, COS, TAN, ASIN, ACOS, ATAN, EXP, LOG };

static double evaluate(lua_State* L, lua_Integer function, double x)
{
    switch (function) {
    case SIN:
        return sine(x, 0);
    case COS:
        return sine(x, 1);
    case TAN:
        return sine(x, 0) / sine(x, 1);
    case ASIN:
        return arctangent(x, sqrt((1 - x) * (1 + x)));
    case ACOS:
        return arctangent(sqrt((1 - x) * (1 + x)), x);
    case ATAN:
        return arctangent(x, luaL_optnumber(L, 2, 1));
    case EXP:
        return exponential(x);
    default:
        return lua_isnoneornil(L, 2) ? logarithm(x) : logarithm_to_base(x, luaL_checknumber(L, 2));
    }
}

// Its second upvalue says which function it is. The first is the one that it replaces, by which freezing knows it.
static int call_maths(lua_State* L)
{
    lua_pushnumber(L, evaluate(L, lua_tointeger(L, lua_upvalueindex(2)), luaL_checknumber(L, 1)));
    return 1;
}

void witsi_lua_add_maths(lua_State* L)
{
    static const char* const names[] = {"sin", "cos", "tan", "asin", "acos", "atan", "exp", "log"};
    for (uint32_t i = 0; i < WITS_COUNT(names); i++) {
        lua_getfield(L, -1, names[i]);
        lua_pushinteger(L, i);
        lua_pushcclosure(L, call_maths, 2);
        lua_setfield(L, -2, names[i]);
    }
}
