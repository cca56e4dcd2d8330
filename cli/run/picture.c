#include "cli/run/picture.h"
#include "cli/floor_plan.h"
#include "wits/query_capture.h"
#include "wits/sight.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_TRAIL = 4096, MOST_SPOTS = 4096, MOST_PHRASES = 3 };

bool is_on_floor(const picture* p, wits_vec3 point)
{
    return isnan(p->range.floor) ||
           (point.y >= p->range.floor - FLOOR_BELOW && point.y <= p->range.floor + FLOOR_ABOVE);
}

void take_view(sandbox* box, wits_entity agent, view* v)
{
    wits_world* world = sandbox_world(box);
    const void* options = NULL;
    wits_entity_desc body;
    v->is_known = (wits_enabled_senses(world, agent) & WITS_SENSE_BIT(WITS_SENSE_SIGHT)) &&
                  wits_get_sense(world, agent, WITS_SENSE_SIGHT, NULL, 0, &options) == WITS_OK &&
                  wits_entity_get(world, agent, &body, sizeof body) == WITS_OK;
    if (!v->is_known) {
        return;
    }
    const wits_sight_desc* sight = options;
    bool looks = body.look_direction.x != 0 || body.look_direction.z != 0;
    float yaw = wits_direction_yaw(looks ? body.look_direction : body.forward);
    wits_vec3 eye = {body.position.x, body.position.y + body.eye_height, body.position.z};
    wits_sweep rays[VIEW_RAYS];
    wits_hit hits[VIEW_RAYS] = {0};
    for (uint32_t i = 0; i < VIEW_RAYS; i++) {
        wits_vec3 way = wits_yaw_direction(yaw + sight->half_angle * (2.0f * (float)i / (VIEW_RAYS - 1) - 1));
        wits_vec3 end = {eye.x + way.x * sight->sight_radius, eye.y, eye.z + way.z * sight->sight_radius};
        rays[i] = (wits_sweep){.from = eye, .to = end, .channel = (uint32_t)sight->trace_channel};
    }
    if (sandbox_collider(box)) {
        const wits_physics* physics = wits_collider_physics(sandbox_collider(box));
        physics->sweep(physics->user, 0, rays, VIEW_RAYS, hits);
    }
    v->outline[0] = eye;
    for (uint32_t i = 0; i < VIEW_RAYS; i++) {
        v->outline[i + 1] = hits[i].hit ? hits[i].position : rays[i].to;
    }
}

static void extend_trail(trail* t, wits_vec3 at, bool is_end)
{
    if (t->points.count == 0) {
        t->spacing = 0.15f;
    } else {
        wits_vec3 last = t->points.items[t->points.count - 1];
        if (hypotf(at.x - last.x, at.z - last.z) <= (is_end ? 0 : t->spacing)) {
            return;
        }
    }
    if (t->points.count == LONGEST_TRAIL) {
        t->points.count /= 2;
        t->spacing *= 2;
        for (uint32_t i = 0; i < t->points.count; i++) {
            t->points.items[i] = t->points.items[2 * i];
        }
    }
    (void)SANDBOX_PUSH(t->points, at);
}

void extend_trails(picture* p, sandbox* box, bool is_end)
{
    for (uint32_t i = 0; i < PICTURE_TRAILS && i < sandbox_entity_count(box); i++) {
        wits_entity entity = sandbox_entity_at(box, i);
        wits_transform body;
        if (wits_entity_alive(sandbox_world(box), entity) &&
            wits_get_transforms(sandbox_world(box), &entity, &body, 1) == WITS_OK) {
            extend_trail(&p->trails[i], body.position, is_end);
        }
    }
}

const search* rarest_search(const picture* p)
{
    const search* rarest = NULL;
    for (const search* s = p->searches; s < p->searches + PICTURE_QUERIES && s->query; s++) {
        rarest = !rarest || s->runs < rarest->runs || (s->runs == rarest->runs && s->time > rarest->time) ? s : rarest;
    }
    return rarest;
}

static void keep_search(picture* p, sandbox* box, const wits_event* event)
{
    const wits_captured_run* run = wits_query_captured(sandbox_world(box), event->agent, 0);
    search* s = p->searches;
    while (s < p->searches + PICTURE_QUERIES && s->query && s->query != event->name) {
        s++;
    }
    if (!run || run->request != event->request || run->option_count == 0 || s == p->searches + PICTURE_QUERIES) {
        return;
    }
    s->runs++;
    const wits_captured_option* option = &run->options[run->option_count - 1];
    float worst = option->best_score;
    for (uint32_t i = 0; i < option->item_count; i++) {
        worst = option->items[i].fate == WITS_FATE_SURVIVED ? fminf(worst, option->items[i].score) : worst;
    }
    s->query = run->query;
    s->who = sandbox_entity_index(box, event->agent);
    s->time = run->time;
    s->spots.count = 0;
    for (uint32_t i = 0; i < option->item_count; i++) {
        const wits_captured_item* item = &option->items[i];
        uint32_t fate = i == option->winner                ? SPOT_CHOSEN
                        : item->fate == WITS_FATE_SURVIVED ? SPOT_PASSED
                                                           : SPOT_REJECTED;
        float score = option->best_score > worst ? (item->score - worst) / (option->best_score - worst) : 1;
        bool has_ground = item->fate != WITS_FATE_NOT_PROJECTED && item->fate != WITS_FATE_DUPLICATE;
        if (has_ground && is_on_floor(p, item->position) && (s->spots.count < MOST_SPOTS || fate == SPOT_CHOSEN)) {
            (void)SANDBOX_PUSH(s->spots, ((spot){item->position, fate, score}));
        }
    }
}

// Drops the dullest moment, and among equals the one that follows closest on another, so that those kept span the run.
// Returns false if that is the newcomer.
static bool make_room(picture* p, const moment* newcomer)
{
    if (p->moment_count < PICTURE_MOMENTS) {
        return true;
    }
    p->moments_left_out++;
    uint32_t dropped = PICTURE_MOMENTS, dullness = newcomer->dullness;
    double gap = newcomer->time - p->moments[PICTURE_MOMENTS - 1].time;
    for (uint32_t i = PICTURE_MOMENTS; i-- > 0;) {
        const moment* m = &p->moments[i];
        double own_gap = i > 0 ? m->time - m[-1].time : INFINITY;
        if (m->dullness > dullness || (m->dullness == dullness && own_gap < gap)) {
            dropped = i;
            dullness = m->dullness;
            gap = own_gap;
        }
    }
    if (dropped < PICTURE_MOMENTS) {
        sandbox_text_free(&p->moments[dropped].text);
        memmove(&p->moments[dropped], &p->moments[dropped + 1], (--p->moment_count - dropped) * sizeof(moment));
    }
    return dropped < PICTURE_MOMENTS;
}

// Gathers what one agent did in this step, from its first event on.
static void keep_moment(picture* p, sandbox* box, uint32_t place, const wits_event* events, uint32_t count)
{
    wits_entity agent = events[0].agent;
    moment m = {.time = wits_now(sandbox_world(box)), .who = sandbox_entity_index(box, agent)};
    sandbox_text phrase = {0};
    bool saw = false;
    for (uint32_t i = 0, phrases = 0; i < count && phrases < MOST_PHRASES; i++) {
        const wits_event* event = &events[i];
        bool is_stimulus = event->kind == WITS_EVENT_TARGET_UPDATED;
        if (event->agent.id != agent.id || is_glimpse_of_friend(box, event)) {
            continue;
        }
        sandbox_text_clear(&phrase);
        tell_event(box, event, true, &phrase);
        if (phrase.size > 0) {
            sandbox_text_format(&m.text, "%s%s", phrases++ ? ", " : "", phrase.bytes);
        }
        if (phrase.size > 0 && is_stimulus && !m.has_target) {
            m.has_target = true;
            m.target = event->position;
            m.was_lost = !(event->flags & WITS_EVENT_SENSED);
            saw = event->index == WITS_SENSE_SIGHT && !m.was_lost;
        }
    }
    sandbox_text_free(&phrase);
    uint64_t hash = sandbox_hash(1, m.text.bytes, m.text.size);
    wits_transform body;
    bool is_new = m.text.size > 0 && hash != p->last_told[place] &&
                  wits_get_transforms(sandbox_world(box), &agent, &body, 1) == WITS_OK && is_on_floor(p, body.position);
    p->last_told[place] = is_new ? hash : p->last_told[place];
    // What an agent starts out doing is routine.
    m.dullness = is_new ? p->times_told[hash % PICTURE_TALLIES]++ + (wits_step_count(sandbox_world(box)) == 1) : 0;
    if (is_new && make_room(p, &m)) {
        m.position = body.position;
        if (saw) {
            take_view(box, agent, &m.view);
        }
        p->moments[p->moment_count++] = m;
    } else {
        sandbox_text_free(&m.text);
    }
}

static void follow_step(void* user, sandbox* box, const wits_event* events, uint32_t count)
{
    picture* p = user;
    if (p->page.size > 0 || !sandbox_reached(box, p->range.from)) {
        return;
    }
    if (!p->has_begun) {
        p->has_begun = true;
        p->start = fmax(p->start, p->range.from);
    }
    extend_trails(p, box, false);
    bool is_done[FOCUS_SIZE] = {false};
    for (uint32_t i = 0; i < count; i++) {
        bool is_told = (told_kinds() & WITS_EVENT_BIT(events[i].kind)) && events[i].agent.id;
        uint32_t place = is_told ? focus_place(&p->focus, box, events[i].agent) : FOCUS_SIZE;
        if (place < FOCUS_SIZE && events[i].kind == WITS_EVENT_QUERY_FINISHED) {
            keep_search(p, box, &events[i]);
        }
        if (place < FOCUS_SIZE && !is_done[place]) {
            is_done[place] = true;
            keep_moment(p, box, place, &events[i], count - i);
        }
    }
    if (sandbox_reached(box, p->range.to)) {
        draw_page(p, box, &p->page);
    }
}

void picture_write(picture* p, sandbox* box, sandbox_text* out)
{
    if (p->page.size == 0) {
        draw_page(p, box, &p->page);
    }
    sandbox_text_add(out, sandbox_text_get(&p->page));
    out->failed |= p->page.failed;
}

// Only a watched agent's queries are captured.
static void watch_focus(const focus* f, sandbox* box)
{
    for (uint32_t i = 0, watched = 0; i < sandbox_entity_count(box) && watched < FOCUS_SIZE; i++) {
        wits_entity entity = sandbox_entity_at(box, i);
        focus copy = *f;
        if (sandbox_agent_of(box, entity) && focus_place(&copy, box, entity) < FOCUS_SIZE) {
            watched += wits_watch(sandbox_world(box), entity, true) == WITS_OK;
        }
    }
}

picture* picture_begin(sandbox* box, const focus* f, picture_range range)
{
    picture* p = calloc(1, sizeof *p);
    if (!p || sandbox_add_sink(box, told_kinds(), follow_step, p) != WITS_OK) {
        free(p);
        return NULL;
    }
    p->focus = *f;
    p->range = range;
    p->start = wits_now(sandbox_world(box));
    watch_focus(f, box);
    return p;
}

void picture_free(picture* p)
{
    if (!p) {
        return;
    }
    for (uint32_t i = 0; i < PICTURE_TRAILS; i++) {
        free(p->trails[i].points.items);
    }
    for (uint32_t i = 0; i < p->moment_count; i++) {
        sandbox_text_free(&p->moments[i].text);
    }
    for (uint32_t i = 0; i < PICTURE_QUERIES; i++) {
        free(p->searches[i].spots.items);
    }
    sandbox_text_free(&p->page);
    free(p);
}
