// The `movement` category of a debug snapshot.
#include "base/ids.h"
#include "movement/focus.h"
#include "movement/task_queue.h"

static void draw_path(const witsi_mover* mover, const witsi_body* body, witsi_debug_draw* draw)
{
    const witsi_move* move = &mover->move;
    for (uint32_t i = 1; i < mover->path.count; i++) {
        const wits_waypoint* start = &mover->path.items[i - 1];
        uint32_t ahead = start->link ? WITS_MAGENTA : move->partial ? WITS_ORANGE : WITS_GREEN;
        uint32_t color = i < move->next ? WITS_GREY : i == move->next ? WITS_YELLOW : ahead;
        witsi_draw_line(draw, color, start->position, start[1].position);
    }
    witsi_draw_circle(draw, WITS_GREEN, move->goal, witsi_reach_distance(move, body));
    if (!witsi_is_zero(move->velocity)) {
        witsi_draw_line(draw, WITS_CYAN, body->position, witsi_add(body->position, move->velocity));
    }
}

static void draw_move(const witsi_movement* movement, const witsi_mover* mover, const witsi_body* body,
                      witsi_debug_draw* draw)
{
    const witsi_move* move = &mover->move;
    const char* state = wits_mover_state_name(witsi_mover_state(move));
    if (move->request == 0) {
        witsi_draw_text(draw, WITS_WHITE, "mover: %s", state);
        return;
    }
    witsi_draw_text(
        draw, WITS_WHITE, "mover: %s, move %llu%s%s", state, (unsigned long long)witsi_id_serial(move->request),
        move->on_link || move->awaits_landing ? ", on a link" : "", move->stuck_time >= 0.5f ? ", held up" : "");
    bool to_entity = move->desc.entity.id != 0;
    witsi_draw_text(draw, WITS_WHITE, "goal: %s%s[%.2f, %.2f, %.2f]",
                    to_entity ? witsi_entity_label(movement->entities, move->desc.entity).text : "",
                    to_entity ? " at " : "", move->goal.x, move->goal.y, move->goal.z);
    if (move->desc.follow) {
        witsi_draw_text(draw, WITS_WHITE, "following: %s",
                        move->pursuit.makes_way ? "making way"
                        : move->pursuit.in_file ? "in file, for lack of room"
                                                : "in formation");
    }
    if (mover->path.count > 0) {
        witsi_draw_text(draw, move->partial ? WITS_ORANGE : WITS_WHITE, "path: %s, %.2f m left%s",
                        move->interim   ? "back to the ground"
                        : move->partial ? "partial"
                                        : "complete",
                        witsi_remaining_length(mover, body->position),
                        move->search != WITSI_SEARCH_NONE ? ", repathing" : "");
    }
    draw_path(mover, body, draw);
}

static void draw_focus_priority(const witsi_movement* movement, uint32_t entity_index, uint32_t priority,
                                witsi_debug_draw* draw)
{
    static const char* const priority_names[] = {"default", "move", "gameplay"};
    wits_focus focus = witsi_focus_at_priority(movement, entity_index, priority);
    const char* name = priority_names[priority];
    if (focus.kind == WITS_FOCUS_ENTITY) {
        witsi_draw_text(draw, WITS_PINK, "%s focus: %s", name,
                        witsi_entity_label(movement->entities, focus.entity).text);
    } else if (focus.kind == WITS_FOCUS_KEY) {
        witsi_draw_text(draw, WITS_PINK, "%s focus: key %s", name, witsi_text(movement->base, focus.key));
    } else if (focus.kind != WITS_FOCUS_NONE) {
        witsi_draw_text(draw, WITS_PINK, "%s focus: %s [%.2f, %.2f, %.2f]", name,
                        focus.kind == WITS_FOCUS_POINT ? "point" : "direction", focus.vector.x, focus.vector.y,
                        focus.vector.z);
    }
}

static void draw_focus_stack(const witsi_movement* movement, uint32_t entity_index, witsi_debug_draw* draw)
{
    for (uint32_t priority = 0; priority < WITS_SLOT_COUNT; priority++) {
        draw_focus_priority(movement, entity_index, priority, draw);
    }
    const witsi_focus_entry* scan = witsi_focus_top(witsi_focus_stack_at(movement, entity_index), WITSI_PRIORITY_SCAN);
    if (scan) {
        witsi_draw_text(draw, WITS_PINK, "scanning %.0f deg to each side", scan->scan.half_angle);
    }
    wits_vec3 offset, eye = witsi_eye(witsi_body_at(movement->entities, entity_index));
    if (witsi_focus_in_effect(movement, entity_index, &offset) != WITS_SLOT_COUNT) {
        witsi_draw_line(draw, WITS_PINK, eye, witsi_add(eye, offset));
    }
}

static void draw_task_queue(const witsi_movement* movement, const witsi_task_queue* queue, witsi_debug_draw* draw)
{
    for (uint32_t i = 0; i < queue->locks.count; i++) {
        const witsi_lock* lock = &queue->locks.items[i];
        char counts[160] = "";
        for (uint32_t level = 0; level < WITS_LOCK_LEVEL_COUNT; level++) {
            if (lock->counts[level] > 0) {
                witsi_append(counts, sizeof counts, "%s%s %u", counts[0] ? ", " : "", wits_lock_level_name(level),
                             lock->counts[level]);
            }
        }
        witsi_draw_text(draw, WITS_RED, "%s locked: %s",
                        witsi_text(movement->base, movement->resources[lock->resource]), counts);
    }
    for (const witsi_ai_task* task = queue->first; task; task = task->next) {
        char needs[256] = "";
        for (uint32_t i = 0; i < movement->resource_count; i++) {
            if (task->resources & WITSI_RESOURCE_BIT(i)) {
                witsi_append(needs, sizeof needs, " %s", witsi_text(movement->base, movement->resources[i]));
            }
        }
        const char* owner = task->owner == 0 ? "the host" : witsi_is_brain_token(task->owner) ? "the brain" : "a task";
        witsi_draw_text(draw, task->state == WITS_AI_TASK_ACTIVE ? WITS_GREEN : WITS_GREY,
                        "task %llu %s: %s, priority %u, owned by %s, needs%s",
                        (unsigned long long)witsi_id_serial(task->request), witsi_text(movement->base, task->name),
                        wits_ai_task_state_name(task->state), task->priority, owner, needs[0] ? needs : " nothing");
    }
}

void witsi_movement_debug(wits_world* world, uint32_t entity_index, witsi_debug_draw* draw)
{
    const witsi_movement* movement = world->state.movement;
    const witsi_mover* mover = witsi_mover_at(movement, entity_index);
    if (witsi_is_mover(mover)) {
        draw_move(movement, mover, witsi_body_at(movement->entities, entity_index), draw);
    }
    if (mover->last_request != 0) {
        witsi_draw_text(draw, mover->last_result == WITS_MOVE_SUCCESS ? WITS_GREY : WITS_ORANGE,
                        "last move %llu: %s%s%s", (unsigned long long)witsi_id_serial(mover->last_request),
                        wits_move_result_name(mover->last_result), mover->last_reason ? ", " : "",
                        mover->last_reason ? wits_move_reason_name(mover->last_reason) : "");
    }
    draw_focus_stack(movement, entity_index, draw);
    draw_task_queue(movement, witsi_task_queue_at(movement, entity_index), draw);
}
