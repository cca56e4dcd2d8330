// The studio's HTTP server. CivetWeb's threads do the talking and the guarding, and hand each request of the API to the
// one thread that calls studio_server_serve, so nothing behind this header needs a lock.
#pragma once
#include "cli/studio/request.h"

typedef struct studio_server studio_server;

typedef void studio_handler_fn(void* user, studio_request* request);

// Listens on 127.0.0.1, on any free port if `port` is zero. Returns null after saying why not.
studio_server* studio_server_start(uint32_t port);

// Refuses all further requests. The process must end soon after.
void studio_server_stop(studio_server* server);

// The address to open, token included.
const char* studio_server_address(const studio_server* server);

// Answers one request, or returns after a short wait for one.
void studio_server_serve(studio_server* server, studio_handler_fn* handler, void* user);
