# A paused brain's move goes on, and a destroyed agent's is aborted (M9, M13).
schemas: {s: {keys: {goal: vector}}}
trees: {t: {schema: s, run_mode: single_run, root: {sequence: [{move_to: goal}, {log: there}]}}}
agents: {a: {tree: t}}
scene:
  dt: 0.1
  entities:
    - {name: g, agent: a, keys: {goal: [8, 0, 0]}}
    - {name: d, agent: a, position: [0,0,9], keys: {goal: [80, 0, 0]}}
  timeline: [{at: 1, pause: g}, {at: 5, resume: g}, {at: 2, destroy: d}]
  expect:
    - {event: move_finished, agent: g, between: [1.8, 2.2]}
    - {event: log, time: 5}
    - {event: task_finished, agent: d, result: aborted, step: 20}
    - {event: move_finished, agent: d, result: aborted, step: 20}
