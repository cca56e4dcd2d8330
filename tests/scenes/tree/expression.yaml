# B43.
schemas: {s: {keys: {a: bool, b: bool, c: bool}}}
trees:
  t:
    schema: s
    root:
      selector:
        - decorators:
            - expression:
                aborts: both
                and:
                  - blackboard: a
                  - or: [{blackboard: b}, {not: {blackboard: c}}]
          sequence: [{log: "yes"}, {wait: 100}]
        - sequence: [{log: "no"}, {wait: 100}]
agents: {a: {tree: t}}
scene:
  seconds: 4
  dt: 0.1
  entities: [{name: g, agent: a}]
  timeline:
    - {at: 1, set_key: {agent: g, key: a, value: true}}
    - {at: 2, set_key: {agent: g, key: c, value: true}}
    - {at: 3, set_key: {agent: g, key: b, value: true}}
  expect: [{logs: ["no", "yes", "no", "yes"]}]
