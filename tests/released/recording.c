#include "released/released.h"

#include <string.h>

#define SAY(...) sandbox_text_format(out, __VA_ARGS__)
#define TEXT(name) wits_recording_text(recording, name)
#define WHO(entity) wits_recording_entity_name(recording, entity)

static size_t read_buffer(void* user, uint64_t offset, void* bytes, size_t size)
{
    const buffer* file = user;
    size_t left = offset < file->size ? file->size - (size_t)offset : 0;
    size = size < left ? size : left;
    if (size > 0) {
        memcpy(bytes, file->bytes + offset, size);
    }
    return size;
}

static void describe_events(wits_recording* recording, uint32_t frame, sandbox_text* out)
{
    const wits_event* events;
    uint32_t count;
    assert_int_equal(wits_recording_events(recording, frame, &events, &count), WITS_OK);
    for (const wits_event* e = events; e < events + count; e++) {
        SAY("%u: %u<%u %s %s '%s' '%s' '%s' '%s' %u %u %u %u %g (%g %g %g)\n", frame, (unsigned)e->id,
            (unsigned)e->cause, WHO(e->agent), wits_event_kind_name(e->kind), TEXT(e->name), TEXT(e->detail),
            WHO(e->other), e->text ? e->text : "", e->flags, e->code, e->index, (unsigned)e->request, e->number,
            e->position.x, e->position.y, e->position.z);
    }
}

static void describe_mind(wits_recording* recording, const wits_recorded_mind* mind, sandbox_text* out)
{
    SAY("  brain '%s' %u, %u shapes\n", TEXT(mind->brain), mind->brain_state, mind->shape_count);
    for (uint32_t i = 0; i < mind->key_count; i++) {
        wits_value v = mind->keys[i].value;
        SAY("  key %s %d %g (%g %g %g) '%s'\n", TEXT(mind->keys[i].name), v.integer, v.number, v.vector.x, v.vector.y,
            v.vector.z, WHO(v.entity));
    }
    for (uint32_t i = 0; i < mind->activity_count; i++) {
        wits_tree_activity a = mind->activities[i];
        uint32_t count;
        const wits_recorded_element* elements = wits_recording_tree(recording, a.tree, &count);
        assert_true(a.index < count);
        SAY("  node %s %u %g %g\n", TEXT(elements[a.index].element.label), a.flags, a.since, a.due);
    }
    for (uint32_t i = 0; i < mind->line_count; i++) {
        SAY("  line %s\n", mind->lines[i].text);
    }
    for (uint32_t i = 0; i < mind->sight_count; i++) {
        wits_sight_explanation e = mind->sights[i].explanation;
        SAY("  sight '%s' %s %g %g\n", WHO(mind->sights[i].entity), wits_sight_outcome_name(e.outcome), e.distance,
            e.angle);
    }
    for (uint32_t i = 0; mind->query && i < mind->query->option_count; i++) {
        SAY("  query of %u items\n", mind->query->options[i].item_count);
    }
}

static void describe_bodies(wits_recording* recording, sandbox_text* out)
{
    uint32_t count;
    const wits_recorded_body* bodies = wits_recording_bodies(recording, &count);
    for (const wits_recorded_body* b = bodies; b < bodies + count; b++) {
        SAY("%s at %.3f %.3f %.3f, team %d\n", TEXT(b->name), b->position.x, b->position.y, b->position.z, b->team);
        wits_recorded_mind mind;
        if (wits_recording_mind(recording, b->entity, &mind) == WITS_OK) {
            describe_mind(recording, &mind, out);
        }
    }
}

void describe_recording(buffer* file, sandbox_text* out)
{
    wits_recording* recording;
    assert_int_equal(wits_recording_open(read_buffer, file, NULL, &recording, NULL), WITS_OK);
    for (uint32_t frame = 0; frame < wits_recording_frame_count(recording); frame++) {
        describe_events(recording, frame, out);
        assert_int_equal(wits_recording_seek(recording, frame), WITS_OK);
        if (frame % 48 == 0) {
            describe_bodies(recording, out);
        }
    }
    for (uint32_t kind = 0; kind <= WITS_SCENERY_OBSTACLES; kind++) {
        wits_triangles triangles;
        assert_int_equal(wits_recording_scenery(recording, kind, &triangles), WITS_OK);
        SAY("scenery of %u triangles\n", triangles.triangle_count);
    }
    wits_recording_close(recording);
}
