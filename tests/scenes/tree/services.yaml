# B36 to B41, B55.
schemas: {s: {keys: {goal: vector, who: entity, facing: rotation}}}
queries: {q: {generator: {circle: {radius: 2, count: 1}}}}
trees:
  ask:
    schema: s
    root:
      sequence: [{wait: 100}]
      services:
        - run_query:
            query: q
            key: goal
            interval: 1
            random_deviation: 0
            tick_on_search_start: true
            restart_timer_on_activation: true
  face: {schema: s, root: {sequence: [{wait: 100}], services: [{default_focus: {key: who}}]}}
  turn: {schema: s, run_mode: single_run, root: {sequence: [{rotate_to_face: {key: facing, precision: 1}}]}}
agents:
  ask: {tree: ask}
  face: {tree: face, senses: {sight: {half_angle: 10}}}
  turn: {tree: turn, mover: {turn_rate: 90}}
scene:
  seconds: 3.5
  dt: 0.1
  entities:
    - {name: a, agent: ask, position: [0, 0, -90]}
    - {name: f, agent: face, keys: {who: p}}
    - {name: p, position: [20, 0, 0]}
    - {name: t, agent: turn, position: [0, 0, 90], keys: {facing: [0, 90, 0]}}
  expect:
    - {event: query_finished, agent: a, position: [0, 0, -88], count: 4}
    - {event: key_changed, agent: a, key: goal, count: 1}
    - {event: target_updated, agent: f, target: p, sensed: true, between: [0.3, 0.5], count: 1}
    - {event: tree_finished, agent: t, result: success, between: [1, 1.2]}
