# X1, X2, X18.
schemas: {s: {keys: {who: entity, last: entity, lost: bool, at: vector, aware: float, alert: bool, noise: vector}}}
agents:
  a:
    schema: s
    senses: {sight: {}, hearing: {}}
    trackers:
      - sense: sight
        attitude: hostile
        kind: thief
        tags: [armed]
        without_tags: [dead]
        min_awareness: 0
        hold_time: 1
        key: who
        last_key: last
        lost_key: lost
        position_key: at
        awareness_key: aware
      - sense: hearing
        select: newest
        stimulus_tags: [bottle]
        min_strength: 0.5
        alert_key: alert
        position_key: noise
scene:
  seconds: 6
  dt: 0.1
  entities:
    - {name: g, agent: a, team: 1}
    - {name: far, team: 2, kind: thief.big, tags: [armed], position: [0, 0, 9]}
    - {name: near, team: 2, kind: thief, tags: [armed], position: [0, 0, 5]}
    - {name: corpse, team: 2, kind: thief, tags: [armed, dead], position: [0, 0, 2]}
  timeline:
    - {at: 1, set: {entity: near, position: [0, 0, -5]}}
    - {at: 3, destroy: far}
    - {at: 4, report_noise: {position: [1, 0, 1], tag: step}}
    - {at: 4.5, report_noise: {position: [2, 0, 2], tag: bottle, loudness: 0.4}}
    - {at: 5, report_noise: {position: [3, 0, 3], tag: bottle}}
  expect:
    - {event: key_changed, key: who, value: near, step: 1}
    - {event: key_changed, key: who, value: far, time: 2}
    - {event: key_changed, key: last, value: near, time: 2}
    - {event: key_changed, key: who, value: null, time: 3, count: 1}
    - {event: key_changed, key: last, value: null, time: 3, count: 1}
    - {event: key_changed, key: lost, value: true, time: 3, count: 1}
    - {event: key_changed, key: at, count: 2}
    - {event: key_changed, key: aware, value: 0, time: 1, count: 1}
    - {event: key_changed, key: noise, value: [3, 0, 3], count: 1}
    - {event: key_changed, key: noise, count: 1}
    - {event: key_changed, key: alert, time: 5, count: 1}
