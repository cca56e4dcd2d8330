// Why an agent does or does not see an entity.
#include "base/maths.h"
#include "why/answer.h"

static void say_blocked(witsi_answer* answer, const wits_sight_explanation* sight)
{
    witsi_say(answer, "the ray is blocked");
    if (sight->has_blocker && sight->blocker.id) {
        witsi_say(answer, " by %s", witsi_entity_phrase(answer, sight->blocker).text);
    }
    if (sight->has_blocker) {
        witsi_say(answer, " at %s", witsi_point_phrase(sight->blocked_at).text);
    }
}

static void say_sight_outcome(witsi_answer* answer, wits_entity entity, const wits_sight_explanation* sight)
{
    static const char* const attitudes[] = {
        [WITS_FRIENDLY] = "friendly", [WITS_NEUTRAL] = "neutral", [WITS_HOSTILE] = "hostile"};
    witsi_phrase agent = witsi_entity_phrase(answer, answer->agent), other = witsi_entity_phrase(answer, entity);
    bool sees = sight->outcome == WITS_SIGHT_VISIBLE || sight->outcome == WITS_SIGHT_AUTO_SUCCESS;
    bool is_undecided = sight->outcome == WITS_SIGHT_AWAITING_BUDGET || sight->outcome == WITS_SIGHT_PENDING;
    const char* verb = "does not see";
    if (sees) {
        verb = "sees";
    } else if (is_undecided) {
        verb = "has no fresh look at";
    }
    witsi_say(answer, "%s %s %s: ", agent.text, verb, other.text);
    switch (sight->outcome) {
    case WITS_SIGHT_SENSE_DISABLED:
        witsi_say(answer, "it has no sight, or its sight is switched off");
        break;
    case WITS_SIGHT_NOT_A_SOURCE:
        witsi_say(answer, "%s is not a source for sight, so make it a character or register it", other.text);
        break;
    case WITS_SIGHT_ATTITUDE:
        witsi_say(answer, "it is %s towards %s, and its sight does not detect that attitude",
                  sight->attitude < sizeof attitudes / sizeof(const char*) && attitudes[sight->attitude]
                      ? attitudes[sight->attitude]
                      : "otherwise",
                  other.text);
        break;
    case WITS_SIGHT_OUT_OF_RANGE:
        witsi_say(answer, "%s is %.1f m away, and sight reaches %.1f m", other.text, sight->distance, sight->range);
        break;
    case WITS_SIGHT_AUTO_SUCCESS:
        witsi_say(answer, "%s is within auto_success_range of where it was last traced", other.text);
        break;
    case WITS_SIGHT_NEAR_CLIPPED:
        witsi_say(answer, "%s is %.1f m away, inside near_clip_radius", other.text, sight->distance);
        break;
    case WITS_SIGHT_OUTSIDE_CONE:
        witsi_say(answer, "%s is %.0f degrees off the way it looks, and its cone reaches %.0f", other.text,
                  sight->angle, sight->half_angle);
        break;
    case WITS_SIGHT_AWAITING_BUDGET:
        witsi_say(answer, "the pair has waited %u update%s for a ray, under max_traces_per_step", sight->waited,
                  sight->waited == 1 ? "" : "s");
        break;
    case WITS_SIGHT_PENDING:
        witsi_say(answer, "the game's visibility callback has not answered yet");
        break;
    case WITS_SIGHT_BLOCKED:
        say_blocked(answer, sight);
        break;
    default:
        witsi_say(answer, "%s is %.1f m away and %.0f degrees off the way it looks, with nothing between", other.text,
                  sight->distance, sight->angle);
    }
}

// For an entity whose explanation was not recorded. The agent's entry for itself gives its range, so the answer is
// still known if it has no sight or the entity is out of range. False otherwise.
static bool infer_sight(witsi_answer* answer, const wits_recorded_mind* mind, const wits_recorded_body* other,
                        wits_sight_explanation* sight)
{
    *sight = mind->sight_count > 0 ? mind->sights[0].explanation
                                   : (wits_sight_explanation){.outcome = WITS_SIGHT_SENSE_DISABLED};
    if (sight->outcome == WITS_SIGHT_SENSE_DISABLED) {
        return true;
    }
    const wits_recorded_body* agent = wits_recording_body(answer->recording, answer->agent);
    sight->outcome = WITS_SIGHT_OUT_OF_RANGE;
    sight->distance = witsi_distance(witsi_raise(agent->position, agent->eye_height),
                                     witsi_raise(other->position, other->height / 2));
    return sight->distance > sight->range;
}

void witsi_tell_sight(witsi_answer* answer, wits_entity entity)
{
    wits_recorded_mind mind;
    const wits_recorded_body* other = wits_recording_body(answer->recording, entity);
    if (!other || entity.id == answer->agent.id) {
        witsi_say(answer, other ? "%s never perceives itself" : "%s is not in the world then",
                  witsi_entity_phrase(answer, entity).text);
        witsi_say_end(answer, answer->frame);
        return;
    }
    if (!witsi_answer_mind(answer, &mind)) {
        witsi_say_unwatched(answer, "What it could see was");
        return;
    }
    for (uint32_t i = 0; i < mind.sight_count; i++) {
        if (mind.sights[i].entity.id == entity.id) {
            uint32_t frame = wits_recording_find_step(answer->recording, mind.notes_step);
            say_sight_outcome(answer, entity, &mind.sights[i].explanation);
            if (frame != answer->frame) {
                witsi_say(answer, " (as last noted, at %.2f s)", witsi_frame_time(answer, frame));
            }
            witsi_say_end(answer, frame);
            return;
        }
    }
    wits_sight_explanation sight;
    if (infer_sight(answer, &mind, other, &sight)) {
        say_sight_outcome(answer, entity, &sight);
    } else {
        witsi_say(answer,
                  "%s is in range, but the reason was not recorded: only the nearest entities and known ones are",
                  witsi_entity_phrase(answer, entity).text);
    }
    witsi_say_end(answer, answer->frame);
}
