// Slots: places and rights that an entity offers to a few agents at a time, such as seats, tills and attack tokens.
//
// The decorator `hold_slot`, the task `use_slot` and wits_slot_reserve all make reservations. One that a task's
// callback makes for its own agent ends when that task does. Any ends when its agent or the slot's owner dies.
#pragma once
#include "wits/options.h"

/// The most slots that one entity has.
#define WITS_MAX_SLOTS 1024
/// In place of a slot's index.
#define WITS_NO_SLOT UINT32_MAX

typedef struct wits_slot_desc {
    uint32_t struct_size;
    int32_t count;      ///< How many agents hold it at once.
    wits_name name;     ///< Several slots of an entity may share one.
    wits_name tree;     ///< What `use_slot` runs there, or zero.
    wits_vec3 offset;   ///< Metres from the owner, whose forward is +Z.
    float yaw;          ///< The way that its user faces, in degrees from the owner's forward.
    wits_bool queue;    ///< While it is held, `use_slot` lines up behind it.
    float spacing;      ///< Metres between those in the queue.
    int32_t max_length; ///< The most that queue. Zero is no limit.
    uint32_t reserved;
} wits_slot_desc;

WITS_API void wits_slot_defaults(wits_slot_desc* desc, uint32_t size);

/// Gives an entity one more slot, after those that it has.
WITS_API wits_result wits_slot_add(wits_world* world, wits_entity owner, const wits_slot_desc* desc);

/// Changes a slot. If its count falls, its newest holders lose it; with another name, all do.
WITS_API wits_result wits_slot_set(wits_world* world, wits_entity owner, uint32_t index, const wits_slot_desc* desc);

/// Takes away the entity's slots of that name, or all for zero. Their holders and queues lose them.
WITS_API wits_result wits_slots_remove(wits_world* world, wits_entity owner, wits_name name);

/// Reads a list of slots as a file gives them. They live as long as the reader. Null if there are none or it is faulty.
WITS_API const wits_slot_desc* wits_read_slots(wits_reader* reader, const wits_element* list, uint32_t* count);

/// How many slots the entity has. Their indices start at zero.
WITS_API uint32_t wits_slot_count(const wits_world* world, wits_entity owner);
WITS_API wits_result wits_slot_get(wits_world* world, wits_entity owner, uint32_t index, wits_slot_desc* desc,
                                   uint32_t size);

/// How many more agents could hold one of the entity's slots of that name now.
WITS_API uint32_t wits_slots_free(const wits_world* world, wits_entity owner, wits_name name);

/// Each writes up to `capacity` agents, the earliest first, and returns how many there are.
WITS_API uint32_t wits_slot_holders(const wits_world* world, wits_entity owner, wits_name name, wits_entity* agents,
                                    uint32_t capacity);
WITS_API uint32_t wits_slot_waiters(const wits_world* world, wits_entity owner, wits_name name, wits_entity* agents,
                                    uint32_t capacity);

/// Writes up to `capacity` entities within `radius` that have such a slot free, the one with the nearest slot first.
/// `count` gets how many there are.
WITS_API wits_result wits_slots_find(wits_world* world, wits_name name, wits_vec3 point, float radius,
                                     wits_entity* owners, uint32_t capacity, uint32_t* count);

/// Has the agent hold the nearest free slot of that name on `owner`. If there is none, `reservation` gets zero, unless
/// `wait` has it wait its turn. It then gets the event `slot_taken`, and its brain the message `slot_changed`.
WITS_API wits_result wits_slot_reserve(wits_world* world, wits_entity agent, wits_entity owner, wits_name name,
                                       bool wait, wits_request* reservation);

/// Ends a reservation. One that has ended is ignored.
WITS_API void wits_slot_release(wits_world* world, wits_entity agent, wits_request reservation);

typedef struct wits_reservation {
    uint32_t struct_size;
    uint32_t place; ///< Zero if the agent holds the slot, and from 1 while it waits.
    wits_request request;
    wits_entity owner;
    wits_name name;
    uint32_t index;     ///< The slot that it holds or queues behind, or WITS_NO_SLOT.
    wits_vec3 position; ///< That slot's, in the world.
    wits_vec3 facing;
    uint32_t reserved;
} wits_reservation;

/// Describes a reservation, or for zero the agent's newest. False if there is none.
WITS_API bool wits_reservation_get(const wits_world* world, wits_entity agent, wits_request reservation,
                                   wits_reservation* info, uint32_t size);
