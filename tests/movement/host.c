#include "movement/host.h"

#include <math.h>
#include <string.h>

static void scripted_paths(void* user, uint32_t worker, const wits_trip* trips, uint32_t count, wits_path* paths)
{
    (void)worker;
    script* nav = user;
    assert_true(count <= WITS_COUNT(nav->answers));
    nav->batches++;
    for (uint32_t i = 0; i < count; i++, nav->searches++) {
        wits_waypoint* points = nav->answers[i];
        points[0] = (wits_waypoint){trips[i].from, 0};
        memcpy(points + 1, nav->corners, nav->corner_count * sizeof *points);
        points[nav->corner_count + 1] = (wits_waypoint){nav->status == WITS_PATH_PARTIAL ? nav->end : trips[i].to, 0};
        paths[i] = (wits_path){.status = nav->status, .point_count = nav->corner_count + 2, .points = points};
        if (nav->only_answers_moves && trips[i].request == 0) {
            paths[i].status = WITS_PATH_SEARCH_LIMIT;
        }
        nav->last = trips[i];
        if (nav->searches < WITS_COUNT(nav->asked)) {
            nav->asked[nav->searches] = trips[i];
        }
    }
}

static void scripted_projection(void* user, uint32_t worker, const wits_projection* points, uint32_t count,
                                wits_hit* hits)
{
    (void)worker;
    script* nav = user;
    for (uint32_t i = 0; i < count; i++, nav->projections++) {
        wits_vec3 at = points[i].point;
        wits_vec3 ground = {fmaxf(fminf(at.x, nav->half_size), -nav->half_size), 0,
                            fmaxf(fminf(at.z, nav->half_size), -nav->half_size)};
        bool near = gap_between(at, ground) <= points[i].sideways && at.y <= points[i].down && -at.y <= points[i].up;
        hits[i] = (wits_hit){.hit = near, .position = ground};
    }
}

static void scripted_rays(void* user, uint32_t worker, const wits_trip* trips, uint32_t count, wits_hit* hits)
{
    (void)worker;
    for (uint32_t i = 0; i < count; i++) {
        hits[i] = (wits_hit){.hit = ((script*)user)->ray_hits, .position = trips[i].from};
    }
}

static uint32_t scripted_walls(void* user, uint32_t worker, const wits_projection* around, wits_wall* walls,
                               uint32_t capacity)
{
    (void)worker, (void)around;
    const script* nav = user;
    uint32_t count = nav->wall_count < capacity ? nav->wall_count : capacity;
    memcpy(walls, nav->walls, count * sizeof *walls);
    return count;
}

script* use_script(rig* r)
{
    static script nav;
    memset(&nav, 0, sizeof nav);
    nav.status = WITS_PATH_COMPLETE;
    nav.half_size = 100;
    wits_navigation navigation = {.struct_size = sizeof navigation,
                                  .find_paths = scripted_paths,
                                  .project = scripted_projection,
                                  .rays = scripted_rays,
                                  .walls = scripted_walls,
                                  .user = &nav};
    assert_ok(r, wits_set_navigation(r->world, &navigation));
    return &nav;
}

void add_corner(script* nav, wits_vec3 corner, uint32_t link)
{
    nav->corners[nav->corner_count++] = (wits_waypoint){corner, link};
}

wits_entity add_mover(rig* r, wits_vec3 position)
{
    wits_entity agent = add_character(r, position);
    assert_ok(r, wits_mover_configure(r->world, agent, NULL));
    SET_MOVER(r, agent, avoidance, false);
    return agent;
}

wits_mover_desc mover_options(rig* r, wits_entity agent)
{
    wits_mover_desc desc;
    assert_ok(r, wits_mover_get(r->world, agent, &desc, sizeof desc));
    return desc;
}

wits_move_desc to_point(wits_vec3 point)
{
    wits_move_desc move;
    wits_move_defaults(&move, sizeof move);
    move.point = point;
    return move;
}

wits_move_desc to_entity(wits_entity entity)
{
    wits_move_desc move = to_point(AT(0, 0, 0));
    move.entity = entity;
    return move;
}

wits_move_answer ask_move(rig* r, wits_entity agent, wits_move_desc move)
{
    wits_move_answer answer;
    assert_ok(r, wits_move_to(r->world, agent, &move, &answer));
    return answer;
}

wits_request start_move(rig* r, wits_entity agent, wits_move_desc move)
{
    wits_move_answer answer = ask_move(r, agent, move);
    assert_int_equal(answer.status, WITS_REQUEST_STARTED);
    return answer.request;
}

wits_move_info move_of(rig* r, wits_entity agent)
{
    wits_move_info info;
    assert_ok(r, wits_move_get(r->world, agent, &info, sizeof info));
    return info;
}

wits_steering steering_of(rig* r, wits_entity agent)
{
    wits_steering steering;
    assert_ok(r, wits_get_steering(r->world, &agent, &steering, 1));
    return steering;
}

wits_vec3 position_of(rig* r, wits_entity entity)
{
    return properties(r, entity).position;
}

void place(rig* r, wits_entity entity, wits_vec3 position)
{
    assert_ok(r, wits_entity_set_position(r->world, entity, position));
}

void face(rig* r, wits_entity entity, wits_vec3 forward)
{
    wits_transform transform = {.position = position_of(r, entity), .forward = forward};
    assert_ok(r, wits_set_transforms(r->world, &entity, &transform, 1));
}

float gap_between(wits_vec3 a, wits_vec3 b)
{
    return hypotf(a.x - b.x, a.z - b.z);
}

void obey(rig* r, double dt)
{
    uint32_t count;
    const wits_steering* steering = wits_active_steering(r->world, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (!wits_entity_alive(r->world, steering[i].agent)) {
            continue;
        }
        wits_vec3 at = position_of(r, steering[i].agent), velocity = steering[i].desired_velocity;
        wits_transform transform = {AT(at.x + velocity.x * (float)dt, at.y, at.z + velocity.z * (float)dt),
                                    steering[i].desired_facing, velocity};
        assert_ok(r, wits_set_transforms(r->world, &steering[i].agent, &transform, 1));
        if (steering[i].sets_look) {
            assert_ok(r, wits_entity_set_look(r->world, steering[i].agent, steering[i].desired_look));
        }
    }
}

void play(rig* r, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        step_by(r, 0.1);
        obey(r, 0.1);
    }
}

uint32_t play_out(rig* r, wits_entity agent)
{
    uint32_t taken = 0;
    for (; move_of(r, agent).state != WITS_MOVER_IDLE; taken++) {
        assert_true(taken < 2000);
        play(r, 1);
    }
    return taken;
}

static void append_text(buffer* text, const char* separator, const char* word)
{
    buffer_write(text, separator, strlen(separator));
    buffer_write(text, word, strlen(word));
}

const char* results(rig* r)
{
    buffer_free(&r->text);
    append_text(&r->text, "", "");
    for (uint32_t i = 0; i < r->event_count; i++) {
        const wits_event* event = &r->events[i];
        if (event->kind == WITS_EVENT_MOVE_FINISHED) {
            append_text(&r->text, r->text.size > 0 ? " " : "", wits_name_text(r->world, event->detail));
            append_text(&r->text, event->name ? ":" : "", wits_name_text(r->world, event->name));
        }
    }
    return r->text.bytes ? r->text.bytes : "";
}
