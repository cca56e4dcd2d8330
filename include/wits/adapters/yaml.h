// Reads YAML and JSON into documents, with libyaml. Link wits::yaml.
#pragma once
#include "wits/document.h"

/// Adds a file to the document, after the files that it includes. Each problem is noted in the document.
WITS_API wits_result wits_yaml_read_file(wits_document* document, const char* path);

/// The same for text in memory. `path` names it in problems, and its includes are found relative to that.
WITS_API wits_result wits_yaml_read_text(wits_document* document, const char* path, const char* text, size_t length);
