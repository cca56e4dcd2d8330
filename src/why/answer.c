// Building an answer's sentences, putting entities, values and nodes into words, and searching an agent's events.
#include "why/answer.h"

#include "base/hash.h"
#include "base/values.h"

#include <string.h>

// Returns whether a read succeeded, and keeps the first failure. Something that was not recorded is no failure.
static bool answer_check(witsi_answer* answer, wits_result result)
{
    bool is_failure = result != WITS_OK && result != WITS_ERROR_NOT_FOUND;
    if (is_failure && answer->result == WITS_OK) {
        answer->result = result;
    }
    return result == WITS_OK;
}

bool witsi_answer_seek(witsi_answer* answer, uint32_t frame)
{
    return answer_check(answer, wits_recording_seek(answer->recording, frame));
}

bool witsi_answer_open(witsi_answer* answer)
{
    bool is_askable =
        answer->recording && answer->tell && answer->frame < wits_recording_frame_count(answer->recording);
    if (!answer_check(answer, is_askable ? WITS_OK : WITS_ERROR_INVALID) || !witsi_answer_seek(answer, answer->frame)) {
        return false;
    }
    if (!wits_recording_body(answer->recording, answer->agent)) {
        witsi_say(answer, "%s is not in the world at %.2f s", witsi_entity_phrase(answer, answer->agent).text,
                  witsi_frame_time(answer, answer->frame));
        witsi_say_end(answer, answer->frame);
        return false;
    }
    return true;
}

bool witsi_answer_mind(witsi_answer* answer, wits_recorded_mind* mind)
{
    return answer_check(answer, wits_recording_mind(answer->recording, answer->agent, mind));
}

void witsi_say(witsi_answer* answer, const char* format, ...)
{
    size_t used = strlen(answer->sentence);
    WITSI_FORMAT_REST(answer->sentence + used, sizeof answer->sentence - used, format);
}

void witsi_say_place(witsi_answer* answer, wits_place place)
{
    if (place.file && place.line > 0) {
        witsi_say(answer, " (%s:%u)", place.file, place.line);
        if (!answer->place.file) {
            answer->place = place;
        }
    }
}

// Branches that run side by side share most of their reasons, and each is worth telling once.
static bool is_new_sentence(witsi_answer* answer)
{
    uint64_t hash = witsi_hash_bytes(0, answer->sentence, strlen(answer->sentence));
    for (uint32_t i = 0; i < answer->told_count; i++) {
        if (answer->told[i] == hash) {
            return false;
        }
    }
    if (answer->told_count < WITS_COUNT(answer->told)) {
        answer->told[answer->told_count++] = hash;
    }
    return true;
}

void witsi_say_end(witsi_answer* answer, uint32_t frame)
{
    witsi_say(answer, ".");
    if (answer->result == WITS_OK && is_new_sentence(answer)) {
        answer->tell(answer->user, &(wits_reason){answer->sentence, wits_recording_frame(answer->recording, frame).step,
                                                  answer->place});
    }
    answer->sentence[0] = 0;
    answer->place = (wits_place){0};
}

void witsi_say_unwatched(witsi_answer* answer, const char* what)
{
    witsi_say(answer, "%s not recorded, because %s was not watched then", what,
              witsi_entity_phrase(answer, answer->agent).text);
    witsi_say_end(answer, answer->frame);
}

witsi_phrase witsi_entity_phrase(const witsi_answer* answer, wits_entity entity)
{
    witsi_phrase phrase;
    const char* name = entity.id ? wits_recording_entity_name(answer->recording, entity) : "something";
    if (name[0]) {
        witsi_format(phrase.text, sizeof phrase.text, "%s", name);
    } else {
        witsi_format(phrase.text, sizeof phrase.text, "#%llu", (unsigned long long)wits_entity_serial(entity));
    }
    return phrase;
}

// Keeps a small negative number from being shown as "-0.0".
static double without_negative_zero(float value)
{
    return value > -0.05f && value <= 0 ? 0 : value;
}

witsi_phrase witsi_point_phrase(wits_vec3 point)
{
    witsi_phrase phrase;
    witsi_format(phrase.text, sizeof phrase.text, "(%.1f, %.1f, %.1f)", without_negative_zero(point.x),
                 without_negative_zero(point.y), without_negative_zero(point.z));
    return phrase;
}

witsi_phrase witsi_value_phrase(const witsi_answer* answer, const wits_value* value)
{
    uint32_t bit = value->type < WITS_TYPE_COUNT ? WITS_TYPE_BIT(value->type) : 0;
    witsi_phrase phrase = {"unset"};
    if (bit & WITSI_TYPES_TRIPLE) {
        phrase = witsi_point_phrase(value->vector);
    } else if (value->type == WITS_TYPE_ENTITY && value->entity.id) {
        phrase = witsi_entity_phrase(answer, value->entity);
    } else if (value->type == WITS_TYPE_BOOL) {
        witsi_format(phrase.text, sizeof phrase.text, "%s", value->integer ? "true" : "false");
    } else if (bit & WITS_TYPES_NUMBER) {
        witsi_format(phrase.text, sizeof phrase.text, value->type == WITS_TYPE_INT ? "%.0f" : "%.4g",
                     witsi_value_number(value));
    } else if ((bit & WITSI_TYPES_NAMED) && value->name) {
        witsi_format(phrase.text, sizeof phrase.text, "\"%s\"", witsi_answer_text(answer, value->name));
    }
    return phrase;
}

const wits_recorded_element* witsi_recorded_element(const witsi_answer* answer, wits_name tree, uint32_t index)
{
    uint32_t count = 0;
    const wits_recorded_element* elements = wits_recording_tree(answer->recording, tree, &count);
    return elements && index < count ? &elements[index] : NULL;
}

// Only the ancestors that a designer named, or that hold a subtree, are listed.
witsi_phrase witsi_node_path(const witsi_answer* answer, wits_name tree, uint32_t index, wits_name label)
{
    const wits_recorded_element* node = witsi_recorded_element(answer, tree, index);
    witsi_phrase path, longer;
    const wits_recorded_element* elements = node ? node - index : NULL;
    label = node && witsi_is_node_of_state(elements, index) ? node->element.type
            : node && !label                                ? node->element.label
                                                            : label;
    witsi_format(path.text, sizeof path.text, "%s", witsi_answer_text(answer, label));
    while (node && (node = witsi_recorded_element(answer, tree, node->element.parent))) {
        bool is_named =
            node->element.label != node->element.type && !witsi_is_node_of_state(elements, (uint32_t)(node - elements));
        wits_name name = is_named ? node->element.label : node->element.subtree;
        if (name && strlen(witsi_answer_text(answer, name)) + strlen(path.text) + sizeof " > " < sizeof path.text) {
            witsi_format(longer.text, sizeof longer.text, "%s > %s", witsi_answer_text(answer, name), path.text);
            path = longer;
        }
    }
    return path;
}

witsi_phrase witsi_event_words(witsi_answer* answer, const witsi_timed_event* timed)
{
    witsi_phrase words = {""};
    const wits_event* events = NULL;
    uint32_t count = 0;
    answer_check(answer, wits_recording_agent_events(answer->recording, timed->frame, answer->agent, &events, &count));
    for (uint32_t i = 0; events && i < count; i++) {
        if (events[i].id == timed->event.id && events[i].text) {
            witsi_format(words.text, sizeof words.text, "%s", events[i].text);
        }
    }
    return words;
}

bool witsi_search_back(witsi_answer* answer, witsi_event_match_fn* matches, void* context, witsi_timed_event* found)
{
    for (uint32_t frame = answer->frame + 1; frame-- > 0;) {
        const wits_event* events;
        uint32_t count;
        wits_result result = wits_recording_agent_events(answer->recording, frame, answer->agent, &events, &count);
        if (!answer_check(answer, result)) {
            return false;
        }
        for (uint32_t i = count; i-- > 0;) {
            *found = (witsi_timed_event){events[i], frame};
            if (matches(found, context)) {
                return true;
            }
        }
    }
    return false;
}
