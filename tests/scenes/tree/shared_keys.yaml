# B6, B7, X21.
schemas: {s: {keys: {alarm: {type: bool, shared: true}, foe: {type: entity, shared: group}}}}
trees:
  t:
    schema: s
    root:
      selector:
        - {decorators: [{blackboard: {key: alarm, aborts: both}}], sequence: [{log: alarmed}, {wait: 100}]}
        - {wait: 100}
agents: {a: {tree: t}}
scene:
  seconds: 4
  dt: 0.1
  entities:
    - {name: red, agent: a, group: red, count: 2}
    - {name: blue, agent: a, group: 2}
    - {name: lone, agent: a}
    - {name: p}
  timeline:
    - {at: 1, set_key: {agent: red_1, key: foe, value: p}}
    - {at: 1.5, set_key: {agent: lone, key: alarm, value: true}}
    - {at: 2, spawn: {name: late, agent: a}}
    - {at: 3, destroy: p}
  expect:
    - {event: key_changed, key: foe, value: p, count: 2}
    - {event: key_changed, key: foe, value: null, step: 30, count: 2}
    - {event: log, agent: late, step: 20, count: 1}
    - {event: key_changed, key: alarm, count: 4}
