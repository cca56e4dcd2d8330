# B68: path_exists notices a door that closes and opens, alone or in an expression.
schemas: {s: {keys: {goal: {type: vector, initial: [0, 0, 6]}}}}
trees:
  plain:
    schema: s
    root:
      selector:
        - {decorators: [{path_exists: {to: goal, aborts: both}}], sequence: [{log: open}, {wait: 99}]}
        - sequence: [{log: shut}, {wait: 99}]
  negated:
    schema: s
    root:
      selector:
        - {decorators: [{expression: {not: {path_exists: goal}, aborts: both}}], sequence: [{log: shut}, {wait: 99}]}
        - sequence: [{log: open}, {wait: 99}]
agents: {plain: {tree: plain}, negated: {tree: negated}}
scene:
  seconds: 4
  dt: 0.1
  boxes: [{min: [-2, -1, -8], max: [2, 0, 8]}]
  obstacles: [{name: door, min: [-3, 0, -0.5], max: [3, 3, 0.5], open: true}]
  entities: [{agent: plain, position: [0, 0, -6]}, {agent: negated, position: [0, 0, -4]}]
  timeline: [{at: 1, close: door}, {at: 3, open: door}]
  expect:
    - {event: log, text: shut, between: [0.95, 1.45], count: 2}
    - {event: log, text: open, between: [2.95, 3.45], count: 2}
