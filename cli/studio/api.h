// The studio behind its server: what it has open, and the routes that the page calls.
#pragma once
#include "cli/studio/catalogue.h"
#include "cli/studio/preview.h"
#include "cli/studio/scene.h"

// Start from zeros. It must stay where it is. For a recording, all but `tape` stay empty.
typedef struct studio {
    const char* path;
    studio_tape tape;
    studio_project project;
    studio_scene scene;
    studio_catalogue catalogue;
    studio_preview preview;
} studio;

// Opens the desc's file as a recording or as a scene. Says what is wrong before it returns false.
bool studio_open(studio* s, const sandbox_desc* desc);
void studio_close(studio* s);

// Answers a request whose route, query, method and body are filled in. `s` is the studio.
void studio_answer(void* s, studio_request* request);
