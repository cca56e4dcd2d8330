// What the page is told of one moment of the tape. Each answers the request from the recording's current frame, whose
// number is `frame`.
#pragma once
#include "cli/studio/request.h"
#include "cli/studio/tape.h"

// Answers with a Frame. `length` is the scene's, and `breakpoint` the index of the one that was hit, or UINT32_MAX.
void frame_answer(const studio_tape* tape, uint32_t frame, double length, uint32_t breakpoint, studio_request* request);

// Answers with the triangles of the parameter `kind`: two counts, the vertices and the indices, as this machine has
// them.
void frame_answer_scenery(wits_recording* recording, studio_request* request);

// Answers with a list of Answers.
void frame_answer_why(wits_recording* recording, uint32_t frame, studio_request* request);

// The index of the first of a list of breakpoints that the frame's events hit, or UINT32_MAX.
uint32_t frame_find_breakpoint(wits_recording* recording, uint32_t frame, const wits_element* breakpoints);
