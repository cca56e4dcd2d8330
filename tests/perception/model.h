// A slow, literal model of the perception rules: every pair, every listener and every slot, in every step.
// Entities are indices in creation order.
#pragma once
#include "perception/stage.h"

#define MODEL_ENTITIES 120
#define MODEL_NOBODY MODEL_ENTITIES // The target of a stimulus with no instigator, which sorts last.
#define MODEL_SENSES WITS_BUILT_IN_SENSES
#define MODEL_QUEUE 4096

typedef struct model_stimulus {
    int listener, target, sense;
    bool sensed;
    float strength;
    wits_vec3 position, receiver;
    wits_name tag;
    double age, due;
} model_stimulus;

enum { MODEL_EMPTY, MODEL_ACTIVE, MODEL_LOST, MODEL_EXPIRED };

typedef struct model_slot {
    int state;
    bool shared;
    double stored_at;
    model_stimulus stimulus;
} model_slot;

typedef struct model_record {
    model_slot slots[MODEL_SENSES];
    double awareness, share_at;
    bool noticed, hurt;
} model_record;

typedef struct model_config {
    bool configured, enabled;
    wits_sense_desc desc;
} model_config;

typedef struct model_entity {
    wits_entity id;
    wits_entity_desc desc;
    bool alive, is_source;
    wits_vec3 points[WITS_MAX_SIGHT_POINTS];
    uint32_t point_count;

    uint64_t listener_id;
    wits_listener_desc listener;
    model_config configs[MODEL_SENSES];
    bool was_enabled[MODEL_SENSES];
    wits_sight_desc sight;
    wits_hearing_desc hearing;
    model_record records[MODEL_ENTITIES + 1];
    wits_vec3 anchors[MODEL_ENTITIES];
    uint32_t waited[MODEL_ENTITIES];
    wits_event farewells[2 * (MODEL_ENTITIES + 1)];
    uint32_t farewell_count;
} model_entity;

// The arguments of any report, with what was omitted filled in.
typedef struct model_report {
    int sense, subject, target;
    wits_vec3 position, subject_position;
    float strength, reach;
    double age;
    int32_t team;
    wits_name tag;
} model_report;

typedef struct model {
    double now, dt;
    wits_settings settings;
    wall walls[2];
    double intervals[MODEL_SENSES], updated_at[MODEL_SENSES];
    uint8_t attitudes[256][256]; // By team plus one: an attitude plus one, or zero.
    model_entity entities[MODEL_ENTITIES];
    int entity_count;
    uint64_t last_listener;

    model_report reports[MODEL_QUEUE];
    model_stimulus queue[MODEL_QUEUE], delayed[MODEL_QUEUE];
    wits_event events[4 * MODEL_QUEUE];
    uint32_t report_count, queue_count, delayed_count, event_count;
    uint32_t traces;
} model;

wits_vec3 model_eye(const model_entity* entity);
wits_vec3 model_centre(const model_entity* entity);
bool model_blocked(const model* m, wits_vec3 from, wits_vec3 to);
bool model_knows(const model_record* record);
double model_age(const model* m, const model_slot* slot);
const model_slot* model_last_known(const model* m, const model_entity* listener, const model_record* record);

void model_report_add(model* m, model_report report);
void model_delay(model* m, model_stimulus stimulus, double delay);
void model_forget(model* m, int listener, int target);
void model_remove_listener(model* m, int listener);

// Leaves the step's events in `events`.
void model_step(model* m, double now, double dt);
