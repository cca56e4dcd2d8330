# P32 to P35, P9, P28.
attitudes: [{from: 1, to: 3, attitude: friendly}]
agents:
  a:
    senses:
      sight: {half_angle: 180, detect: [hostile]}
      hearing: {detect: hostile}
      touch: {detect: [neutral, friendly]}
scene:
  seconds: 4
  dt: 0.1
  entities:
    - {name: one, agent: a, team: 1}
    - {name: three, agent: a, team: 3, position: [1, 0, 0]}
    - {name: zero, team: 0, position: [2, 0, 0]}
    - {name: nobody, position: [3, 0, 0]}
  timeline:
    - {at: 1, set: {entity: zero, team: none}}
    - {at: 2, set: {entity: nobody, team: 254}}
    - {at: 3, destroy: nobody}
    - {at: 3.5, report_touch: {receiver: one, other: three, mutual: true}}
  expect:
    - {event: target_updated, agent: one, target: three, sense: sight, count: 0}
    - {event: target_updated, agent: three, target: one, count: 1}
    - {event: target_updated, target: zero, sensed: false, time: 1, count: 2}
    - {event: target_updated, target: nobody, sensed: true, time: 2, count: 2}
    - {event: target_updated, target: nobody, sensed: false, target_alive: false, time: 3, count: 2}
    - {event: target_forgotten, target: nobody, time: 3, count: 2}
    - {event: target_updated, sense: touch, position: [0.5, 0.9, 0], count: 1}
