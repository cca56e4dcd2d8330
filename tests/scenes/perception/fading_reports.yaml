# P69: under the defaults, one noise does not keep its maker perceived, though he is remembered.
schemas: {s: {keys: {target: entity}}}
agents: {a: {schema: s, senses: [hearing], trackers: [{sense: hearing, key: target}]}}
scene:
  seconds: 12
  dt: 0.1
  entities: [{name: g, agent: a}, {name: p, position: [0, 0, 5]}]
  timeline: [{at: 1, report_noise: {position: [0, 0, 5], instigator: p}}]
  expect:
    - {event: target_updated, target: p, sensed: false, between: [10.9, 11.2], count: 1}
    - {event: target_forgotten, count: 0}
    - {event: key_changed, key: target, between: [10.9, 11.2], count: 1}
