// exp, log and pow that give the same bits on every platform, which the C library's do not.
// Each is within 0.6 of a unit in the last place of the exact result. No argument may be NaN.
#pragma once

float witsi_exp(float x);
// The natural logarithm. `x` is finite and above 0.
float witsi_log(float x);
// `base` is finite and at least 0, and `exponent` is finite and above 0.
float witsi_pow(float base, float exponent);
// The nth root of a finite number that is at least 0. It takes a double, since a long product underflows a float.
float witsi_root(double value, unsigned n);
