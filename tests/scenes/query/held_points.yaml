# Q36: a held point goes when its generator has left it, sideways or upwards, and stays while it has not.
schemas: {s: {keys: {mark: {type: vector, shared: true}, goal: vector}}}
queries:
  ring: {generator: {circle: {around: {key: mark}, radius: 3}}}
  band: {generator: {donut: {around: {key: mark}, inner_radius: 3, outer_radius: 4}}}
  fan: {generator: {cone: {around: {key: mark}}}}
  square: {generator: {grid: {around: {key: mark}, half_size: 2}}}
  spot: {generator: {context_points: {context: {key: mark}}}}
trees:
  ring: {schema: s, root: {sequence: [{run_query: {query: ring, key: goal, keep_margin: 1}}]}}
  band: {schema: s, root: {sequence: [{run_query: {query: band, key: goal, keep_margin: 1}}]}}
  fan: {schema: s, root: {sequence: [{run_query: {query: fan, key: goal, keep_margin: 1}}]}}
  square: {schema: s, root: {sequence: [{run_query: {query: square, key: goal, keep_margin: 1}}]}}
  spot: {schema: s, root: {sequence: [{run_query: {query: spot, key: goal, keep_margin: 1}}]}}
agents: {ring: {tree: ring}, band: {tree: band}, fan: {tree: fan}, square: {tree: square}, spot: {tree: spot}}
scene:
  seconds: 4
  dt: 0.1
  entities: [{agent: ring, keys: {mark: [0, 0, 0]}}, {agent: band}, {agent: fan}, {agent: square}, {agent: spot}]
  timeline:
    - {at: 1, set_key: {agent: ring, key: mark, value: [0.2, 0, 0.2]}}
    - {at: 2, set_key: {agent: ring, key: mark, value: [0, 0, 2.5]}}
    - {at: 3, set_key: {agent: ring, key: mark, value: [0, 4, 2.5]}}
  expect:
    - {event: key_changed, key: goal, between: [0.9, 1.9], count: 0}
    - {event: key_changed, key: goal, between: [1.95, 2.9], count: 5}
    - {event: key_changed, key: goal, between: [2.95, 4], count: 5}
