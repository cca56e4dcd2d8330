// The C twin of the bindings' guard examples, which must print the same events.
#include "golden/files.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DT (1.0f / 16)

WITS_API wits_plugin_fn wits_plugin_register;

static void behind_wall(void* user, uint32_t worker, const wits_ray* rays, uint32_t count, uint8_t* blocked)
{
    (void)user, (void)worker;
    const double wall_z = 6, wall_end_x = 2;
    for (uint32_t i = 0; i < count; i++) {
        wits_vec3 a = rays[i].from, b = rays[i].to;
        blocked[i] = (a.z < wall_z) != (b.z < wall_z) &&
                     a.x + ((double)b.x - a.x) * (wall_z - a.z) / ((double)b.z - a.z) > wall_end_x;
    }
}

static uint32_t bits(float number)
{
    uint32_t word;
    memcpy(&word, &number, sizeof word);
    return word;
}

static void print_value(const wits_world* world, wits_value value)
{
    switch (value.type) {
    case WITS_TYPE_NONE:
        printf("0");
        break;
    case WITS_TYPE_BOOL:
    case WITS_TYPE_INT:
        printf("%d", value.integer);
        break;
    case WITS_TYPE_FLOAT:
        printf("%08x", bits(value.number));
        break;
    case WITS_TYPE_VECTOR:
        printf("%08x,%08x,%08x", bits(value.vector.x), bits(value.vector.y), bits(value.vector.z));
        break;
    case WITS_TYPE_ENTITY:
        printf("%" PRIu64, value.entity.id);
        break;
    default:
        printf("%s", wits_name_text(world, value.name));
    }
}

static void print_events(const wits_world* world, int step)
{
    uint32_t count;
    for (const wits_event* event = wits_events(world, &count); count > 0; event++, count--) {
        printf("%d %" PRIu64 " %" PRIu64 " %s %" PRIu64, step, event->id, event->cause,
               wits_event_kind_name(event->kind), event->agent.id);
        wits_event_field field;
        for (uint32_t i = 0; event->kind != WITS_EVENT_DEBUG_TEXT && wits_event_get_field(event, i, &field); i++) {
            printf(" %s=%s", field.name, field.text ? field.text : "");
            if (!field.text) {
                print_value(world, field.value);
            }
        }
        printf("\n");
    }
}

int main(int count, char** arguments)
{
    wits_world_desc settings;
    wits_world_defaults(&settings, sizeof settings);
    settings.rng_key = 7;
    wits_world* world;
    if (count != 2 || wits_world_create(&settings, &world) != WITS_OK) {
        return 2;
    }
    golden_bytes baked = golden_read_file(arguments[1]);
    golden_require(world, wits_plugin_register(world));
    golden_require(world, wits_load_baked(world, baked.data, baked.size));
    wits_physics physics = {.struct_size = sizeof physics, .occluded = behind_wall};
    golden_require(world, wits_set_physics(world, &physics));
    wits_events_subscribe(world, WITS_ALL_EVENTS);

    enum { GUARD, THIEF };
    wits_entity cast[2];
    wits_entity_desc desc;
    wits_entity_defaults(&desc, sizeof desc);
    golden_require(world, wits_agent_properties(world, wits_name_of("guard"), &desc));
    desc.name = wits_intern(world, "guard");
    desc.team = 1;
    golden_require(world, wits_spawn(world, desc.name, &desc, &cast[GUARD]));
    wits_entity_defaults(&desc, sizeof desc);
    desc.name = wits_intern(world, "thief");
    desc.team = 2;
    desc.is_character = true;
    desc.position = (wits_vec3){-8, 0, 9};
    golden_require(world, wits_entity_create(world, &desc, &cast[THIEF]));
    golden_require(world, wits_key_set(world, cast[GUARD], wits_name_of("home"), wits_vector_value((wits_vec3){0})));

    for (int step = 1; step <= 320; step++) {
        golden_require(world, wits_step(world, DT));
        print_events(world, step);
        wits_transform bodies[2];
        golden_require(world, wits_get_transforms(world, cast, bodies, 2));
        bodies[THIEF].position.x = -8 + (float)step * DT;
        uint32_t steered;
        const wits_steering* wish = wits_active_steering(world, &steered);
        if (steered > 0) {
            wits_vec3 at = bodies[GUARD].position, speed = wish->desired_velocity;
            at = (wits_vec3){at.x + speed.x * DT, at.y + speed.y * DT, at.z + speed.z * DT};
            bodies[GUARD] = (wits_transform){at, wish->desired_facing, speed};
        }
        golden_require(world, wits_set_transforms(world, cast, bodies, 2));
    }
    wits_world_destroy(world);
    free(baked.data);
    return 0;
}
