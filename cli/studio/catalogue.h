// What the page's forms are made from: the option table of every type, and the shapes of curves.
#pragma once
#include "cli/studio/project.h"

typedef struct studio_catalogue {
    studio_loader loader;
    sandbox* box;      // Has the types of the latest draft whose own types were sound, and no definitions.
    uint64_t revision; // The project's, when that was last tried.
} studio_catalogue;

void catalogue_close(studio_catalogue* catalogue);

// Answers with a Catalogue.
void catalogue_answer(studio_catalogue* catalogue, studio_project* project, studio_request* request);

// Answers with evenly spaced values of the curve that `body` holds under `curve`.
void catalogue_answer_curve(wits_document* body, studio_request* request);
