# N70. One who stands at the foot of a ledge is out of the way before another lands there.
schemas: {s: {keys: {goal: {type: vector, initial: [0, 0, 6]}}}}
trees: {go: {schema: s, run_mode: single_run, root: {move_to: goal}}}
agents: {jumper: {tree: go}, idler: {mover: {}}}
scene:
  seconds: 4
  dt: 0.05
  navmesh: {max_drop: 4}
  boxes: [{min: [-9, -1, -9], max: [9, 0, 9]}, {min: [-0.8, 3.2, -6], max: [0.8, 3.5, 0]}]
  entities: [{agent: jumper, position: [0, 3.5, -4]}, {agent: idler, position: [0, 0, 0.5]}]
  expect:
    - {event: link_reached, agent: jumper, kind: drop}
    - {entity: jumper, ends_near: [0, 0, 6]}
    - {apart: 0.7}
