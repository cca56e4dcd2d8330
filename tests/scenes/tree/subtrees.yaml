# B2, B58, B59, B20.
schemas:
  base: {keys: {alarm: bool}}
  guard: {parent: base, keys: {ammo: int}}
trees:
  react:
    schema: base
    root: {decorators: [{blackboard: {key: alarm, aborts: both}}], sequence: [{log: react}, {wait: 100}]}
  idle: {root: {sequence: [{log: idle}, {wait: 100}]}}
  t: {schema: guard, root: {selector: [{run_tree: {tree: react}}, {run_tree_dynamic: {tag: job, default_tree: idle}}]}}
  spin: {root: {sequence: [{log: spin}]}}
  many: {max_task_starts: 2, run_mode: single_run, root: {sequence: [{log: a}, {log: b}, {log: c}]}}
agents:
  a: {tree: t}
  spin: {tree: spin}
  many: {tree: many}
  wider: {tree: idle, schema: guard}
  off: {tree: spin, auto_start: false}
  board: {schema: guard}
scene:
  seconds: 3
  dt: 0.1
  entities:
    - {name: g, agent: a}
    - {name: s, agent: spin}
    - {name: m, agent: many}
    - {name: w, agent: wider, keys: {ammo: 3}}
    - {name: o, agent: off}
    - {name: b, agent: board}
  timeline:
    - {at: 1, set_key: {agent: g, key: alarm, value: true}}
    - {at: 2, clear_key: {agent: g, key: alarm}}
    - {at: 1, set_key: {agent: b, key: ammo, value: 2}}
  expect:
    - {agent: g, logs: [idle, react, idle]}
    - {event: log, agent: s, count: 30}
    - {event: log, text: c, step: 2}
    - {agent: o, logs: []}
    - {event: key_changed, agent: b, count: 1}
