#include "syntax.h"

#include "../common/utf8.h"

#include <string.h>

wits_place witsi_yaml_mark_place(const yaml_graph* graph, yaml_mark_t mark)
{
    return (wits_place){graph->file, (uint32_t)mark.line + 1, (uint32_t)mark.column + 1};
}

static wits_place offset_place(const yaml_graph* graph, const char* text, size_t offset)
{
    wits_place place = {graph->file, 1, 1};
    for (size_t i = 0; i < offset; i++) {
        if (text[i] == '\n') {
            place.line++;
            place.column = 1;
        } else if (!witsi_utf8_is_continuation(text[i])) {
            place.column++;
        }
    }
    return place;
}

static const char* line_start(const char* text, uint32_t line)
{
    for (const char* end; line > 1 && (end = strchr(text, '\n')); line--) {
        text = end + 1;
    }
    return text;
}

// Whether the line has a comparison operator that YAML takes for something else, as in `op: >=`.
static bool has_bare_operator(const char* line)
{
    for (const char* at = line; *at && *at != '\n'; at++) {
        if (strncmp(at, ": >", 3) == 0 || strncmp(at, ": !=", 4) == 0) {
            return true;
        }
    }
    return false;
}

static const char* advice(const yaml_parser_t* parser, const char* line)
{
    static const char* const known[][2] = {
        {"expected ',' or ']'", "a list that opens with [ needs a comma between its items and a closing ]"},
        {"expected ',' or '}'", "a map that opens with { needs a comma between its entries and a closing }"},
        {"expected key", "the entries of one map must all have the same indentation"},
        {"expected '-'", "the items of one list must all have the same indentation"},
        {"mapping values", "check this line's indentation, and put quotes around a text that holds \": \""},
        {"expected ':'", "a key needs a colon and a space after it"},
        {"end of stream", "a closing quote is missing"},
        {"unknown escape", "inside double quotes, write a backslash twice or use / instead"},
    };
    if (has_bare_operator(line)) {
        return "put quotes around a comparison operator, as in \">=\"";
    }
    for (uint32_t i = 0; i < WITS_COUNT(known); i++) {
        if (strstr(parser->problem, known[i][0])) {
            return known[i][1];
        }
    }
    return "this is not valid YAML";
}

// Looks for a Markdown fence, a // comment or a no-break space on the lines up to `end`, and reports the first. Pasted
// text often has these, and the parser only fails on a later line.
static bool report_paste_artifact(yaml_graph* graph, const char* text, const char* end)
{
    static const char* const no_break_space = "this is a no-break space: YAML needs a plain one";
    for (const char* line = text; line <= end && *line; line += strcspn(line, "\n"), line += *line != 0) {
        const char* at = line + strspn(line, " \t");
        const char* message = NULL;
        if (strncmp(at, "```", 3) == 0) {
            message = "this is a Markdown fence: remove it, and the closing one";
        } else if (strncmp(at, "//", 2) == 0) {
            message = "a comment starts with #, not with //";
        }
        for (const char* first = at; !message && *at && *at != '\n' && *at != '#'; at += !message) {
            bool is_syntax = at == first || at[-1] == ':' || at[-1] == '-';
            message = is_syntax && strncmp(at, "\xc2\xa0", 2) == 0 ? no_break_space : NULL;
        }
        if (message) {
            witsi_yaml_error(graph, offset_place(graph, text, (size_t)(at - text)), "%s", message);
            return true;
        }
    }
    return false;
}

void witsi_yaml_syntax_error(yaml_graph* graph, const yaml_parser_t* parser, const char* text, size_t length)
{
    wits_place place = witsi_yaml_mark_place(graph, parser->problem_mark);
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem) {
        graph->result = WITS_ERROR_NO_MEMORY;
        witsi_yaml_error(graph, place, "out of memory");
        return;
    }
    if (parser->error == YAML_READER_ERROR) {
        witsi_yaml_error(graph, offset_place(graph, text, parser->problem_offset < length ? parser->problem_offset : 0),
                         "the control character 0x%02x is not allowed: is this a text file?", parser->problem_value);
        return;
    }
    const char* line = line_start(text, place.line);
    if (report_paste_artifact(graph, text, line)) {
        return;
    }
    if (parser->context && strstr(parser->context, "flow node") &&
        place.line >= offset_place(graph, text, length).line + (length && text[length - 1] != '\n')) {
        while (length > 0 && strchr(" \n", text[length - 1])) {
            length--;
        }
        witsi_yaml_error(graph, offset_place(graph, text, length),
                         "the file ends inside a list or map: a ] or } is missing");
        return;
    }
    size_t spaces = strspn(line, " -");
    if (line[spaces] == '\t' && place.column <= strspn(line, " -\t") + 1) {
        place.column = (uint32_t)spaces + 1;
        witsi_yaml_error(graph, place, "a tab is used for indentation: YAML needs spaces");
        return;
    }
    // The parser notices an unclosed bracket or quote only later, so report the place where it opens.
    wits_place opening = witsi_yaml_mark_place(graph, parser->context_mark);
    bool left_open = parser->context && (*line == 0 || strstr(parser->context, "simple key"));
    if (parser->context && !left_open && opening.line != place.line) {
        witsi_yaml_error(graph, place, "%s (%s %s from line %u)", advice(parser, line), parser->problem,
                         parser->context, opening.line);
        return;
    }
    witsi_yaml_error(graph, left_open ? opening : place, "%s (%s)", advice(parser, line), parser->problem);
}
