// Pieces of scenes that several tests share.
#pragma once
#include "support/scenes.h"

// The agent `walker` walks to its key `goal` once.
#define WALKER_WITH(move_options, mover)                                                                               \
    "schemas: {s: {keys: {goal: vector, friend: entity, flag: bool}}}\n"                                               \
    "trees: {t: {schema: s, run_mode: single_run, root: {sequence: [{move_to: {key: goal" move_options "}}]}}}\n"      \
    "agents: {walker: {tree: t, mover: {" mover "}}, idler: {schema: s}}\n"
#define WALKER WALKER_WITH("", "")

#define FLOOR "{min: [-10, -1, -10], max: [10, 0, 10]}"

// A wall across the floor along Z = 0, with a gap from X = -1 to 1 and another from X = 7 to 10.
#define TWO_GAPS                                                                                                       \
    "  boxes: [" FLOOR ", {min: [-10, 0, -0.5], max: [-1, 3, 0.5]}, {min: [1, 0, -0.5], max: [7, 3, 0.5]}]\n"
#define DOOR "name: door, min: [-1, 0, -0.2], max: [1, 3, 0.2]"
#define CROSSER "{name: a, agent: walker, position: [0, 0, -8], keys: {goal: [0, 0, 8]}}"

// A door that shuts on a walker, a link that another is crossing, a route, and entities that come and go.
#define BUSY_SCENE                                                                                                     \
    WALKER "scene:\n  seconds: 8\n  dt: 0.1\n" TWO_GAPS "  obstacles: [{" DOOR ", open: true}]\n"                      \
           "  links: [{from: [-8, 0, -2], to: [-8, 0, 2], time: 2}]\n"                                                 \
           "  entities:\n    - " CROSSER "\n"                                                                          \
           "    - {name: b, agent: walker, position: [-8, 0, -5], keys: {goal: [-8, 0, 5]}}\n"                         \
           "    - {name: c, position: [3, 0, -3], route: {loop: true, points: [{point: [3, 0, 3], wait: 1}, [3, 0, "   \
           "-3]]}}\n"                                                                                                  \
           "  timeline:\n    - {at: 1, close: door}\n    - {at: 2, destroy: c}\n"                                      \
           "    - {at: 0.5, spawn: {name: d, position: anywhere, route: [[5, 0, 5], [-5, 0, -5]]}}\n"                  \
           "    - {at: 4, spawn: {name: e, agent: walker, count: 3, position: anywhere, keys: {goal: [0, 0, 5]}}}\n"
