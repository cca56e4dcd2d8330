# A wounded bot hides behind a crate, steps out to fire, and hides again.
include: [../level.yaml, ../bot.yaml, dummy.yaml]

scene:
  seconds: 10
  dt: 0.05
  entities:
    - {name: ada, agent: red, position: [-8.5, 0, 2.5], yaw: 90, keys: {health: 50}}
    - {name: foe, agent: dummy, position: [4, 0, 0]}
  expect:
    - {event: target_updated, agent: ada, sense: sight, sensed: false, at_least: 2}
    - {event: target_updated, agent: ada, sense: sight, sensed: true, at_least: 3}
    - {event: task_started, node: shoot, between: [3, 10], at_least: 4}
    - {agent: ada, always: "distance(self, base) < 8"}
