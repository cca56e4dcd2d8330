// Documents: the lists, maps and texts that definitions are written in, each with its place in a file.
//
// The YAML adapter makes one from files, wits_document_unbake from baked bytes, and a host may build its own.
// A document also collects the problems that its readers find.
#pragma once
#include "wits/base.h"

typedef struct wits_document wits_document;

/// Maps and lists nest at most this deep.
#define WITS_MAX_NESTING 512

typedef struct wits_place {
    const char* file;      ///< Null when unknown.
    uint32_t line, column; ///< From 1, with columns in characters. Zero when unknown.
} wits_place;

enum { WITS_ELEMENT_NULL, WITS_ELEMENT_SCALAR, WITS_ELEMENT_LIST, WITS_ELEMENT_MAP };

/// Read its fields freely. It lives as long as its document.
typedef struct wits_element {
    uint32_t kind;
    wits_bool quoted; ///< A quoted scalar is never a number or a boolean.
    const char* text; ///< A scalar's text. Empty for the other kinds.
    const char* key;  ///< Its key in the map that holds it. Empty elsewhere.
    wits_place place;
    wits_place key_place;
    const struct wits_element* first; ///< A list's or map's first child.
    const struct wits_element* next;  ///< The next child of its parent, or the next root.
    uint32_t count;                   ///< The number of children.
    uint32_t depth;                   ///< Zero for a root.
} wits_element;

typedef struct wits_problem {
    wits_place place;
    const char* message;
    wits_bool is_warning;
    uint32_t reserved;
} wits_problem;

/// `allocator` may be null. Returns null when memory runs out.
WITS_API wits_document* wits_document_create(const wits_allocator* allocator);
WITS_API void wits_document_destroy(wits_document* document);

/// Keeps a file's text, so that problems can quote their line. Returns the copy of `path` to use in places.
WITS_API const char* wits_document_add_source(wits_document* document, const char* path, const char* text,
                                              size_t length);

/// The path of each source in turn, then null.
WITS_API const char* wits_document_source(const wits_document* document, uint32_t index);

/// Appends a childless copy of `element` to `parent`, or as a root when that is null. Each file is one root.
/// Returns null, and reports a problem, when memory runs out or the nesting is too deep.
WITS_API const wits_element* wits_document_add(wits_document* document, const wits_element* parent,
                                               const wits_element* element);

/// The first root, or null.
WITS_API const wits_element* wits_document_roots(const wits_document* document);

/// The child of a map with that key. Null if there is none, or if `map` is null or not a map.
WITS_API const wits_element* wits_element_find(const wits_element* map, const char* key);

/// Each reads a scalar as files spell it, whatever the locale, and returns whether it is of that type.
WITS_API bool wits_element_number(const wits_element* element, double* number);
WITS_API bool wits_element_bool(const wits_element* element, bool* value);
WITS_API bool wits_element_vector(const wits_element* element, wits_vec3* vector);

/// Reads a finite decimal number that fills all `length` bytes, whatever the locale.
WITS_API bool wits_parse_number(const char* text, size_t length, double* number);

/// Notes a problem. The same problem at the same place is kept once.
WITS_API void wits_document_error(wits_document* document, wits_place place, const char* message);
WITS_API void wits_document_warning(wits_document* document, wits_place place, const char* message);

/// Notes the error `unknown WHAT "name"`, with the nearest of the valid names.
WITS_API void wits_document_unknown(wits_document* document, wits_place place, const char* what, const char* name,
                                    const char* const* valid, uint32_t valid_count);

/// How often an error was noted. It rises with each, even one that was kept already.
WITS_API uint32_t wits_document_error_count(const wits_document* document);

/// The errors and warnings so far, by file and line. Valid until the next one is noted.
WITS_API const wits_problem* wits_document_problems(wits_document* document, uint32_t* count);

/// Writes each problem as `file:line:column: message`, then its line and a caret.
WITS_API bool wits_document_write_problems(wits_document* document, wits_write_fn* write, void* user);

/// Writes the document as versioned, checksummed bytes, which a game can load with the core alone.
WITS_API wits_result wits_document_bake(const wits_document* document, wits_write_fn* write, void* user);

/// Appends the roots of baked bytes. Faulty bytes add nothing, and are noted as a problem.
WITS_API wits_result wits_document_unbake(wits_document* document, const void* bytes, size_t size);
