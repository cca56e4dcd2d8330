#include "cli/studio/request.h"

#include "wits/adapters/yaml.h"

#include <civetweb.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void request_free(studio_request* request)
{
    sandbox_text_free(&request->body);
    sandbox_text_free(&request->answer);
}

bool request_refuse(studio_request* request, int status, const char* format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    sandbox_text_free(&request->answer);
    sandbox_text_add(&request->answer, message);
    request->status = status;
    request->media_type = "text/plain; charset=utf-8";
    return false;
}

bool request_text(const studio_request* request, const char* name, char text[STUDIO_MAX_PARAMETER])
{
    return mg_get_var(request->query, strlen(request->query), name, text, STUDIO_MAX_PARAMETER) > 0;
}

uint64_t request_whole(const studio_request* request, const char* name, uint64_t fallback)
{
    char text[STUDIO_MAX_PARAMETER];
    bool is_whole = request_text(request, name, text) && strspn(text, "0123456789") == strlen(text);
    return is_whole ? strtoull(text, NULL, 10) : fallback;
}

double request_number(const studio_request* request, const char* name, double fallback)
{
    char text[STUDIO_MAX_PARAMETER];
    double number;
    return request_text(request, name, text) && wits_parse_number(text, strlen(text), &number) ? number : fallback;
}
