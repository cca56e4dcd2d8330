# B48, B49, B8.
schemas: {s: {keys: {go: {type: bool, initial: true}, n: {type: int, initial: 2}, t: {type: float, initial: 0.5}}}}
trees:
  timeout: {run_mode: single_run, root: {sequence: [{wait: 0.4, decorators: [{loop: {infinite: true, timeout: 1}}]}]}}
  failing:
    run_mode: single_run
    root: {sequence: [{finish_with_result: failure, decorators: [{loop: {count: 3, stop_on_failure: false}}]}]}
  while:
    schema: s
    run_mode: single_run
    root: {sequence: [{wait: 0.3, decorators: [{conditional_loop: {key: go, op: "==", value: true}}]}]}
  bound: {schema: s, run_mode: single_run, root: {sequence: [{wait: $t, decorators: [{loop: $n}]}, {wait: {time: $n}}]}}
agents: {a: {tree: timeout}, b: {tree: failing}, c: {tree: while}, d: {tree: bound}}
scene:
  seconds: 4
  dt: 0.1
  entities: [{name: a, agent: a}, {name: b, agent: b}, {name: c, agent: c}, {name: d, agent: d}]
  timeline: [{at: 0.8, set_key: {agent: c, key: go, value: false}}]
  expect:
    - {event: tree_finished, agent: a, result: success, time: 1.3}
    - {event: task_started, agent: b, node: finish_with_result, count: 3}
    - {event: tree_finished, agent: b, result: failure, step: 3}
    - {event: tree_finished, agent: c, time: 1}
    - {event: tree_finished, agent: d, time: 3.1}
