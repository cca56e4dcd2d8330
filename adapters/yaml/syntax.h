// Turns libyaml's errors into messages that tell a designer what to fix.
#pragma once
#include "graph.h"

#include <yaml.h>

wits_place witsi_yaml_mark_place(const yaml_graph* graph, yaml_mark_t mark);

// Reports why the parser failed on `text`.
void witsi_yaml_syntax_error(yaml_graph* graph, const yaml_parser_t* parser, const char* text, size_t length);
