// Reads a verb's flags, and prints its help.
#include "cli/cli.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 64, MOST_FLAGS = 64 };

// The edits that turn one into the other, where swapping two neighbours is one.
static size_t edit_distance(const char* a, const char* b)
{
    uint8_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    size_t rows = strnlen(a, LONGEST_NAME), columns = strnlen(b, LONGEST_NAME);
    for (size_t i = 0; i <= rows; i++) {
        for (size_t k = 0; k <= columns; k++) {
            size_t best = i && k ? cost[i - 1][k - 1] + (size_t)(a[i - 1] != b[k - 1]) : i + k;
            best = i && cost[i - 1][k] + 1u < best ? cost[i - 1][k] + 1u : best;
            best = k && cost[i][k - 1] + 1u < best ? cost[i][k - 1] + 1u : best;
            bool swapped = i > 1 && k > 1 && a[i - 1] == b[k - 2] && a[i - 2] == b[k - 1];
            cost[i][k] = (uint8_t)(swapped && cost[i - 2][k - 2] + 1u < best ? cost[i - 2][k - 2] + 1u : best);
        }
    }
    return cost[rows][columns];
}

const char* cli_nearest(const char* name, const char* const* valid, uint32_t count)
{
    const char* nearest = NULL;
    size_t least = strlen(name) / 3 + 2;
    for (uint32_t i = 0; i < count; i++) {
        size_t distance = edit_distance(name, valid[i]);
        if (distance < least) {
            least = distance;
            nearest = valid[i];
        }
    }
    return nearest;
}

static _Noreturn void print_help(const cli_verb* verb, const cli_flag* flags, uint32_t flag_count)
{
    printf("Usage: wits %s %s%s\n\n%s.\n", verb->name, verb->operands, flag_count ? " [options]" : "", verb->summary);
    if (verb->details) {
        printf("%s\n", verb->details);
    }
    printf("\n");
    for (uint32_t i = 0; i < flag_count; i++) {
        char usage[LONGEST_NAME];
        snprintf(usage, sizeof usage, "--%s %s", flags[i].name, flags[i].placeholder ? flags[i].placeholder : "");
        printf("  %-16s %s\n", usage, flags[i].help);
    }
    printf("  %-16s %s\n", "--help", "Show this");
    exit(CLI_OK);
}

static const cli_flag* find_flag(const cli_verb* verb, const cli_flag* flags, uint32_t count, const char* argument)
{
    char name[LONGEST_NAME];
    const char* start = argument + strspn(argument, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    const char* names[MOST_FLAGS];
    count = count < MOST_FLAGS ? count : MOST_FLAGS;
    for (uint32_t i = 0; i < count; i++) {
        names[i] = flags[i].name;
        if (start == argument + 2 && strcmp(name, names[i]) == 0) {
            return &flags[i];
        }
    }
    const char* nearest = cli_nearest(name, names, count);
    exit(nearest ? cli_error("unknown option \"%s\"; did you mean \"--%s\"?", argument, nearest)
                 : cli_error("unknown option \"%s\"; `wits %s --help` lists them", argument, verb->name));
}

static void read_number(const cli_flag* flag, const char* text)
{
    double number = 0;
    bool valid = wits_parse_number(text, strlen(text), &number);
    if (flag->type == CLI_WHOLE) {
        errno = 0;
        *(uint64_t*)flag->value = strtoull(text, NULL, 10);
        valid = valid && errno == 0 && text[strspn(text, "0123456789")] == 0;
    } else {
        *(double*)flag->value = number;
    }
    const char* noun = flag->type == CLI_WHOLE ? "a whole number" : "a number";
    if (flag->min < flag->max && (!valid || number < flag->min || number > flag->max)) {
        exit(cli_error("--%s takes %s from %.15g to %.15g, not \"%s\"", flag->name, noun, flag->min, flag->max, text));
    }
    if (!valid) {
        exit(cli_error("--%s takes %s, not \"%s\"", flag->name, noun, text));
    }
}

static void read_flag(const cli_flag* flag, const char* text)
{
    if (flag->type == CLI_SWITCH ? text != NULL : !text) {
        exit(text ? cli_error("--%s takes no value", flag->name)
                  : cli_error("--%s needs a value: --%s %s", flag->name, flag->name, flag->placeholder));
    }
    cli_texts* texts = flag->value;
    if (!text) {
        *(bool*)flag->value = true;
    } else if (flag->type == CLI_TEXT) {
        *(const char**)flag->value = text;
    } else if (flag->type != CLI_TEXTS) {
        read_number(flag, text);
    } else if (texts->count < CLI_MAX_TEXTS) {
        texts->items[texts->count++] = text;
    } else {
        exit(cli_error("--%s can be given at most %d times", flag->name, CLI_MAX_TEXTS));
    }
}

// `-` and negative numbers are operands.
static bool is_flag(const char* argument)
{
    return argument[0] == '-' && argument[1] && !strchr("0123456789.", argument[1]);
}

uint32_t cli_parse(const cli_verb* verb, const cli_flag* flags, uint32_t flag_count, int count, char** arguments)
{
    uint32_t operands = 0;
    bool flags_ended = false;
    for (int i = 0; i < count; i++) {
        char* argument = arguments[i];
        if (flags_ended || !is_flag(argument)) {
            arguments[operands++] = argument;
        } else if (!strcmp(argument, "--")) {
            flags_ended = true;
        } else if (!strcmp(argument, "--help") || !strcmp(argument, "-h")) {
            print_help(verb, flags, flag_count);
        } else {
            const cli_flag* flag = find_flag(verb, flags, flag_count, argument);
            const char* joined = strchr(argument, '=');
            bool takes_next = flag->type != CLI_SWITCH && i + 1 < count && strncmp(arguments[i + 1], "--", 2) != 0;
            read_flag(flag, joined ? joined + 1 : takes_next ? arguments[++i] : NULL);
        }
    }
    if (operands > verb->max_operands) {
        exit(cli_error("unexpected \"%s\"; the usage is `wits %s %s`", arguments[verb->max_operands], verb->name,
                       verb->operands));
    }
    if (operands < verb->min_operands) {
        exit(cli_error("the usage is `wits %s %s`; --help tells more", verb->name, verb->operands));
    }
    return operands;
}
