// Options that have no effect where they stand: the rules that say so, and the pass that applies them.
#pragma once
#include "sandbox/reading.h"

// Lists of words are written "a|b".
//
// `when` holds conditions, apart by spaces, that must all be true for the warning:
//   name=a|b, name!=a|b  The option is, or is not, one of these. `-` stands for left out and `*` for any value. An item
//                        such as {key: home} counts as its type's name. Nothing is known of a value that is bound.
//   a<=b                 Each is a number or an option, which counts as 0 when it is left out.
// Some names stand for what is around the options:
//   @type     The item's type.
//   @in       What holds it: tree, behavior, expression, composite, or fallback for a behavior written there.
//   @key      The type of the key that the option `key` names.
//   @has:WORD `true` if that word is written anywhere in it, and else `false`. @file:WORD asks that of all the files.
typedef struct option_rule {
    const char* owner;   // A sort, such as "test", or a table, such as "mover".
    const char* options; // Each that is given is warned of. Null warns of the item itself.
    const char* when;
    const char* reason; // Follows "has no effect here: ", or for an item is the whole warning.
} option_rule;

extern const option_rule option_rules[];
extern const uint32_t option_rule_count;

void lint_options(reading* r);
