// Reads YAML and JSON into documents, with libyaml. Link wits::yaml.
//
// Files may be UTF-8, UTF-16 or Latin-1, with any line ends. Aliases and merge keys are expanded. A section whose name
// starts with `x-` is left out, so that it can hold anchors.
#pragma once
#include "wits/document.h"

/// Limits on a file and all that it includes, taken together.
#define WITS_YAML_MAX_BYTES 33554432 ///< Of the files, and again of the text that aliases add.
#define WITS_YAML_MAX_VALUES 4000000 ///< Scalars, lists and maps, with those that aliases add.
#define WITS_YAML_MAX_FILES 1024
#define WITS_YAML_MAX_INCLUDE_DEPTH 32
#define WITS_YAML_MAX_PATH 4096

/// Adds a file to the document, after the files that it includes. Each problem is noted in the document.
WITS_API wits_result wits_yaml_read_file(wits_document* document, const char* path);

/// The same for text in memory. `path` names it in problems, and its includes are found relative to that.
WITS_API wits_result wits_yaml_read_text(wits_document* document, const char* path, const char* text, size_t length);

/// An editor's unsaved text of a file, which need not exist.
typedef struct wits_yaml_draft {
    const char* path;
    const char* text;
    uint64_t length;
} wits_yaml_draft;

/// Like wits_yaml_read_file, with each draft read in place of its file.
WITS_API wits_result wits_yaml_read_drafts(wits_document* document, const char* path, const wits_yaml_draft* drafts,
                                           uint32_t draft_count);

/// Writes the path that a scalar names: relative to the file that holds it, with backslashes as separators too.
/// If it is no path, notes that in the document and returns false.
WITS_API bool wits_yaml_path(wits_document* document, const wits_element* element, char* path, size_t size);
