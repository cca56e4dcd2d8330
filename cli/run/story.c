// Prints a line for each agent in each step in which it does something.
#include "cli/run/story.h"
#include "sandbox/motion.h"

#include <stdlib.h>
#include <string.h>

enum {
    LINE_WIDTH = 110,
    WIDEST_NAME = 24,
    FOLLOWED_IN_A_CROWD = 4,
    MOST_STIMULI = 6,
    REMEMBERED_KEYS = 8,
    TOLD_DRIFT = 2,
    MOST_TROUBLES_OF_OTHERS = 10
};

// An agent's debug text is shown at most this often, unless its colour changes.
#define DEBUG_TEXT_INTERVAL 2.0

// A key's latest change, and in how many steps in a row it had changed by then.
typedef struct key_streak {
    wits_name key;
    uint64_t step, length;
} key_streak;

typedef struct thread {
    key_streak streaks[REMEMBERED_KEYS];
    sandbox_text phrases; // Of this step, each with a zero after it.
    uint64_t last_hash, last_step;
    bool repeats;
    uint32_t stimuli; // In this step.
    double next_debug_text;
    uint32_t debug_color;
    uint64_t last_answer; // A hash of its latest query's name and result.
} thread;

struct story {
    focus focus;
    thread threads[FOCUS_SIZE];
    int name_width;
    bool left_some_out;
    bool is_picked; // The user has named whom to follow.
    sandbox_motion motion;
    uint32_t troubles_of_others;
    sandbox_text phrase, line;
};

bool focus_choose(focus* f, sandbox* box, const cli_texts* names)
{
    bool is_crowd = sandbox_entity_count(box) > FOCUS_SIZE;
    uint32_t room = names->count > 0 ? names->count : is_crowd ? FOLLOWED_IN_A_CROWD : FOCUS_SIZE;
    *f = (focus){.count = names->count, .room = room, .is_crowd = is_crowd};
    for (uint32_t i = 0; i < names->count; i++) {
        f->names[i] = wits_name_of(names->items[i]);
        if (!sandbox_will_have(box, names->items[i])) {
            return !cli_error("--agent: the scene has no entity called \"%s\"", names->items[i]);
        }
    }
    return true;
}

uint32_t focus_place(focus* f, const sandbox* box, wits_entity agent)
{
    wits_name name = wits_name_of(sandbox_name(box, agent));
    uint32_t place = 0;
    while (place < f->count && f->names[place] != name) {
        place++;
    }
    if (place == f->count && place < f->room) {
        f->names[f->count++] = name;
    }
    return place < f->count ? place : FOCUS_SIZE;
}

// Joins the phrases with commas, and carries a long line over.
static void print_line(story* s, double now, const char* name, const char* phrases, size_t size)
{
    sandbox_text_clear(&s->phrase);
    sandbox_text_plain(&s->phrase, name, false);
    sandbox_text_clear(&s->line);
    sandbox_text_format(&s->line, "%7.2f s  %-*s  ", now, s->name_width, sandbox_text_get(&s->phrase));
    size_t indent = s->line.size, line_start = 0;
    for (const char* phrase = phrases; phrase < phrases + size; phrase += strlen(phrase) + 1) {
        if (phrase != phrases && s->line.size - line_start + strlen(phrase) > LINE_WIDTH) {
            line_start = s->line.size + 2;
            sandbox_text_format(&s->line, ",\n%*s", (int)indent, "");
        } else if (phrase != phrases) {
            sandbox_text_add(&s->line, ", ");
        }
        sandbox_text_plain(&s->line, phrase, false);
    }
    cli_print(stdout, "%s\n", sandbox_text_get(&s->line));
}

static void print_thread(story* s, sandbox* box, uint32_t place)
{
    static const char again[] = "does the same again, step after step";
    thread* t = &s->threads[place];
    wits_world* world = sandbox_world(box);
    uint64_t hash = sandbox_hash(1, t->phrases.bytes, t->phrases.size);
    bool repeats = hash == t->last_hash && wits_step_count(world) == t->last_step + 1;
    if (!repeats || !t->repeats) {
        const char* name = wits_name_text(world, s->focus.names[place]);
        print_line(s, wits_now(world), name, repeats ? again : t->phrases.bytes,
                   repeats ? sizeof again : t->phrases.size);
    }
    t->stimuli = 0;
    t->repeats = repeats;
    t->last_hash = hash;
    t->last_step = wits_step_count(world);
    sandbox_text_clear(&t->phrases);
}

// Services run queries and write debug text over and over.
static bool is_old_news(thread* t, const wits_event* event, double now)
{
    if (event->kind == WITS_EVENT_QUERY_FINISHED) {
        uint64_t before = t->last_answer;
        t->last_answer = sandbox_hash(event->name + event->code, &event->value.vector, sizeof(wits_vec3));
        return t->last_answer == before;
    }
    if (event->kind != WITS_EVENT_DEBUG_TEXT) {
        return false;
    }
    if (now < t->next_debug_text && event->code == t->debug_color) {
        return true;
    }
    t->next_debug_text = now + DEBUG_TEXT_INTERVAL;
    t->debug_color = event->code;
    return false;
}

// Positions and quantities drift from step to step. Returns for how many steps in a row this event's key has, or 0.
static uint64_t note_drift(thread* t, const wits_event* event, uint64_t step)
{
    if (event->kind != WITS_EVENT_KEY_CHANGED ||
        (event->value.type != WITS_TYPE_FLOAT && event->value.type != WITS_TYPE_VECTOR)) {
        return 0;
    }
    key_streak* streak = t->streaks;
    for (key_streak* other = streak; other < t->streaks + REMEMBERED_KEYS && streak->key != event->name; other++) {
        streak = other->key == event->name || other->step < streak->step ? other : streak;
    }
    uint64_t before = streak->key == event->name && streak->step + 1 >= step ? streak->length : 0;
    *streak = (key_streak){event->name, step, before + (before == 0 || streak->step != step)};
    return streak->length;
}

// In a crowd, the first few that move badly are named even if they are not followed.
static void tell_troubles(story* s, sandbox* box)
{
    sandbox_motion_watch(&s->motion, box);
    for (uint32_t i = 0; i < s->motion.troubles.count; i++) {
        const sandbox_trouble* trouble = &s->motion.troubles.items[i];
        if (focus_place(&s->focus, box, trouble->entity) == FOCUS_SIZE &&
            (s->is_picked || ++s->troubles_of_others > MOST_TROUBLES_OF_OTHERS)) {
            continue;
        }
        sandbox_text words = {0};
        sandbox_text_add(&words, trouble->jitters ? "jitters at " : "is stuck at ");
        tell_position(trouble->position, &words);
        print_line(s, wits_now(sandbox_world(box)), sandbox_name(box, trouble->entity), sandbox_text_get(&words),
                   words.size);
        sandbox_text_free(&words);
    }
}

static void tell_step(void* user, sandbox* box, const wits_event* events, uint32_t count)
{
    story* s = user;
    double now = wits_now(sandbox_world(box));
    for (uint32_t i = 0; sandbox_played(box, i); i++) {
        sandbox_text command = {0};
        sandbox_text_format(&command, "%s ", sandbox_played(box, i)->key);
        sandbox_element_text(sandbox_played(box, i), &command);
        print_line(s, now, "scene", sandbox_text_get(&command), command.size);
        sandbox_text_free(&command);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place =
            told_kinds() & WITS_EVENT_BIT(events[i].kind) ? focus_place(&s->focus, box, events[i].agent) : UINT32_MAX;
        s->left_some_out |= place == FOCUS_SIZE;
        if (place >= FOCUS_SIZE || is_old_news(&s->threads[place], &events[i], now) ||
            (s->focus.is_crowd && is_glimpse_of_friend(box, &events[i]))) {
            continue;
        }
        sandbox_text* phrases = &s->threads[place].phrases;
        size_t before = phrases->size;
        uint32_t stimuli = events[i].kind == WITS_EVENT_TARGET_UPDATED ? ++s->threads[place].stimuli : 0;
        uint64_t drift = note_drift(&s->threads[place], &events[i], wits_step_count(sandbox_world(box)));
        if (drift == TOLD_DRIFT + 1) {
            sandbox_text_format(phrases, "keeps changing %s", wits_name_text(sandbox_world(box), events[i].name));
        } else if (stimuli <= MOST_STIMULI && drift <= TOLD_DRIFT) {
            tell_event(box, &events[i], false, phrases);
        } else if (stimuli == MOST_STIMULI + 1) {
            sandbox_text_add(phrases, "senses more besides");
        }
        if (phrases->size > before) {
            sandbox_text_write(phrases, "", 1);
        }
    }
    for (uint32_t place = 0; place < s->focus.count; place++) {
        if (s->threads[place].phrases.size > 0) {
            print_thread(s, box, place);
        }
    }
    tell_troubles(s, box);
}

static void print_places(story* s, sandbox* box, const char* verb)
{
    wits_world* world = sandbox_world(box);
    uint32_t count = sandbox_entity_count(box);
    uint32_t shown = count > FOCUS_SIZE ? FOLLOWED_IN_A_CROWD : count;
    for (uint32_t i = 0; i < shown; i++) {
        wits_entity entity = sandbox_entity_at(box, i);
        wits_transform body;
        sandbox_text place = {0};
        if (wits_get_transforms(world, &entity, &body, 1) == WITS_OK) {
            sandbox_text_format(&place, "%s at ", verb);
            tell_position(body.position, &place);
            print_line(s, wits_now(world), sandbox_name(box, entity), sandbox_text_get(&place), place.size);
        }
        sandbox_text_free(&place);
    }
    if (count > shown) {
        cli_print(stdout, "%11s(and %u more)\n", "", count - shown);
    }
}

story* story_begin(sandbox* box, const focus* f)
{
    story* s = calloc(1, sizeof *s);
    if (!s || sandbox_add_sink(box, told_kinds(), tell_step, s) != WITS_OK) {
        free(s);
        return NULL;
    }
    s->focus = *f;
    s->is_picked = f->count > 0;
    s->name_width = (int)strlen("scene");
    for (uint32_t i = 0; i < sandbox_entity_count(box) && i < FOCUS_SIZE; i++) {
        int width = (int)strnlen(sandbox_name(box, sandbox_entity_at(box, i)), WIDEST_NAME);
        s->name_width = width > s->name_width ? width : s->name_width;
    }
    if (sandbox_entity_count(box) == 0) {
        cli_print(stdout, "There is nobody here at the start: a file lists who is under `scene: {entities: [...]}`.\n");
    }
    print_places(s, box, "starts");
    return s;
}

void story_end(story* s, sandbox* box)
{
    print_places(s, box, "ends");
    if (s->troubles_of_others > MOST_TROUBLES_OF_OTHERS) {
        cli_print(stdout, "Agents were stuck or jittered %u more times.\n",
                  s->troubles_of_others - MOST_TROUBLES_OF_OTHERS);
    }
    if (s->left_some_out) {
        cli_print(stdout, "Not every agent was followed: --agent NAME picks who is, and --events has them all.\n");
    }
}

void story_free(story* s)
{
    for (uint32_t i = 0; s && i < FOCUS_SIZE; i++) {
        sandbox_text_free(&s->threads[i].phrases);
    }
    if (s) {
        sandbox_text_free(&s->phrase);
        sandbox_text_free(&s->line);
        sandbox_motion_free(&s->motion);
    }
    free(s);
}
