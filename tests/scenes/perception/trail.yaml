# X23.
agents: {dog: {senses: {trail: {range: 2, spacing: 1, lifetime: 60}}}}
scene:
  seconds: 6
  dt: 0.1
  entities:
    - {name: d, agent: dog, position: [50, 0, 0]}
    - {name: p, route: {speed: 4, points: [[0, 0, 12]]}}
    - {name: careful, sources: trail, route: [[0, 0, 12]]}
  timeline:
    - {at: 0, register_source: {entity: p, sense: trail}}
    - {at: 4.5, clear_trail: careful}
    - {at: 5, set: {entity: d, position: [0, 0, 3]}}
  expect:
    - {event: target_updated, sense: trail, target: p, sensed: true, time: 5}
    - {event: target_updated, between: [0, 4.9], count: 0}
    - {event: target_updated, target: careful, count: 0}
