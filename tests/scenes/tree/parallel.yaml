# B17, B18, B20.
trees:
  immediate:
    run_mode: single_run
    root: {simple_parallel: [{name: main, wait: 1}, {sequence: [{log: pass}, {name: back, wait: 0.4}]}]}
  delayed:
    run_mode: single_run
    root: {finish_mode: delayed, simple_parallel: [{name: main, wait: 1}, {name: back, wait: 0.7}]}
  instant: {run_mode: single_run, root: {simple_parallel: [{finish_with_result: failure}, {log: never}]}}
  spin: {run_mode: single_run, root: {simple_parallel: [{wait: 0.5}, {log: spin}]}}
agents: {i: {tree: immediate}, d: {tree: delayed}, n: {tree: instant}, s: {tree: spin}}
scene:
  seconds: 3
  dt: 0.1
  entities: [{name: i, agent: i}, {name: d, agent: d}, {name: n, agent: n}, {name: s, agent: s}]
  expect:
    - {agent: i, logs: [pass, pass, pass]}
    - {event: task_finished, agent: i, node: back, result: aborted, time: 1.1, count: 1}
    - {event: tree_finished, agent: i, result: success, step: 11}
    - {event: tree_finished, agent: d, result: success, step: 15}
    - {event: tree_finished, agent: n, result: failure, step: 1}
    - {agent: n, logs: []}
