# Bodies of four sizes, and a scene's own walker, take their height from the steps.
schemas: {s: {keys: {goal: vector}}}
trees: {t: {schema: s, run_mode: single_run, root: {sequence: [{move_to: goal}]}}}
agents:
  a: {tree: t}
  small: {tree: t, radius: 0.1, height: 0.5}
  point: {tree: t, radius: 0, height: 0}
  big: {tree: t, radius: 1.5, height: 4}
scene:
  seconds: 15
  boxes:
    - {min: [-10, -1, -10], max: [10, 0, 10]}
    - {min: [2, 0, -2], max: [10, 0.3, 2]}
    - {min: [3, 0, -2], max: [10, 0.6, 2]}
    - {min: [4, 0, -2], max: [10, 0.9, 2]}
    - {min: [5, 0, -2], max: [10, 1.2, 2]}
    - {min: [-10, 0, 5], max: [10, 0, 10]}
  entities:
    - {agent: a, keys: {goal: [8, 1.2, 0]}}
    - {agent: small, position: [-3, 1, 0], keys: {goal: [9, 1.2, 1]}}
    - {agent: point, position: [-3, 0, 3], keys: {goal: [9, 0, 7]}}
    - {agent: big, position: [-6, 0, -6], keys: {goal: [6, 0, -6]}}
    - {name: w, position: [0, 0, 4], route: {speed: 2, points: [[7, 0, -1]]}}
  expect:
    - {entity: a, ends_near: [8, 1.2, 0], within: 0.5}
    - {event: move_finished, result: success, count: 4}
    - {entity: w, ends_near: [7, 1.2, -1], within: 0.1}
