# X19, X20, P23.
schemas: {s: {keys: {who: entity}}}
trees:
  chase: {schema: s, run_mode: single_run, root: {sequence: [{wait: 1}, {move_to: who}, {forget: who}, {wait: 100}]}}
  cheat:
    schema: s
    run_mode: single_run
    root:
      sequence:
        - {wait: 1}
        - {move_to: {key: who, live: true}}
        - {log: near, decorators: [{within_distance: {key: who, radius: 2, live: true}}]}
        - {rotate_to_face: {key: who, live: true}}
agents:
  fair: {use_known_positions: true, senses: {sight: {sight_radius: 8}}, tree: chase}
  cheat: {use_known_positions: true, senses: {sight: {sight_radius: 8}}, tree: cheat}
scene:
  seconds: 9
  dt: 0.1
  entities:
    - {name: f, agent: fair, keys: {who: p}}
    - {name: c, agent: cheat, position: [-3, 0, 0], keys: {who: p}}
    - {name: p, position: [0, 0, 6]}
  timeline: [{at: 0.5, set: {entity: p, position: [0, 0, -25]}}]
  expect:
    - {entity: f, ends_near: [0, 0, 6], within: 1}
    - {entity: c, ends_near: [0, 0, -25], within: 1}
    - {event: target_forgotten, agent: f, target: p, count: 1}
    - {event: key_changed, agent: f, key: who, value: null, count: 1}
    - logs: [near]
