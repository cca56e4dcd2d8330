# P70: passers-by push each other out of memory, and neither a hostile target nor a tracked one.
schemas: {s: {keys: {target: entity}}}
agents: {a: {schema: s, team: 1, max_records: 3, senses: [hearing], trackers: [{kind: witness, key: target}]}}
scene:
  seconds: 5
  dt: 0.1
  entities: [{name: g, agent: a}, {name: thief, team: 2}, {name: witness, kind: witness, team: 1}, {name: passer, team: 1, count: 4}]
  timeline:
    - {at: 1, report_noise: {position: [0, 0, 5], instigator: thief}}
    - {at: 1.5, report_noise: {position: [0, 0, 5], instigator: witness}}
    - {at: 2, report_noise: {position: [0, 0, 5], instigator: passer_1}}
    - {at: 2.5, report_noise: {position: [0, 0, 5], instigator: passer_2}}
    - {at: 3, report_noise: {position: [0, 0, 5], instigator: passer_3}}
    - {at: 3.5, report_noise: {position: [0, 0, 5], instigator: passer_4}}
  expect:
    - {event: target_forgotten, count: 3}
    - {event: target_forgotten, target: thief, count: 0}
    - {event: target_forgotten, target: witness, count: 0}
