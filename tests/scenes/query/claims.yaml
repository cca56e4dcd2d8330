# X7, X8, Q28, Q29.
schemas: {s: {keys: {goal: vector, mark: {type: vector, initial: [0, 0, 0]}}}}
queries:
  q:
    generator: {grid: {around: {key: mark}, half_size: 4, spacing: 2}}
    tests: [{distance: {context: {key: mark}, weight: -1}}]
trees:
  take:
    schema: s
    run_mode: single_run
    root: {sequence: [{run_query: {query: q, key: goal, claim_radius: 1}}, {wait: 1}], decorators: [hold_claim]}
  keep: {schema: s, root: {sequence: [{run_query: {query: q, key: goal, keep_margin: 0.5}}]}}
  quit:
    schema: s
    run_mode: single_run
    root:
      simple_parallel:
        - {wait: 0.1}
        - {sequence: [{run_query: {query: q, key: goal}}, {run_query: {query: q, key: goal}}]}
agents: {take: {tree: take}, keep: {tree: keep}, quit: {tree: quit}}
scene:
  seconds: 3
  dt: 0.1
  entities:
    - {name: a, agent: take}
    - {name: b, agent: take}
    - {name: k, agent: keep}
    - {name: doomed, agent: keep}
    - {name: q, agent: quit}
  timeline:
    - {at: 2, spawn: {name: c, agent: take}}
    - {at: 1, set_key: {agent: k, key: mark, value: [0.5, 0, 0]}}
    - {at: 1, destroy: doomed}
  expect:
    - {event: query_finished, agent: a, position: [0, 0, 0]}
    - {event: query_finished, agent: b, position: [-2, 0, 0]}
    - {event: query_finished, agent: c, position: [0, 0, 0]}
    - {event: key_changed, agent: k, key: goal, count: 1}
    - {event: query_finished, agent: q, status: cancelled, count: 1}
    - {event: query_finished, agent: doomed, time: 1, count: 1}
