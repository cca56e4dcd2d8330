// Values of the blackboard's types.
#pragma once
#include "base/base.h"

enum {
    WITSI_OP_IS_SET,
    WITSI_OP_IS_NOT_SET,
    WITSI_OP_EQUAL,
    WITSI_OP_NOT_EQUAL,
    WITSI_OP_LESS,
    WITSI_OP_LESS_EQUAL,
    WITSI_OP_GREATER,
    WITSI_OP_GREATER_EQUAL,
    WITSI_OP_CONTAINS,
    WITSI_OP_NOT_CONTAINS,
};

#define WITSI_OP_CHOICES "is_set|is_not_set|==|!=|<|<=|>|>=|contains|not_contains"

// The types that use a value's `integer`, `name` and `vector`.
#define WITSI_TYPES_INTEGER                                                                                            \
    (WITS_TYPE_BIT(WITS_TYPE_BOOL) | WITS_TYPE_BIT(WITS_TYPE_INT) | WITS_TYPE_BIT(WITS_TYPE_ENUM))
#define WITSI_TYPES_NAMED                                                                                              \
    (WITS_TYPE_BIT(WITS_TYPE_ENUM) | WITS_TYPE_BIT(WITS_TYPE_STRING) | WITS_TYPE_BIT(WITS_TYPE_NAME) |                 \
     WITS_TYPE_BIT(WITS_TYPE_KIND))
#define WITSI_TYPES_TRIPLE (WITS_TYPE_BIT(WITS_TYPE_VECTOR) | WITS_TYPE_BIT(WITS_TYPE_ROTATION))

// The type that a name in a file stands for, or WITS_TYPE_NONE.
uint32_t witsi_type_from_name(const char* name);

// Refuses an unknown type or a non-finite number, and zeroes the fields that the type does not use.
wits_result witsi_value_accept(witsi_base* base, wits_value* value);

// The types that can stand in for this one: the numbers, the names, or else itself.
uint32_t witsi_type_family(uint32_t type);

// The number that a bool, int, float or enum holds.
double witsi_value_number(const wits_value* value);

// Gives a bool, int or float the nearest value that it can hold.
void witsi_value_store_number(wits_value* value, double number);
float witsi_nearest_float(double value);
int32_t witsi_nearest_int(double value);

// Conditions take numbers that differ by no more than this to be equal.
#define WITSI_KEY_TOLERANCE 0.0001
// Equality as conditions see it. Both are of one key type, or unset.
bool witsi_values_match(const wits_value* a, const wits_value* b);

void witsi_value_describe(const witsi_base* base, const wits_value* value, char* text, size_t size);
