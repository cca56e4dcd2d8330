# N54, N55, N56, N60, N61: a porter leaves a doorway for an ogre and goes back, and a ghost drifts through both.
wits: 1
schemas: {walker: {keys: {goal: vector}}}
trees: {walk: {schema: walker, run_mode: single_run, root: {move_to: goal}}}
agents:
  ogre: {tree: walk, mover: {max_speed: 2, max_acceleration: 3, avoidance_priority: 10, avoids: default}}
  porter: {mover: {avoids: [default]}}
  ghost: {tree: walk, mover: {avoidance_layers: [spirits], avoids: []}}
scene:
  seconds: 14
  boxes:
    - {min: [-10, -1, -6], max: [10, 0, 6]}
    - {min: [-0.3, 0, -6], max: [0.3, 3, -0.65]}
    - {min: [-0.3, 0, 0.65], max: [0.3, 3, 6]}
  entities:
    - {agent: ogre, position: [-7, 0, 0], keys: {goal: [7, 0, 0]}}
    - {agent: porter, position: [0, 0, 0]}
    - {agent: ghost, position: [3, 0, 0], keys: {goal: [-9, 0, 0]}}
  expect:
    - {apart: 0.7, between: [3, 14]}
    - {agent: ghost, event: move_finished, result: success, between: [0, 3]}
    - {agent: ogre, event: move_finished, result: success, between: [7, 10]}
    - {entity: porter, ends_near: [0, 0, 0], within: 0.1}
