// What the parser of expressions shares with the part that resolves their names and checks their types.
#pragma once
#include "base/values.h"
#include "blackboard/expression.h"

typedef struct witsi_expression_compiler {
    wits_reader* reader;
    const wits_element* element;
    uint32_t flags;
    bool failed; // Only the first fault is reported, since the rest tend to follow from it.
} witsi_expression_compiler;

// A term with where its text starts, for errors. The term is null after a fault.
typedef struct witsi_parsed {
    const witsi_expr* term;
    const char* at;
} witsi_parsed;

// Notes an error with its caret at `at`, which points into the element's text. Returns null.
const witsi_expr* witsi_expression_fail(witsi_expression_compiler* compiler, const char* at, const char* format, ...)
    WITSI_PRINTF(3);

// A copy in the reader's arena, with its size filled in.
const witsi_expr* witsi_expr_new(witsi_expression_compiler* compiler, const char* at, witsi_expr term);

// What a word stands for. `beside` is the term that it is compared with, or null.
const witsi_expr* witsi_expr_resolve(witsi_expression_compiler* compiler, const char* at, const char* word,
                                     const witsi_expr* beside);
const witsi_expr* witsi_expr_member(witsi_expression_compiler* compiler, witsi_parsed owner, const char* at,
                                    const char* word);
// An operator or function with as many operands as it takes.
const witsi_expr* witsi_expr_apply(witsi_expression_compiler* compiler, const char* at, uint32_t op,
                                   const witsi_parsed* operands);
// The term as a value of one of those types. A key becomes the test that it is set, if only a truth will do.
const witsi_expr* witsi_expr_require(witsi_expression_compiler* compiler, witsi_parsed operand, uint32_t accepts,
                                     const char* who);
