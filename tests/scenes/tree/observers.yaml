# B29, B32, B35, B50.
schemas: {s: {keys: {n: int, flag: bool}}}
trees:
  value:
    schema: s
    root:
      selector:
        - decorators: [{blackboard: {key: n, aborts: both, notify: on_value_change}}]
          sequence: [{log: enter}, {wait: 100}]
        - wait: 100
  result:
    schema: s
    root:
      selector:
        - decorators: [{blackboard: {key: n, aborts: both, notify: on_result_change}}]
          sequence: [{log: enter}, {wait: 100}]
        - wait: 100
  scoped:
    schema: s
    root:
      selector:
        - decorator_scope: true
          selector: [{log: never, decorators: [{blackboard: {key: n, aborts: lower_priority}}]}]
        - wait: 100
  steady:
    schema: s
    root:
      selector:
        - name: hold
          wait: {time: 100, ignore_restart_self: true}
          decorators: [{blackboard: {key: n, aborts: self, notify: on_value_change}}]
agents: {value: {tree: value}, result: {tree: result}, scoped: {tree: scoped}, steady: {tree: steady}}
scene:
  seconds: 3
  dt: 0.1
  entities:
    - {name: v, agent: value}
    - {name: r, agent: result}
    - {name: s, agent: scoped}
    - {name: i, agent: steady, keys: {n: 1}}
  timeline:
    - {at: 1, set_key: {agent: v, key: n, value: 1}}
    - {at: 2, set_key: {agent: v, key: n, value: 2}}
    - {at: 1, set_key: {agent: r, key: n, value: 1}}
    - {at: 2, set_key: {agent: r, key: n, value: 2}}
    - {at: 2.5, clear_key: {agent: r, key: n}}
    - {at: 2.5, set_key: {agent: r, key: n, value: 2}}
    - {at: 1, set_key: {agent: s, key: n, value: 1}}
    - {at: 1, set_key: {agent: i, key: n, value: 2}}
  expect:
    - {agent: v, logs: [enter, enter]}
    - {agent: r, logs: [enter]}
    - {agent: s, logs: []}
    - {event: task_started, agent: i, count: 1}
