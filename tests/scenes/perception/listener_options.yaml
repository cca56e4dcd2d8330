# P3, P5, P22, P24, P27, P60.
schemas: {s: {keys: {who: entity}}}
trees:
  wake:
    run_mode: single_run
    root:
      sequence:
        - {wait: 1}
        - {set_sense_enabled: {sense: sight, enabled: true}}
        - {wait: 1}
        - {set_sense_enabled: {sense: sight, enabled: false}}
agents:
  keeper:
    forget_expired: false
    dominant_sense: sight
    max_records: 4
    senses: {sight: {}, hearing: {max_age: 1, notify: on_change}}
  every: {senses: {sight: {notify: on_every}}}
  sleeper: {tree: wake, senses: {sight: {starts_enabled: false}}}
  caller: {share_senses: [sight], share_interval: 1, share_range: 50, share_min_awareness: 1, senses: {sight: {}}}
  mate: {senses: {team: {}}}
scene:
  seconds: 3
  dt: 0.1
  entities:
    - {name: k, agent: keeper, is_character: false, yaw: 180, position: [0, 0, -1]}
    - {name: e, agent: every, is_character: false}
    - {name: s, agent: sleeper, is_character: false}
    - {name: c, agent: caller, team: 1, is_character: false}
    - {name: m, agent: mate, team: 1, position: [40, 0, 0], is_character: false}
    - {name: p, team: 2, position: [0, 0, 5]}
  timeline:
    - {at: 0.5, report_noise: {position: [0, 0, 5], instigator: p}}
    - {at: 1, report_noise: {position: [0, 0, 5], instigator: p}}
  expect:
    - {event: target_updated, agent: k, sensed: true, count: 1}
    - {event: target_updated, agent: k, expired: true, time: 2, count: 1}
    - {event: target_forgotten, count: 0}
    - {event: target_updated, agent: e, count: 30}
    - {event: target_updated, agent: s, sensed: true, time: 1.2, count: 1}
    - {event: target_updated, agent: s, sensed: false, time: 2.2, count: 1}
    - {event: target_updated, agent: m, sense: team, step: 2, position: [0, 0.9, 5], count: 1}
    - {event: target_updated, agent: m, count: 3}
