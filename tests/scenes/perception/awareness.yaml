# X4, X5, X6.
schemas: {s: {keys: {alert: {type: float, initial: 2}}}}
agents:
  slow: {senses: {sight: {notice_time: 2, calm_time: 1}, damage: {}}}
  keen: {schema: s, senses: {sight: {notice_time: 2, alertness: $alert}}}
  near: {senses: {sight: {notice_time: 3, notice_time_near: 0, sight_radius: 20}}}
scene:
  seconds: 7
  dt: 0.1
  entities:
    - {name: s, agent: slow, is_character: false}
    - {name: k, agent: keen, is_character: false}
    - {name: n, agent: near, is_character: false}
    - {name: p, position: [0, 0, 10]}
  timeline:
    - {at: 3, set: {entity: p, position: [0, 0, -10]}}
    - {at: 5, report_damage: {victim: s, instigator: p, amount: 1}}
  expect:
    - {event: target_noticed, agent: s, target: p, between: [1.9, 2.2], count: 1}
    - {event: target_noticed, agent: k, between: [0.9, 1.2], count: 1}
    - {event: target_noticed, agent: n, between: [1.4, 1.7], count: 1}
    - {event: target_dismissed, agent: s, between: [3.8, 4.1], count: 1}
    - {event: target_noticed, agent: s, time: 5, count: 1}
