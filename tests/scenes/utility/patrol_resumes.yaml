# U35: an interrupted patrol goes on from where it was, as an action or inside a tree that an action runs.
routes: {lane: [[0, 0, 0], [8, 0, 0], [16, 0, 0], [40, 0, 0]]}
schemas: {s: {keys: {called: {type: bool, shared: true}}}}
trees: {walk: {schema: s, root: {sequence: [{follow_route: lane}]}}}
behaviors:
  answer: {priority: 1, considerations: [{key: called}], actions: [{wait: 0.2}]}
archetypes:
  direct: {schema: s, behaviors: [answer, {name: patrol, considerations: [constant], actions: [{follow_route: lane}]}]}
  nested: {schema: s, behaviors: [answer, {name: patrol, considerations: [constant], actions: [{run_tree: walk}]}]}
agents: {direct: {archetype: direct, mover: {avoidance: false}}, nested: {archetype: nested, mover: {avoidance: false}}}
scene:
  seconds: 9
  dt: 0.1
  entities: [{agent: direct}, {agent: nested}]
  timeline:
    - {at: 5, set_key: {agent: direct, key: called, value: true}}
    - {at: 6, set_key: {agent: direct, key: called, value: false}}
  expect:
    - {event: behavior_ended, behavior: patrol, outcome: interrupted, count: 2}
    - {entity: direct, ends_near: [31, 0, 0], within: 6}
    - {entity: nested, ends_near: [31, 0, 0], within: 6}
