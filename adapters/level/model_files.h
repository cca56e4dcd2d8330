#pragma once
#include "formats.h"

#include <assimp/cfileio.h>

typedef struct witsi_model_files {
    struct aiFileIO io; // First, so that Assimp's pointer is ours.
    const witsi_level_source* source;
    bool found_lfs_pointer;
} witsi_model_files;

witsi_model_files witsi_model_files_for(const witsi_level_source* source);
