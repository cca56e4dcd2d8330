// Printing, progress, the clock and Ctrl-C.
#include "cli/cli.h"

#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// Work shows its progress once it has taken this long, and then this often.
#define PROGRESS_DELAY 0.5
#define PROGRESS_INTERVAL 0.1

static double next_progress;
static bool progress_is_shown;
static volatile sig_atomic_t was_interrupted, reader_has_gone;

double cli_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void cli_sleep(double seconds)
{
    if (seconds > 0) {
        struct timespec span = {(time_t)seconds, (long)((seconds - (double)(time_t)seconds) * 1e9)};
        nanosleep(&span, NULL);
    }
}

// A later signal ends the process at once. One within a second does not, since `timeout` sends each signal twice.
static void note_interrupt(int number)
{
    static double first_at;
    if (!was_interrupted) {
        was_interrupted = 1;
        first_at = cli_clock();
    } else if (cli_clock() > first_at + 1) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

bool cli_interrupted(void)
{
    static bool is_catching;
    if (!is_catching) {
        is_catching = true;
        struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART}, hangup;
        sigfillset(&action.sa_mask);
        sigaction(SIGINT, &action, NULL);
        sigaction(SIGTERM, &action, NULL);
        // Under `nohup` it stays ignored.
        if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) {
            sigaction(SIGHUP, &action, NULL);
        }
    }
    return was_interrupted;
}

static void note_closed_pipe(int number)
{
    reader_has_gone = 1;
    signal(number, SIG_IGN);
}

void cli_outlive_reader(void)
{
    signal(SIGPIPE, note_closed_pipe);
}

bool cli_reader_has_gone(void)
{
    return reader_has_gone;
}

void cli_progress(const char* what, uint64_t done, uint64_t total)
{
    double now = cli_clock();
    if (next_progress == 0) {
        next_progress = now + PROGRESS_DELAY;
    }
    if (now < next_progress) {
        return;
    }
    next_progress = now + PROGRESS_INTERVAL;
    if (isatty(STDERR_FILENO)) {
        sandbox_text line = {0};
        sandbox_text_plain(&line, what, false);
        fflush(stdout);
        fprintf(stderr, "\r%.70s: %.0f%%\033[K", sandbox_text_get(&line), total ? 100.0 * done / total : 0);
        sandbox_text_free(&line);
        progress_is_shown = true;
    }
}

void cli_progress_end(void)
{
    if (progress_is_shown) {
        fputs("\r\033[K", stderr);
        progress_is_shown = false;
    }
}

static void print_plain(FILE* stream, const char* format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char* raw = length >= 0 ? malloc((size_t)length + 1) : NULL;
    sandbox_text plain = {0};
    if (raw) {
        vsnprintf(raw, (size_t)length + 1, format, arguments);
        sandbox_text_plain(&plain, raw, true);
    }
    cli_progress_end();
    if (stream == stderr) {
        fflush(stdout);
    }
    fputs(sandbox_text_get(&plain), stream);
    sandbox_text_free(&plain);
    free(raw);
}

void cli_print(FILE* stream, const char* format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_plain(stream, format, arguments);
    va_end(arguments);
}

int cli_error(const char* format, ...)
{
    cli_print(stderr, "wits: ");
    va_list arguments;
    va_start(arguments, format);
    print_plain(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    return CLI_BAD_INPUT;
}

void cli_print_problems(wits_document* document)
{
    cli_note_document(document);
    sandbox_text problems = {0};
    wits_document_write_problems(document, sandbox_text_write, &problems);
    cli_print(stderr, "%s", sandbox_text_get(&problems));
    sandbox_text_free(&problems);
}

void cli_add_shell_word(sandbox_text* out, const char* word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,@";
    if (*word && word[strspn(word, plain)] == 0) {
        sandbox_text_format(out, "%s%s", *word == '-' ? "./" : "", word);
        return;
    }
    sandbox_text_add(out, "'");
    for (; *word; word++) {
        sandbox_text_format(out, *word == '\'' ? "'\\%c'" : "%c", *word);
    }
    sandbox_text_add(out, "'");
}
