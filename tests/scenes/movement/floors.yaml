# Goals above, inside and at the edge of the geometry (N6, N13).
schemas: {s: {keys: {goal: vector}}}
trees: {t: {schema: s, run_mode: single_run, root: {sequence: [{move_to: goal}]}}}
agents: {a: {tree: t}}
scene:
  boxes:
    - {min: [-10, -1, -10], max: [10, 0, 10]}
    - {min: [-5, 3, -5], max: [5, 3.2, 5]}
    - {min: [6, 0, 6], max: [9, 4, 9]}
  entities:
    - {name: under, agent: a, position: [-8, 0, 0], keys: {goal: [0, 3.2, 0]}}
    - {name: above, agent: a, position: [-4, 3.2, 3], keys: {goal: [4, 3.2, 3]}}
    - {name: inside, agent: a, position: [0, 0, -8], keys: {goal: [7.5, 0, 7.5]}}
    - {name: edge, agent: a, position: [-9.9, 0, -9.9], keys: {goal: [-9.9, 0, 9.9]}}
    - {name: wall, agent: a, position: [5.9, 0, 7.5], keys: {goal: [0, 0, 8]}}
  expect:
    - {event: move_finished, agent: under, result: partial}
    - {entity: above, ends_near: [4, 3.2, 3], within: 0.5}
    - {event: tree_finished, agent: inside, result: failure}
    - {event: tree_finished, agent: edge, result: success}
    - {event: tree_finished, agent: wall, result: success}
