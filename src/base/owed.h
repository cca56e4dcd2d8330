// How each feature reports what it awaits from the host.
#pragma once
#include "wits/save.h"

typedef struct witsi_owed_visitor {
    void (*visit)(void* context, const wits_owed* owed);
    void* context;
} witsi_owed_visitor;

static inline void witsi_owe(const witsi_owed_visitor* visitor, wits_owed owed)
{
    visitor->visit(visitor->context, &owed);
}
