# P71: a tag that one brain adds is seen by every tracker in that same step.
schemas: {s: {keys: {coin: entity}}}
trees:
  t:
    schema: s
    root:
      selector:
        - {decorators: [{blackboard: {key: coin, aborts: lower_priority}}], sequence: [{add_tag: {key: coin, tag: taken}}, {log: mine}]}
        - wait: 9
agents: {a: {tree: t, senses: [sight], trackers: [{kind: coin, without_tags: taken, key: coin}]}}
scene:
  seconds: 1
  dt: 0.1
  entities: [{agent: a, count: 3}, {name: coin, kind: coin, position: [0, 0, 5]}]
  expect: [{event: log, text: mine, count: 1}]
