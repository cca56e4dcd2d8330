# B45, B46, B47, M13.
trees:
  reclaim:
    root:
      selector:
        - {log: shot, decorators: [{cooldown: {time: 1, aborts: lower_priority}}]}
        - wait: 100
  tagged:
    root:
      selector:
        - decorators: [{tag_cooldown: {tag: gun, duration: 1, aborts: lower_priority}}]
          sequence: [{set_tag_cooldown: {tag: gun, duration: 2}}, {log: shot}]
        - wait: 100
  added:
    root:
      selector:
        - decorators: [{tag_cooldown: {tag: gun, duration: 1, add_to_existing: true, aborts: lower_priority}}]
          sequence: [{set_tag_cooldown: {tag: gun, duration: 2}}, {log: shot}]
        - wait: 100
  limited: {root: {selector: [{name: slow, wait: 9, decorators: [{time_limit: 1.5}]}, {log: late}]}}
agents: {r: {tree: reclaim}, t: {tree: tagged}, a: {tree: added}, l: {tree: limited}}
scene:
  seconds: 3.5
  dt: 0.1
  entities:
    - {name: r, agent: r}
    - {name: t, agent: t}
    - {name: a, agent: a}
    - {name: l, agent: l}
    - {name: paused, agent: r}
  timeline: [{at: 0.5, pause: paused}, {at: 2.5, resume: paused}]
  expect:
    - {event: log, agent: r, count: 4}
    - {event: log, agent: t, count: 4}
    - {event: log, agent: a, count: 2}
    - {event: log, agent: a, time: 3.1, count: 1}
    - {event: task_finished, agent: l, node: slow, result: aborted, time: 1.6, count: 1}
    - {event: log, agent: l, count: 2}
    - {event: log, agent: paused, count: 2}
    - {event: log, agent: paused, time: 3.1, count: 1}
