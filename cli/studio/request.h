// A request of the studio's API and its answer, apart from any socket.
#pragma once
#include "sandbox/text.h"

#include <stdint.h>

enum {
    HTTP_OK = 200,
    HTTP_BAD_REQUEST = 400,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_CONFLICT = 409,
    HTTP_TOO_LARGE = 413,
    HTTP_SERVER_ERROR = 500,
    HTTP_UNAVAILABLE = 503,
};

typedef struct studio_request {
    const char* route; // What follows `/api/`.
    const char* query; // What follows `?`, or an empty text.
    bool is_post;
    sandbox_text body;

    int status; // Zero until it is answered.
    const char* media_type;
    sandbox_text answer;
} studio_request;

// Frees the body and the answer.
void request_free(studio_request* request);

// Replaces the answer with a plain message. Returns false.
bool request_refuse(studio_request* request, int status, const char* format, ...) SANDBOX_PRINTF(3);

#define STUDIO_MAX_PARAMETER 4096

// Each reads a parameter of the address. One that is missing or faulty gives false, or else `fallback`.
bool request_text(const studio_request* request, const char* name, char text[STUDIO_MAX_PARAMETER]);
uint64_t request_whole(const studio_request* request, const char* name, uint64_t fallback);
double request_number(const studio_request* request, const char* name, double fallback);
