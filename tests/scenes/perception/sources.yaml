# The timeline's defaults, and its ways to turn an entity (P8, X6).
agents: {a: {senses: {sight: {}}}}
scene:
  dt: 0.1
  entities: [{name: g, agent: a}, {name: p, position: [0,0,5]}]
  timeline:
    - {at: 1, unregister_source: p}
    - {at: 2, register_source: {entity: p, sense: sight}}
    - {at: 3, set: {entity: g, yaw: 180}}
    - {at: 4, set: {entity: g, forward: [0, 0, 2]}}
    - {at: 5, set: {entity: g, think_interval: 1, use_known_positions: true}}
    - {at: 6, spawn: {name: x, count: 2, position: [0,0,3]}}
  expect:
    - {event: target_updated, target: p, sensed: false, count: 2}
    - {event: target_updated, target: x_2, count: 1}
    - {event: target_updated, expired: false, tag: null, target: p, count: 5}
