# A seed with every command and expectation, and no level.
x-kept: &eyes {sight: {half_angle: 180}, hearing: {}, damage: {}, touch: {}, team: {}, prediction: {}}
schemas: {s: {keys: {target: entity, home: vector, n: int, mood: {type: enum, values: [calm, cross]}}}}
routes: {round: [[1, 0, 1], {point: [2, 0, 1], wait: 0.1, yaw: 90}]}
trees: {t: {schema: s, root: {sequence: [log: hello, play_animation: wave, move_to: target, wait: 0.2]}}}
agents:
  guard: {tree: t, senses: {<<: *eyes}, trackers: [{key: target}], inbox: [{type: ping, payload_key: n}], mover: {}}
scene:
  seconds: 1
  dt: 0.1
  animations: {wave: 0.2}
  entities:
    - {name: g, agent: guard, team: 1, yaw: 90, keys: {home: here, target: t}, sight_points: [[0, 1, 0]]}
    - {name: t, team: 2, position: [3, 0, 0], tags: [red], sources: [sight], route: {speed: 3, points: round, loop: true}}
    - {name: extra, count: 2, position: [0, 0, 2], route: [[4, 0, 4]]}
  timeline:
    - {at: 0.1, set_key: {agent: g, key: mood, value: cross}}
    - {at: 0.1, clear_key: {agent: g, key: home}}
    - {at: 0.2, set: {entity: t, yaw: 10, radius: 0.5, route: round}}
    - {at: 0.2, spawn: {name: late, agent: guard, team: 1}}
    - {at: 0.2, send_message: {to: g, type: ping, sender: t, payload: 3}}
    - {at: 0.3, pause: g}
    - {at: 0.3, resume: g}
    - {at: 0.3, stop: late}
    - {at: 0.4, start: late}
    - {at: 0.4, unregister_source: {entity: t}}
    - {at: 0.4, register_source: {entity: t, sense: sight}}
    - {at: 0.4, set_sense_enabled: {entity: late, enabled: false}}
    - {at: 0.5, report_noise: {position: [0, 0, 5], loudness: 2, instigator: t, tag: bottle}}
    - {at: 0.5, report_damage: {victim: g, instigator: t, amount: 4}}
    - {at: 0.5, report_touch: {receiver: g, other: t, position: [0, 0, 0], mutual: true}}
    - {at: 0.5, report_to_team: {broadcaster: g, target: t, position: [1, 0, 0], range: 9}}
    - {at: 0.6, request_prediction: {requester: g, target: t, seconds: 1}}
    - {at: 0.6, add_stimulus: {listener: g, sense: hearing, target: t, delay: 0.1}}
    - {at: 0.7, destroy: t}
  expect:
    - {event: target_updated, agent: g, target: t, sensed: true, between: [0, 1], at_least: 1}
    - {event: key_changed, key: n, value: 3, count: 1}
    - {logs: [hello], agent: g}
    - {entity: g, ends_near: [9, 0, 9], within: 1}
    - {entity: g, ends_away_from: late, by: 2}
