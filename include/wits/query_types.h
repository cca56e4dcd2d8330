// A game's own contexts, generators and tests, which files then use as they use the stock ones.
//
// These callbacks only read. Start each callbacks struct from zeros and set `struct_size`. The options that all
// generators or all tests share (the tables "generator" and "test") are applied by wits.
#pragma once
#include "wits/options.h"

/// A position of a context, or an item.
typedef struct wits_spot {
    wits_vec3 position;
    wits_vec3 facing;   ///< A unit vector. When yielding, any length will do, and zero stands for +Z.
    wits_entity entity; ///< None for a plain point.
} wits_spot;

/// What a callback works with. Valid only during that callback.
typedef struct wits_query_call {
    wits_world* world;
    wits_entity querier;
    const void* options; ///< The type's options struct, with parameters filled in.
    void* user;          ///< As registered.
    const wits_item* item;
    void* frame;     ///< For wits alone.
    uint32_t worker; ///< Zero on the stepping thread.
    uint32_t reserved;
} wits_query_call;

/// Adds a position to the context being resolved, or an item to those being generated. One that is not finite is left
/// out. Returns false once there is no room for more, and the callback should then return.
WITS_API bool wits_query_yield(const wits_query_call* call, const wits_spot* spot);

typedef struct wits_context_callbacks {
    uint32_t struct_size;
    uint32_t reserved;
    /// Yields its positions, once in each run. With none, the options that need it yield no items.
    void (*resolve)(const wits_query_call* call);
} wits_context_callbacks;

typedef struct wits_generator_callbacks {
    uint32_t struct_size;
    /// Its items are entities. Points are edge-traced and projected afterwards, and entities are not.
    wits_bool yields_entities;
    /// Yields items. A generator of points is called for each position of its `around` context in turn, which faces
    /// along its `direction`. A generator of entities is called once, with them all.
    void (*generate)(const wits_query_call* call, const wits_spot* around, uint32_t around_count);
} wits_generator_callbacks;

typedef struct wits_test_callbacks {
    uint32_t struct_size;
    wits_bool is_boolean;      ///< Its values are true (not zero) or false, not numbers.
    uint32_t cost;             ///< Work units for each value, which also order the tests. Zero stands for 1.
    wits_bool ignores_context; ///< It gives one value for each item, and gets the querier as its context.
    wits_bool thread_safe;     ///< It may run on several workers at once.
    uint32_t reserved;
    /// Sets values[i] for items[i] as seen from contexts[i]. A value that is not finite removes the item.
    /// Items that cannot change the result may never be measured.
    void (*measure)(const wits_query_call* call, const wits_spot* items, const wits_spot* contexts, uint32_t count,
                    float* values);
} wits_test_callbacks;

WITS_API wits_result wits_register_context(wits_world* world, const wits_type_desc* type,
                                           const wits_context_callbacks* callbacks);
WITS_API wits_result wits_register_generator(wits_world* world, const wits_type_desc* type,
                                             const wits_generator_callbacks* callbacks);
WITS_API wits_result wits_register_test(wits_world* world, const wits_type_desc* type,
                                        const wits_test_callbacks* callbacks);
