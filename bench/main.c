// wits-bench: runs rows, and prints each beside its baseline.
#include "bench.h"
#include "bench_rows.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct row {
    const char* symbol;
    bool (*run)(const bench_options* options, bench_result* result);
} row;

#define DECLARE_ROW(name) BENCH_ROW(name);
#define LIST_ROW(name) {#name, bench_row_##name},
BENCH_EACH_ROW(DECLARE_ROW)
static const row rows[] = {BENCH_EACH_ROW(LIST_ROW){NULL, NULL}};

#define MAX_AGENTS 1000000

static const char* name_of(const row* r)
{
    static char name[64];
    snprintf(name, sizeof name, "%s", r->symbol);
    for (char* underscore; (underscore = strchr(name, '_'));) {
        *underscore = '-';
    }
    return name;
}

static void print_usage(FILE* stream)
{
    fputs("usage: wits-bench [NAME...] [options]\n\n"
          "Measures wits against what one would write or pick instead. With no name it runs every row.\n\n"
          "  --level FILE    The level to tile, in place of the dungeon\n"
          "  --json          One JSON object for each row\n"
          "  --variant NAME  One of the row's other cases\n"
          "  --agents N      In place of the row's own number\n"
          "  --cpu-time      Count this thread's processor time, for tuning one thread on a busy machine\n\nRows:",
          stream);
    for (const row* r = rows; r->run; r++) {
        fprintf(stream, " %s", name_of(r));
    }
    fputc('\n', stream);
}

static int refuse(const char* what, const char* argument)
{
    fprintf(stderr, "wits-bench: %s: %s\n\n", what, argument);
    print_usage(stderr);
    return 2;
}

static void print_json_text(const char* key, const char* text)
{
    printf("\"%s\": \"", key);
    for (const unsigned char* c = (const unsigned char*)text; c && *c; c++) {
        printf(*c < ' ' || *c == '"' || *c == '\\' ? "\\u%04x" : "%c", *c);
    }
    fputs("\", ", stdout);
}

static void print_json_number(const char* key, double number)
{
    printf(isfinite(number) ? "\"%s\": %.6g, " : "\"%s\": null, ", key, number);
}

static void print_result(const char* name, const bench_result* result, bool json)
{
    double ratio = result->baseline / result->ours;
    if (json) {
        putchar('{');
        print_json_text("name", name);
        print_json_text("unit", result->unit);
        print_json_text("note", result->note);
        print_json_number("ours", result->ours);
        print_json_number("baseline", result->baseline);
        print_json_number("ratio", ratio);
        printf("\"same_results\": %s}\n", result->same_results ? "true" : "false");
    } else {
        printf("%-14s %10.4g %10.4g %8.2f  %-12s  %s%s%s\n", name, result->ours, result->baseline, ratio,
               result->same_results ? "yes" : "NO", result->unit, result->note[0] ? "; " : "", result->note);
    }
    fflush(stdout);
}

// `chosen` has a flag for each row. Returns the exit status, which is 1 if any results differ.
static int run_rows(const bool* chosen, bool all, const bench_options* options, bool json)
{
    if (!json) {
        printf("%-14s %10s %10s %8s  %-12s  %s\n", "row", "ours", "baseline", "ratio", "same_results", "unit");
        fflush(stdout);
    }
    int status = 0;
    for (const row* r = rows; r->run; r++) {
        bench_result result = {.unit = ""};
        if (!all && !chosen[r - rows]) {
            continue;
        }
        if (r->run(options, &result)) {
            print_result(name_of(r), &result, json);
            status |= !result.same_results;
        } else if (!all) {
            return refuse("this row has no such variant", options->variant);
        }
    }
    return status;
}

int main(int count, char** arguments)
{
    bench_options options = {0};
    bool chosen[WITS_COUNT(rows)] = {0}, all = true, json = false;
    for (int i = 1; i < count; i++) {
        const char* argument = arguments[i];
        bool has_value = i + 1 < count;
        if (strcmp(argument, "--help") == 0) {
            print_usage(stdout);
            return 0;
        }
        if (strcmp(argument, "--json") == 0) {
            json = true;
        } else if (strcmp(argument, "--cpu-time") == 0) {
            bench_use_cpu_time();
        } else if (has_value && strcmp(argument, "--level") == 0) {
            options.level = arguments[++i];
        } else if (has_value && strcmp(argument, "--variant") == 0) {
            options.variant = arguments[++i];
        } else if (has_value && strcmp(argument, "--agents") == 0) {
            char* end;
            long agents = strtol(arguments[++i], &end, 10);
            if (*end || agents < 1 || agents > MAX_AGENTS) {
                return refuse("--agents takes a number from 1 to a million", arguments[i]);
            }
            options.agents = (uint32_t)agents;
        } else {
            const row* r = rows;
            while (r->run && strcmp(name_of(r), argument) != 0) {
                r++;
            }
            if (!r->run) {
                return refuse(argument[0] == '-' ? "unknown option, or one without its value" : "unknown row",
                              argument);
            }
            chosen[r - rows] = true;
            all = false;
        }
    }
    return run_rows(chosen, all, &options, json);
}
