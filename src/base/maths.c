// Trigonometry that gives the same bits on every platform, as the C library's does not. It uses short series in double
// precision, which leave the float results within one unit in the last place.
#include "base/maths.h"

static double sine_series(double x)
{
    double square = x * x;
    return x * (1 + square * (-1.0 / 6 + square * (1.0 / 120 + square * (-1.0 / 5040 + square * (1.0 / 362880)))));
}

static double cosine_series(double x)
{
    double square = x * x;
    double tail = -1.0 / 720 + square * (1.0 / 40320 + square * (-1.0 / 3628800));
    return 1 + square * (-0.5 + square * (1.0 / 24 + square * tail));
}

// Reduces an angle to 0..360. One too large to keep a fraction of a turn, or one that is not finite, counts as zero.
static double reduce_degrees(double degrees)
{
    return fabs(degrees) < 1e15 ? degrees - 360 * floor(degrees / 360) : 0;
}

// Splits the angle into whole quarter turns and a rest of at most 45 degrees, where the series converge quickly.
static float sine_of(double degrees)
{
    degrees = reduce_degrees(degrees);
    int quarter = (int)(degrees / 90 + 0.5);
    double rest = (degrees - 90 * quarter) * (WITSI_PI / 180);
    double size = quarter % 2 == 0 ? sine_series(rest) : cosine_series(rest);
    return (float)(quarter % 4 < 2 ? size : 0 - size);
}

float witsi_sin_degrees(float degrees)
{
    return sine_of(degrees);
}

float witsi_cos_degrees(float degrees)
{
    return sine_of((double)degrees + 90);
}

// The arctangent of a slope from 0 to 1. Above 22.5 degrees it is measured from 45, to keep the series short.
static double degrees_of_slope(double slope)
{
    bool steep = slope > 0.41421356237309503;
    double x = steep ? (slope - 1) / (slope + 1) : slope;
    double square = x * x;
    double tail = 1.0 / 9 - square * (1.0 / 11 - square * (1.0 / 13 - square * (1.0 / 15 - square * (1.0 / 17))));
    double radians = x * (1 - square * (1.0 / 3 - square * (1.0 / 5 - square * (1.0 / 7 - square * tail))));
    return (steep ? 45 : 0) + radians * (180 / WITSI_PI);
}

float witsi_atan2_degrees(float y, float x)
{
    double rise = fabsf(y);
    double run = fabsf(x);
    if (rise == 0 && run == 0) {
        return 0;
    }
    double degrees = rise <= run ? degrees_of_slope(rise / run) : 90 - degrees_of_slope(run / rise);
    degrees = x < 0 ? 180 - degrees : degrees;
    return (float)(y < 0 ? -degrees : degrees);
}

float witsi_wrap_degrees(float degrees)
{
    if (degrees > -180 && degrees <= 180) {
        return degrees;
    }
    double turned = reduce_degrees(degrees);
    return (float)(turned > 180 ? turned - 360 : turned);
}

wits_vec3 witsi_turn(wits_vec3 v, float degrees)
{
    float sine = witsi_sin_degrees(degrees);
    float cosine = witsi_cos_degrees(degrees);
    return (wits_vec3){v.x * cosine + v.z * sine, v.y, v.z * cosine - v.x * sine};
}

wits_vec3 wits_yaw_direction(float yaw)
{
    return (wits_vec3){witsi_sin_degrees(yaw), 0, witsi_cos_degrees(yaw)};
}

float wits_direction_yaw(wits_vec3 direction)
{
    return witsi_atan2_degrees(direction.x, direction.z);
}
