// A query's parameters: declaring them, giving them values, and filling those into its options.
#pragma once
#include "query/definition.h"

// Reads a query's `params` into it, and returns the scope that `$name` refers to.
witsi_scope witsi_params_read(wits_reader* reader, const wits_element* element, witsi_query* query);

// The index of a parameter, or the number of parameters if there is none of that name.
uint32_t witsi_param_index(const witsi_query* query, wits_name name);

// Checks the name of a request's parameter and, unless `value` is null, that the value fits everywhere it is used.
wits_result witsi_param_check(witsi_base* base, const witsi_definition* query, wits_name name, const wits_value* value);

// Whether the number fits each option that is bound to the parameter. If not, `why` names the option and its limit.
bool witsi_param_fits(const witsi_query* query, uint32_t index, double value, char* why, size_t size);

// Writes the options of each node that has parameters into `bound`, which has room for query->bound_size bytes.
void witsi_params_apply(const witsi_query* query, const double* values, uint8_t* bound);
