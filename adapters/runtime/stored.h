// What a world can change in a level, as chunks of a file. A baked level, a save and a clone all carry it this way.
#pragma once
#include "instance.h"

#define WITSI_FEATURE_TAGS "OBSTBLKRVOLSLINKFILT"

// Writes the obstacles, blockers, volumes and links, and the filters unless they are null.
void witsi_features_write(const wits_instance* instance, const witsi_nav_filters* filters, witsi_blob_writer* writer);

// A change, and the arrays that it points to.
typedef struct witsi_stored_change {
    witsi_change change;
    wits_nav_features listed;
    witsi_nav_filters* filters; // Null if the file has none.
} witsi_stored_change;

// Fills a zeroed change that gives the instance the file's features. Free it even if this fails.
wits_result witsi_features_read(const wits_instance* instance, const witsi_blob_kind* kind, witsi_blob_reader file,
                                witsi_stored_change* stored, wits_error* error);
void witsi_stored_change_free(wits_instance* instance, witsi_stored_change* stored);
