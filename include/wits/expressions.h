// Expressions, such as `health < 0.3 * max_health`: compiling one, and evaluating it for an agent.
#pragma once
#include "wits/options.h"

/// Brackets, calls, `not` and minus signs nest at most this deep, and an expression has at most this many values and
/// operators.
#define WITS_MAX_EXPRESSION_DEPTH 32
#define WITS_MAX_EXPRESSION_TERMS 256

/// Compiles a text, which is checked against the keys of `schema`, or of every loaded schema if that is zero. The
/// result serves any agent of any world, and outlasts reloads. Its memory comes from `allocator`, which may be null.
/// On failure wits_last_error gives the cause and its column.
WITS_API wits_result wits_expression_create(wits_world* world, wits_name schema, const char* text,
                                            const wits_allocator* allocator, wits_expression** expression);
WITS_API void wits_expression_destroy(wits_expression* expression);

/// The same for an element of a document. `accepts` is the WITS_TYPE_BITs that the value may have, or zero for any.
/// The result lives as long as the reader. Null, with a problem noted, if it is faulty.
WITS_API const wits_expression* wits_read_expression(wits_reader* reader, const wits_element* element, wits_name schema,
                                                     uint32_t accepts);

/// Gives its value, which has no type if it depends on a missing entity or key. Fails if the agent is not alive.
WITS_API wits_result wits_expression_evaluate(wits_world* world, const wits_expression* expression, wits_entity agent,
                                              wits_value* value);

/// Whether it holds as a condition. False if it depends on something missing, or the agent is not alive.
WITS_API bool wits_expression_holds(wits_world* world, const wits_expression* expression, wits_entity agent);

/// Writes the parts that decide it, each with what it read, such as "health 50 < 60".
WITS_API void wits_expression_explain(const wits_world* world, const wits_expression* expression, wits_entity agent,
                                      char* text, uint32_t size);

/// The names of the keys that it reads, the agent's own first, and then zero.
WITS_API wits_name wits_expression_key(const wits_expression* expression, uint32_t index);

/// The text that it was compiled from.
WITS_API const char* wits_expression_text(const wits_expression* expression);
