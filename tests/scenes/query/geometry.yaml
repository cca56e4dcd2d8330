# Q13 to Q15, Q17, with a wall across z = 4 to 5.
schemas: {s: {keys: {goal: vector, air: vector}}}
x-line: &line {cone: {angle: 0.001, angle_step: 10, range: 9, spacing: 1.5}}
queries:
  hidden:
    generator: *line
    tests:
      - {trace: {expect: false, item_height: 1, context_height: 1, from_context: true, channel: 0, shape: line}}
      - {path: exists}
  seen: {generator: *line, tests: [{trace: {purpose: filter}}, distance]}
  edge: {generator: {circle: {radius: 8, count: 1, edge_trace: geometry, edge_margin: 1, projection: none}}}
  nav_edge: {generator: {circle: {radius: 8, count: 1, edge_trace: navigation}}}
  dropped:
    generator:
      context_points: {context: {key: air}, projection: geometry, project_down: 20, project_up: 0, vertical_offset: 0.5}
  too_high: {generator: {context_points: {context: {key: air}, project_down: 1}}}
  projected:
    generator: {context_points: {context: {key: air}, projection: none}}
    tests: [{project: {projection: navigation}}]
  overlap: {generator: *line, tests: [{overlap: {shape: box, extent: [0.5, 0.5, 1.2], offset: [0, 1, 0]}}]}
  length:
    generator: *line
    tests: [{path: {mode: length, min: 8, weight: -1, from_context: false, discard_unreachable: false}}]
  cost: {generator: *line, tests: [{path: {mode: cost, max: 2}}]}
trees:
  t:
    schema: s
    run_mode: single_run
    root:
      sequence:
        - run_query: {query: hidden, key: goal}
        - run_query: {query: seen, key: goal}
        - run_query: {query: edge, key: goal}
        - run_query: {query: nav_edge, key: goal}
        - run_query: {query: dropped, key: goal}
        - run_query: {query: projected, key: goal}
        - run_query: {query: overlap, key: goal}
        - run_query: {query: length, key: goal}
        - run_query: {query: cost, key: goal}
        - run_query: {query: too_high, key: goal}
agents: {a: {tree: t}}
scene:
  seconds: 3
  dt: 0.1
  boxes: [{min: [-12, -1, -12], max: [12, 0, 12]}, {min: [-5, 0, 4], max: [5, 30, 5]}]
  entities: [{name: g, agent: a, keys: {air: [2, 5, -2]}}]
  expect:
    - {event: query_finished, query: hidden, position: [0, 0, 6]}
    - {event: query_finished, query: seen, position: [0, 0, 3]}
    - {event: query_finished, query: edge, position: [0, 0, 3]}
    - {event: query_finished, query: nav_edge, status: success}
    - {event: query_finished, query: dropped, position: [2, 0.5, -2]}
    - {event: query_finished, query: projected, position: [2, 0, -2]}
    - {event: query_finished, query: overlap, position: [0, 0, 3]}
    - {event: query_finished, query: length, position: [0, 0, 6]}
    - {event: query_finished, query: cost, position: [0, 0, 1.5]}
    - {event: query_finished, query: too_high, status: no_items}
