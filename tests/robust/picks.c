#include "robust/zoo.h"

#include <float.h>
#include <math.h>
#include <string.h>

uint32_t pick(zoo* z, uint32_t limit)
{
    return random_below(&z->memory.seed, limit);
}

bool pick_wildly(zoo* z)
{
    return z->manners.wild && pick(z, 10) == 0;
}

uint32_t pick_choice(zoo* z, uint32_t limit)
{
    const uint32_t strange[] = {limit, 32, 255, 65536, INT32_MAX, 0x80000000u, UINT32_MAX - 1, UINT32_MAX};
    return pick_wildly(z) ? strange[pick(z, WITS_COUNT(strange))] : pick(z, limit);
}

float strange_number(uint64_t* seed)
{
    static const float strange[] = {NAN, INFINITY, FLT_MAX, 3e38f, 1e30f, 2e19f, 1e10f, 5e6f, 1e-20f, 1e-44f, 0, 1};
    float number = strange[random_below(seed, WITS_COUNT(strange))];
    return random_below(seed, 4) == 0 ? -number : number;
}

float pick_number(zoo* z, float low, float high)
{
    return pick_wildly(z) ? strange_number(&z->memory.seed) : random_between(&z->memory.seed, low, high);
}

double pick_seconds(zoo* z)
{
    return pick_wildly(z) && pick(z, 3) == 0 ? DBL_MAX : pick_number(z, 0, 1);
}

wits_vec3 pick_point(zoo* z)
{
    wits_vec3 point = {0};
    point.x = pick_number(z, -6, 6);
    point.y = pick_wildly(z) ? strange_number(&z->memory.seed) : 0;
    point.z = pick_number(z, -6, 6);
    return point;
}

wits_entity pick_entity(zoo* z)
{
    wits_entity entity = z->memory.entities[pick(z, ZOO_KEPT)];
    for (int tries = 0; tries < 2 && !wits_entity_alive(z->world, entity); tries++) {
        entity = z->memory.entities[pick(z, ZOO_KEPT)];
    }
    entity.id ^= pick_wildly(z) ? (uint64_t)1 << pick(z, 64) : 0;
    return entity;
}

wits_request pick_request(zoo* z)
{
    return pick_wildly(z) ? (uint64_t)0 - pick(z, 2) : z->memory.requests[pick(z, ZOO_KEPT)];
}

wits_name pick_name(zoo* z, const char* words)
{
    if (pick_wildly(z)) {
        return pick(z, 3);
    }
    uint32_t count = 1;
    for (const char* at = words; *at; at++) {
        count += *at == '|';
    }
    for (uint32_t skipped = pick(z, count); skipped > 0; skipped--) {
        words += strcspn(words, "|") + 1;
    }
    char word[32] = {0};
    memcpy(word, words, strcspn(words, "|"));
    return wits_name_of(word);
}

wits_name pick_key(zoo* z)
{
    return pick_name(z, "self|target|other|goal|home|facing|ammo|need|need|flag|alarm|rally|mood|word|spare");
}

wits_value pick_value(zoo* z, uint32_t type)
{
    wits_value value = {.type = pick_wildly(z) ? pick_choice(z, WITS_TYPE_COUNT) : type};
    value.integer = (int32_t)pick_choice(z, 2);
    value.number = pick_number(z, 0, 2);
    value.vector = pick_point(z);
    value.name = pick_name(z, "calm|cross");
    value.entity = pick_entity(z);
    return value;
}

static void pick_option(zoo* z, const wits_option* option, void* value)
{
    static wits_name lists[ZOO_KEPT][2];
    switch (option->type) {
    case WITS_OPTION_FLOAT:
        *(float*)value = pick_number(z, 0, option->min < option->max ? (float)option->max : 8);
        break;
    case WITS_OPTION_SECONDS:
        *(double*)value = pick_seconds(z);
        break;
    case WITS_OPTION_VECTOR:
        *(wits_vec3*)value = pick_point(z);
        break;
    case WITS_OPTION_ENTITY:
        *(wits_entity*)value = pick_entity(z);
        break;
    case WITS_OPTION_NAME:
        *(wits_name*)value = pick_name(z, "|ping|watch|npc.villager|moody");
        break;
    case WITS_OPTION_KEY:
        *(wits_name*)value = pick_key(z);
        break;
    case WITS_OPTION_NAMES: {
        wits_name* list = lists[z->depth];
        list[0] = pick_name(z, "red|ping|movement");
        list[1] = pick_name(z, "red|wave|logic");
        *(wits_names*)value = (wits_names){pick_wildly(z) ? NULL : list, 1, 0};
        ((wits_names*)value)->count = pick(z, 3);
        break;
    }
    case WITS_OPTION_BOOL:
    case WITS_OPTION_CHOICE:
        *(uint32_t*)value = pick_choice(z, 2);
        break;
    case WITS_OPTION_INT:
    case WITS_OPTION_FLAGS:
    case WITS_OPTION_TEAM:
    case WITS_OPTION_SENSE:
    case WITS_OPTION_SENSES:
        *(uint32_t*)value = pick_choice(z, 8);
        break;
    default:
        break;
    }
}

void pick_options(zoo* z, uint32_t sort, const char* table, void* values, size_t size)
{
    const wits_type_desc* type = wits_type_find(z->world, sort, table);
    for (uint32_t i = 0; type && i < type->option_count; i++) {
        const wits_option* option = &type->options[i];
        bool needed = option->flags & WITS_OPTION_REQUIRED;
        if (option->offset < size && (needed || pick(z, 2 + type->option_count / 3) == 0)) {
            pick_option(z, option, (char*)values + option->offset);
        }
    }
}
