# P14, P21, P26, P50, P52, P54 to P59, P61.
agents:
  a:
    senses:
      hearing: {hearing_range: 10, occluded_range_scale: 0.5, max_age: 1}
      damage: {}
      touch: {}
      team: {max_age: 2}
      prediction: {}
  picky: {senses: {prediction: {require_known: true}}}
  clamp: {senses: {prediction: {clamp_to_navigation: true}}}
scene:
  seconds: 9
  dt: 0.1
  boxes: [{min: [-20, -1, -20], max: [20, 0, 20]}, {min: [-5, 0, -3], max: [5, 3, -2]}]
  entities:
    - {name: g, agent: a, team: 1}
    - {name: mate, agent: a, team: 1, position: [18, 0, 18]}
    - {name: p, team: 2, position: [0, 0, 10], velocity: [1, 0, 0]}
    - {name: picky, agent: picky}
    - {name: clamp, agent: clamp}
    - {name: dead}
  timeline:
    - {at: 1, report_noise: {position: [0, 1.7, -6], tag: muffled}}
    - {at: 1, report_noise: {position: [0, 1.7, -4], tag: close}}
    - {at: 1, report_noise: {position: [0, 1.7, 6], max_range: 5, tag: short}}
    - {at: 1, report_noise: {position: [0, 1.7, 0], loudness: 0, tag: silent}}
    - {at: 1, report_noise: {position: [0, 1.7, 0], loudness: -1, tag: silent}}
    - {at: 1, report_noise: {position: [0, 1.7, 0], instigator: g, tag: own}}
    - {at: 3, report_damage: {victim: g, instigator: p, amount: 0, tag: graze}}
    - {at: 3, report_damage: {victim: g, instigator: g, amount: 5, origin: [1, 2, 3], hit_position: [0, 1, 0]}}
    - {at: 3, report_damage: {victim: mate, amount: 5}}
    - {at: 4, report_touch: {receiver: g, other: p, position: [1, 1, 1]}}
    - {at: 4, report_touch: {receiver: g, other: p, position: [2, 2, 2]}}
    - at: 5
      report_to_team: {broadcaster: g, target: p, position: [4, 0, 4], range: 0, info_age: 1.5, strength: 3, tag: seen}
    - {at: 6, report_to_team: {broadcaster: g, target: p, position: [4, 0, 4], range: 5}}
    - {at: 6, report_to_team: {broadcaster: g, target: p, position: [4, 0, 4], info_age: 2}}
    - {at: 7, request_prediction: {requester: g, target: p, seconds: 2}}
    - {at: 7, request_prediction: {requester: picky, target: p, seconds: 2}}
    - {at: 7, request_prediction: {requester: clamp, target: p, seconds: 50}}
    - {at: 8, destroy: dead}
    - {at: 8.5, report_noise: {position: [0, 0, 1], instigator: dead, tag: ghost}}
    - {at: 8.5, report_damage: {victim: g, instigator: dead, amount: 1, tag: ghost}}
  expect:
    - {event: target_updated, sense: hearing, sensed: true, between: [0, 2], count: 1}
    - {event: target_updated, tag: close, target: null, sensed: true, count: 1}
    - {event: target_updated, tag: close, expired: true, sensed: false, time: 2, count: 1}
    - {event: target_updated, sense: damage, tag: graze, strength: 0, position: [0, 0, 10], count: 1}
    - {event: target_updated, sense: damage, target: g, strength: 5, position: [1, 2, 3], count: 1}
    - {event: target_updated, sense: damage, agent: mate, position: [18, 0, 18], count: 1}
    - {event: target_updated, sense: touch, count: 1}
    - {event: target_updated, sense: touch, position: [2, 2, 2], count: 1}
    - {event: target_updated, sense: team, sensed: true, count: 1}
    - {event: target_updated, sense: team, expired: true, time: 5.5, count: 1}
    - {event: target_updated, sense: prediction, agent: g, position: [2, 0, 10], count: 1}
    - {event: target_updated, agent: picky, count: 0}
    - {event: target_updated, agent: clamp, count: 1}
    - {event: target_updated, tag: ghost, target: dead, target_alive: false, count: 2}
    - {event: target_forgotten, target: dead, time: 8.5, count: 1}
