// The errors and warnings that a document collects, and how they are shown.
#include "base/document.h"
#include "base/text.h"

#define WITSI_MOST_PROBLEMS 1000u
// A long line is shown as a window of this many characters on each side of the caret.
#define WITSI_QUOTED_REACH 100u

// Problems are ordered by file, in the order of reading, and then by line and column.
static bool comes_after(const wits_document* document, wits_place a, wits_place b)
{
    if (a.file != b.file) {
        const witsi_source_file *first = witsi_document_source(document, a.file),
                                *second = witsi_document_source(document, b.file);
        return first && (!second || first > second);
    }
    return a.line != b.line ? a.line > b.line : a.column > b.column;
}

static bool has_problem(const wits_document* document, wits_place place, const char* message)
{
    for (uint32_t i = 0; i < document->problems.count; i++) {
        const wits_problem* problem = &document->problems.items[i];
        if (problem->place.line == place.line && problem->place.column == place.column &&
            problem->place.file == place.file && strcmp(problem->message, message) == 0) {
            return true;
        }
    }
    return false;
}

// Inserts a problem in order, unless the same one is there already.
static void add_problem(wits_document* document, wits_place place, const char* message, bool is_warning)
{
    // Warnings leave room for the errors, which matter more.
    if (document->problems.count >= (is_warning ? WITSI_MOST_PROBLEMS / 2 : WITSI_MOST_PROBLEMS)) {
        document->problems_left_out = true;
        return;
    }
    // The path may belong to a world that the document outlives.
    const witsi_source_file* source = witsi_document_source(document, place.file);
    if (source) {
        place.file = source->path;
    } else if (place.file) {
        place.file = witsi_arena_text(&document->memory, &document->arena, place.file, strlen(place.file));
    }
    if (has_problem(document, place, message)) {
        return;
    }
    const char* kept = witsi_arena_text(&document->memory, &document->arena, message, strlen(message));
    if (!kept || !WITSI_RESERVE(&document->memory, document->problems, document->problems.count + 1)) {
        document->problems_left_out = true;
        return;
    }
    wits_problem* problems = document->problems.items;
    uint32_t at = document->problems.count++;
    for (; at > 0 && comes_after(document, problems[at - 1].place, place); at--) {
        problems[at] = problems[at - 1];
    }
    problems[at] = (wits_problem){place, kept, is_warning, 0};
}

void wits_document_error(wits_document* document, wits_place place, const char* message)
{
    document->error_count++;
    add_problem(document, place, message, false);
}

void wits_document_warning(wits_document* document, wits_place place, const char* message)
{
    add_problem(document, place, message, true);
}

void wits_document_unknown(wits_document* document, wits_place place, const char* what, const char* name,
                           const char* const* valid, uint32_t valid_count)
{
    witsi_suggestion suggestion = {.wrong = name};
    for (uint32_t i = 0; i < valid_count && !document->problems_left_out; i++) {
        witsi_suggestion_offer(&suggestion, valid[i]);
    }
    char text[512];
    witsi_suggestion_describe(&suggestion, what, text, sizeof text);
    wits_document_error(document, place, text);
}

uint32_t wits_document_error_count(const wits_document* document)
{
    return document->error_count;
}

const wits_problem* wits_document_problems(wits_document* document, uint32_t* count)
{
    *count = document->problems.count;
    return document->problems.items;
}

// The start of a line, counted from 1, or null.
static const char* source_line(const witsi_source_file* source, uint32_t number)
{
    const char *line = source->text, *end = source->text + source->length;
    for (; line && number > 1; number--) {
        line = memchr(line, '\n', (size_t)(end - line));
        line = line ? line + 1 : NULL;
    }
    return line;
}

static void advance_place(wits_place* place, char passed)
{
    place->line += passed == '\n';
    place->column = passed == '\n' ? 1 : place->column + (((uint8_t)passed & 0xc0) != 0x80);
}

// The file may spell the text with quotes, escapes and line breaks, so this finds each of its characters there in turn.
wits_place witsi_place_in_text(const wits_document* document, const wits_element* element, const char* at)
{
    wits_place place = element->place, counted = element->place;
    const witsi_source_file* source = witsi_document_source(document, place.file);
    const char* spelled = source && place.line > 0 && place.column > 0 ? source_line(source, place.line) : NULL;
    const char* end = spelled ? source->text + source->length : NULL;
    spelled = spelled ? witsi_skip_characters(spelled, end, place.column - 1) : NULL;
    counted.column += element->quoted && counted.column > 0;
    for (const char* text = element->text; *text && text <= at; text++) {
        bool is_blank = (uint8_t)*text <= ' ';
        for (; spelled && !is_blank && spelled < end && *spelled != *text; spelled++) {
            advance_place(&place, *spelled);
        }
        spelled = spelled == end ? NULL : spelled;
        if (text < at && spelled && !is_blank) {
            advance_place(&place, *spelled++);
        }
        counted.column += text < at && counted.column > 0 && ((uint8_t)*text & 0xc0) != 0x80;
    }
    return spelled ? place : counted;
}

typedef struct problem_writer {
    wits_write_fn* write;
    void* user;
    bool ok;
} problem_writer;

static void write_plain(problem_writer* out, const char* text)
{
    out->ok = out->ok && out->write(out->user, text, strlen(text));
}

// Control characters become spaces, so that a file cannot drive the terminal and the caret stays in line.
static void write_sanitized(problem_writer* out, const char* text, size_t length)
{
    const uint8_t* bytes = (const uint8_t*)text;
    for (size_t start = 0, at = 0; at <= length; at++) {
        bool is_c1 = at + 1 < length && bytes[at] == 0xc2 && bytes[at + 1] < 0xa0;
        if (at == length || bytes[at] < 0x20 || bytes[at] == 0x7f || is_c1) {
            out->ok = out->ok && out->write(out->user, text + start, at - start);
            write_plain(out, at < length ? " " : "");
            at += is_c1;
            start = at + 1;
        }
    }
}

// Writes the source line of a problem, with a caret under its column.
static void write_quoted_line(problem_writer* out, const witsi_source_file* source, wits_place place)
{
    const char *line = source_line(source, place.line), *end = source->text + source->length;
    if (!line || line == end) {
        return;
    }
    end = line + strcspn(line, "\r\n");
    uint32_t before = place.column > 0 ? place.column - 1 : 0;
    uint32_t hidden = before > WITSI_QUOTED_REACH ? before - WITSI_QUOTED_REACH : 0;
    line = witsi_skip_characters(line, end, hidden);
    write_plain(out, "    ");
    write_sanitized(out, line, (size_t)(witsi_skip_characters(line, end, 2 * WITSI_QUOTED_REACH) - line));
    char caret[WITSI_QUOTED_REACH + 16];
    witsi_format(caret, sizeof caret, "\n    %*s^\n", (int)(before - hidden), "");
    write_plain(out, caret);
}

bool wits_document_write_problems(wits_document* document, wits_write_fn* write, void* user)
{
    problem_writer out = {write, user, true};
    for (uint32_t i = 0; i < document->problems.count; i++) {
        const wits_problem* problem = &document->problems.items[i];
        wits_place place = problem->place;
        if (place.file) {
            char position[32];
            witsi_format(position, sizeof position, ":%u:%u: ", place.line, place.column);
            write_sanitized(&out, place.file, strlen(place.file));
            write_plain(&out, place.line > 0 ? position : ": ");
        }
        write_plain(&out, problem->is_warning ? "warning: " : "");
        write_sanitized(&out, problem->message, strlen(problem->message));
        write_plain(&out, "\n");
        const witsi_source_file* source = witsi_document_source(document, place.file);
        if (source && place.line > 0) {
            write_quoted_line(&out, source, place);
        }
    }
    write_plain(&out, document->problems_left_out ? "and more, which are not shown\n" : "");
    return out.ok;
}
