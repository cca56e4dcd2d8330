# scenes/patrol.yaml: the watch keeps its formation along a street, and finds it again after a corner.
include: [../level.yaml, ../watch.yaml]

scene:
  seconds: 25
  dt: 0.1
  entities:
    - {name: sergeant, agent: sergeant, position: [22, 0, -35], yaw: 90}
    - {name: pike, agent: watchman, position: [20, 0, -34], keys: {leader: sergeant, post: [-0.8, 0, -1.5]}}
    - {name: bill, agent: watchman, position: [20, 0, -36], keys: {leader: sergeant, post: [0.8, 0, -1.5]}}
  expect:
    - {agent: pike, always: "distance(self, leader) < 3"}
    - {agent: pike, always: "abs(distance(self, leader) - 1.7) < 0.3", between: [18, 25]}
    - {agent: bill, always: "abs(distance(self, leader) - 1.7) < 0.3", between: [18, 25]}
    - {entity: pike, ends_away_from: bill, by: 1.4}
    - {apart: 0.75}
