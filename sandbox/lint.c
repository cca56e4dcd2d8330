// Warns of the mistakes in a scene that would otherwise fail silently.
#include "sandbox/box.h"
#include "sandbox/lint_options.h"
#include "wits/adapters/survey.h"
#include "wits/perception.h"

#include <stdlib.h>
#include <string.h>

static const wits_element* first_child(const wits_element* element)
{
    return element ? element->first : NULL;
}

// It looks as far for ground as a mover does by default.
static bool is_off_navmesh(const reading* r, wits_vec3 point)
{
    if (!r->stage->ground.navmesh) {
        return false;
    }
    const wits_navigation* navigation = wits_navmesh_navigation(r->stage->ground.navmesh);
    wits_projection around = {stage_walker(r->stage), point, 0.5f, 2.5f, 2.5f};
    wits_hit hit;
    navigation->project(navigation->user, 0, &around, 1, &hit);
    return !hit.hit;
}

static bool lies_off_navmesh(const reading* r, const wits_element* element)
{
    wits_vec3 point;
    return element && wits_element_vector(element, &point) && is_off_navmesh(r, point);
}

// A path may start further from the ground than it may end.
static bool is_stranded(const reading* r, const wits_element* position)
{
    wits_vec3 point = {0};
    if ((position && !wits_element_vector(position, &point)) || !is_off_navmesh(r, point)) {
        return false;
    }
    const wits_navigation* navigation = wits_navmesh_navigation(r->stage->ground.navmesh);
    wits_trip trip = {.walker = stage_walker(r->stage), .from = point, .to = point};
    wits_path path;
    navigation->find_paths(navigation->user, 0, &trip, 1, &path);
    return path.status == WITS_PATH_NONE;
}

// A level that is inside out cannot always be told from its shape, but a body that stands on its floor gives it away.
static const char* winding_hint(const reading* r, const wits_element* position)
{
    wits_vec3 point = {0};
    wits_survey* survey = NULL;
    wits_finding finding = {0};
    if ((!position || wits_element_vector(position, &point)) &&
        wits_survey_create(r->stage->ground.navmesh, stage_walker(r->stage), &survey, NULL) == WITS_OK) {
        wits_survey_place(survey, point, 0.3f, 0.3f, &finding, NULL);
    }
    wits_survey_destroy(survey);
    if (finding.verdict == WITS_GROUND_FACES_DOWN) {
        return ": the floor there faces down, as it does if the level's handedness was flipped";
    }
    return finding.verdict == WITS_GROUND_SOLID ? ": it is inside a solid, or in a room whose faces point outwards"
                                                : "";
}

static void lint_route(reading* r, const wits_element* route)
{
    const wits_element* points = route && route->kind == WITS_ELEMENT_MAP ? wits_element_find(route, "points") : route;
    for (const wits_element* item = first_child(points); item; item = item->next) {
        const wits_element* point = item->kind == WITS_ELEMENT_MAP ? wits_element_find(item, "point") : item;
        if (lies_off_navmesh(r, point)) {
            reading_warning(r, point->place, "this route point is off the navmesh, so nobody can walk to it");
        }
    }
}

static void lint_entity(reading* r, const wits_element* entity)
{
    const wits_element* agent = wits_element_find(entity, "agent");
    const wits_element* name = wits_element_find(entity, "name");
    const wits_element* position = wits_element_find(entity, "position");
    if (agent && agent_can_move(r->world, wits_name_of(agent->text)) && is_stranded(r, position)) {
        reading_warning(r, (position ? position : entity)->place,
                        "\"%s\" is placed off the navmesh, so it cannot walk%s", (name ? name : agent)->text,
                        winding_hint(r, position));
    }
    lint_route(r, wits_element_find(entity, "route"));
}

static void lint_places(reading* r, const scene* s)
{
    for (const wits_element* entity = s->entities; entity; entity = entity->next) {
        lint_entity(r, entity);
    }
    for (uint32_t i = 0; i < s->timeline.count; i++) {
        const wits_element* command = s->timeline.items[i].command;
        if (strcmp(command->key, "spawn") == 0) {
            lint_entity(r, command);
        } else {
            lint_route(r, wits_element_find(command, "route"));
        }
    }
    for (const wits_element* root = wits_document_roots(r->document); root; root = root->next) {
        for (const wits_element* route = first_child(wits_element_find(root, "routes")); route; route = route->next) {
            lint_route(r, route);
        }
        const wits_element* links = wits_element_find(wits_element_find(root, "scene"), "links");
        for (const wits_element* link = first_child(links); link; link = link->next) {
            if (lies_off_navmesh(r, wits_element_find(link, "from")) ||
                lies_off_navmesh(r, wits_element_find(link, "to"))) {
                reading_warning(r, link->place, "an end of this link is off the navmesh, so nobody can use it");
            }
        }
    }
}

// Whether the option, which is one word or a list of them, has this one.
static bool lists(const wits_element* option, const char* word)
{
    bool found = is_word(option, word);
    for (const wits_element* item = first_child(option); item; item = item->next) {
        found |= is_word(item, word);
    }
    return found;
}

static bool mentions(const wits_element* element, const char* key)
{
    bool found = strcmp(element->key, key) == 0;
    for (const wits_element* child = element->first; child && !found; child = child->next) {
        found = mentions(child, key);
    }
    return found;
}

// Two entities of each team and agent stand for all, since nothing else decides an attitude here.
typedef SANDBOX_LIST(cast_member) sample;

static void take_sample(const reading* r, const scene* s, sample* members)
{
    for (uint32_t i = 0; i < s->timeline.count; i++) {
        const wits_element* command = s->timeline.items[i].command;
        if (mentions(command, "team") || strcmp(command->key, "spawn") == 0) {
            return;
        }
    }
    uint8_t taken[256] = {0};
    const cast* c = &r->box->run.cast;
    for (uint32_t i = 0; i < c->members.count; i++) {
        wits_entity_desc desc;
        bool is_new_agent = i == 0 || c->members.items[i].agent != c->members.items[i - 1].agent;
        if (wits_entity_get(r->world, c->members.items[i].entity, &desc, sizeof desc) == WITS_OK &&
            (taken[desc.team & 255] < 2 || (is_new_agent && members->count < 1024))) {
            taken[desc.team & 255] += taken[desc.team & 255] < 2;
            (void)SANDBOX_PUSH(*members, c->members.items[i]);
        }
    }
}

// Whether the scene has such agents and others, and each of those has an attitude that the option leaves out.
static bool admits_nobody(const reading* r, const sample* members, wits_name agent, const wits_element* attitudes)
{
    static const char* const words[] = {"hostile", "neutral", "friendly"};
    bool has_pair = false;
    for (uint32_t i = 0; i < members->count; i++) {
        for (uint32_t k = 0; members->items[i].agent == agent && k < members->count; k++) {
            uint32_t attitude = wits_attitude(r->world, members->items[i].entity, members->items[k].entity);
            if (k != i && (lists(attitudes, words[attitude]) || lists(attitudes, "any"))) {
                return false;
            }
            has_pair |= k != i;
        }
    }
    return has_pair;
}

static void lint_sense(reading* r, const sample* members, const wits_element* agent, const wits_element* sense)
{
    static const char* const reaches[] = {"sight_radius", "hearing_range", "half_angle"};
    for (uint32_t i = 0; i < WITS_COUNT(reaches); i++) {
        const wits_element* reach = wits_element_find(sense, reaches[i]);
        double number;
        if (reach && wits_element_number(reach, &number) && number == 0) {
            reading_warning(r, reach->place, "%s can detect nobody with a \"%s\" of 0", sense->key, reach->key);
        }
    }
    const wits_element* detect = wits_element_find(sense, "detect");
    if (detect && (detect->first || *detect->text) && admits_nobody(r, members, wits_name_of(agent->key), detect)) {
        reading_warning(r, detect->place,
                        "%s can detect nobody: no entity in this scene is regarded so by \"%s\"; check the teams",
                        sense->key, agent->key);
    }
}

static bool has_team(const reading* r, const sample* members, wits_name agent)
{
    bool found = false;
    for (uint32_t i = 0; i < members->count; i++) {
        wits_entity_desc desc;
        found |= members->items[i].agent == agent &&
                 wits_entity_get(r->world, members->items[i].entity, &desc, sizeof desc) == WITS_OK &&
                 desc.team != WITS_NO_TEAM;
    }
    return found;
}

static void lint_tracker(reading* r, const sample* members, const wits_element* agent, const wits_element* tracker)
{
    const wits_element* attitude = wits_element_find(tracker, "attitude");
    wits_name name = wits_name_of(agent->key);
    if (is_given(attitude) && !has_team(r, members, name) && admits_nobody(r, members, name, attitude)) {
        reading_warning(r, attitude->place,
                        "this tracker will never fire: \"%s\" has no team, so all are neutral to it", agent->key);
    }
}

static void lint_agents(reading* r, const scene* s)
{
    sample members = {0};
    take_sample(r, s, &members);
    for (const wits_element* root = wits_document_roots(r->document); root; root = root->next) {
        for (const wits_element* own = first_child(wits_element_find(root, "agents")); own; own = own->next) {
            const wits_element* agent = wits_definition_element(r->world, WITS_SECTION_AGENTS, wits_name_of(own->key));
            for (const wits_element* item = first_child(wits_element_find(agent, "senses")); item; item = item->next) {
                lint_sense(r, &members, agent, item);
            }
            for (const wits_element* item = first_child(wits_element_find(agent, "trackers")); item;
                 item = item->next) {
                lint_tracker(r, &members, agent, item);
            }
        }
    }
    free(members.items);
}

void lint(sandbox* box, scene* s)
{
    reading r = {.box = box, .world = box->world, .document = s->document, .stage = &s->stage};
    lint_places(&r, s);
    lint_agents(&r, s);
    lint_keys(&r);
    lint_options(&r);
    lint_expectations(&r, s);
}
