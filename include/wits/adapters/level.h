// Gathers level files and boxes into one mesh, in metres with Y up. Link wits::level.
//
// A failed call leaves the level as it was, and writes the cause to `error` unless that is null.
#pragma once
#include "wits/adapters/mesh.h"

typedef struct wits_level wits_level;

/// A level file has at most this many bytes, and a grid map this many cells on a side.
#define WITS_MAX_LEVEL_BYTES 1073741824
#define WITS_MAX_GRID_SIDE 4096
#define WITS_MAX_FACE_CORNERS 1024   ///< In an OBJ.
#define WITS_MAX_MODEL_NODES 1000000 ///< In a glTF.
#define WITS_MAX_MODEL_DEPTH 256     ///< Nodes within nodes.

enum { WITS_UP_FROM_FILE, WITS_UP_X, WITS_UP_Y, WITS_UP_Z };

/// An empty level, or null when memory runs out.
WITS_API wits_level* wits_level_create(void);
WITS_API void wits_level_destroy(wits_level* level);

/// Adds an OBJ, glTF, GLB or FBX file, or a Moving AI `.map` grid. The error's text starts with the path.
/// `scale` is metres per unit of the file and replaces the file's own unit; zero keeps that. `up` is a WITS_UP_.
/// A grid's cell (x, y) is the floor from (x, 0, y) to (x + 1, 0, y + 1), with walls 3 m high around the open cells.
WITS_API wits_result wits_level_add_file(wits_level* level, const char* path, float scale, uint32_t up,
                                         wits_error* error);

/// Adds a Moving AI grid from memory. `name` stands for it in errors.
WITS_API wits_result wits_level_add_grid(wits_level* level, const char* name, const char* text, size_t length,
                                         wits_error* error);

WITS_API wits_result wits_level_add_box(wits_level* level, wits_box box, wits_error* error);

/// Adds a copy of a mesh, moved by `offset`. It must not be this level's own.
WITS_API wits_result wits_level_add_mesh(wits_level* level, const wits_mesh* mesh, wits_vec3 offset, wits_error* error);

/// Repeats what the level holds side by side, `columns` times along X and `rows` times along Z.
WITS_API wits_result wits_level_tile(wits_level* level, uint32_t columns, uint32_t rows, wits_error* error);

/// Valid until the level next changes.
WITS_API const wits_mesh* wits_level_mesh(const wits_level* level);

/// All zeros for an empty level.
WITS_API wits_box wits_level_bounds(const wits_level* level);
