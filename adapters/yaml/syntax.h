// Puts libyaml's complaints into a designer's words.
#pragma once
#include "graph.h"

#include <yaml.h>

wits_place witsi_yaml_mark_place(const yaml_graph* graph, yaml_mark_t mark);

// Notes why the parser gave up on `text`.
void witsi_yaml_syntax_error(yaml_graph* graph, const yaml_parser_t* parser, const char* text, size_t length);
