// The studio's HTTP server. CivetWeb's threads do the talking and the guarding, and hand each request of the API to the
// one thread that calls studio_server_serve, so nothing behind this header needs a lock.
#pragma once
#include "sandbox/text.h"

#include <stdint.h>

typedef struct studio_server studio_server;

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
    const char* query;
    bool is_post;
    sandbox_text body;
    int status;
    const char* media_type; // JSON, unless the handler says otherwise.
    sandbox_text answer;
} studio_request;

typedef void studio_handler_fn(void* user, studio_request* request);

// Listens on 127.0.0.1, on any free port if `port` is zero. Returns null after saying why not.
studio_server* studio_server_start(uint32_t port);

// Refuses all further requests. The process must end soon after.
void studio_server_stop(studio_server* server);

// The address to open, token included.
const char* studio_server_address(const studio_server* server);

// Answers one request, or returns after a short wait for one.
void studio_server_serve(studio_server* server, studio_handler_fn* handler, void* user);

// Replaces the answer with a plain message. Returns false.
bool request_refuse(studio_request* request, int status, const char* format, ...) SANDBOX_PRINTF(3);

#define STUDIO_MAX_PARAMETER 4096

// Each reads a parameter of the address. One that is missing or faulty gives false, or else `fallback`.
bool request_text(const studio_request* request, const char* name, char text[STUDIO_MAX_PARAMETER]);
uint64_t request_whole(const studio_request* request, const char* name, uint64_t fallback);
double request_number(const studio_request* request, const char* name, double fallback);
