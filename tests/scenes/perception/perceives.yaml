# B42. The thief is seen, then only heard, and then only remembered.
schemas: {s: {keys: {target: entity}}}
trees:
  watch:
    schema: s
    root:
      selector:
        - decorators: [{perceives: {key: target, sense: sight, aborts: both}}]
          sequence: [{log: seen}, {wait: 99}]
        - decorators: [{perceives: {key: target, aborts: both}}]
          sequence: [{log: sensed}, {wait: 99}]
        - sequence: [{log: nothing}, {wait: 99}]
agents:
  guard: {tree: watch, senses: {sight: {}, hearing: {max_age: 1}}}
scene:
  seconds: 5
  dt: 0.1
  entities: [{agent: guard}, {name: thief, position: [0, 0, 5]}]
  timeline:
    - {at: 1, set_key: {agent: guard, key: target, value: thief}}
    - {at: 2, set: {entity: thief, position: [0, 0, -5]}}
    - {at: 3, report_noise: {position: [0, 0, -5], instigator: thief}}
  expect:
    - logs: [nothing, seen, nothing, sensed, nothing]
    - {event: log, text: seen, time: 1}
    - {event: log, text: sensed, time: 3}
