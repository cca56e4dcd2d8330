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

// The number that a bool, int, float or enum holds.
double witsi_value_number(const wits_value* value);

void witsi_value_describe(const witsi_base* base, const wits_value* value, char* text, size_t size);
