# scenes/squad.yaml: one soldier sees the thief, and his whole squad takes cover, each in a spot of his own.
include: [../level.yaml, ../soldier.yaml]

scene:
  seconds: 10
  dt: 0.05
  entities:
    - {name: ada, agent: soldier, group: red, position: [5, 0, -5.5], yaw: 0}
    - {name: ben, agent: soldier, group: red, position: [5, 0, -4.5], yaw: 180}
    - {name: cy, agent: soldier, group: red, position: [6, 0, -5.5], yaw: 180}
    - {name: dee, agent: soldier, group: blue, position: [12, 0, -5.5], yaw: 90}
    - {name: thief, team: 2, position: [4, 0, 3], route: [[0, 0, 1], [4, 0, -1]]}
  expect:
    - {event: query_finished, agent: ben, between: [0, 1.5]}
    - {event: query_finished, agent: dee, count: 0}
    # All three end behind the hedge, and apart.
    - {entity: ada, ends_near: [7, 0, -11], within: 3.9}
    - {entity: ben, ends_near: [7, 0, -11], within: 3.9}
    - {entity: cy, ends_near: [7, 0, -11], within: 3.9}
    - {apart: 1.2, between: [9.9, 10]}
