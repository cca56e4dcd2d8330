# N70. Three in single file take one drop, and none comes down on another's head.
schemas: {s: {keys: {goal: {type: vector, initial: [0, 0, 7]}}}}
trees: {go: {schema: s, run_mode: single_run, root: {move_to: goal}}}
agents: {jumper: {tree: go}}
scene:
  seconds: 8
  dt: 0.05
  navmesh: {max_drop: 4}
  boxes: [{min: [-9, -1, -9], max: [9, 0, 9]}, {min: [-3, 0, -8], max: [3, 3, 0]}]
  entities: [{agent: jumper, count: 3, position: [0, 3, -2], spacing: [0, 0, -1]}]
  expect:
    - {event: link_reached, kind: drop, count: 3}
    - {event: move_finished, result: success, count: 3}
    - {apart: 0.7}
