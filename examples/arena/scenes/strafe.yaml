# A bot in good health keeps moving from side to side, and fires as it goes.
include: [../level.yaml, ../bot.yaml, dummy.yaml]

scene:
  seconds: 4
  dt: 0.05
  entities:
    - {name: ada, agent: red, position: [-4, 0, 2.5], yaw: 90}
    - {name: foe, agent: dummy, position: [5, 0, 2.5]}
  expect:
    - {event: move_finished, agent: ada, result: success, at_least: 2}
    - {agent: ada, eventually: "distance(self, base) > 1.5"}
    - {agent: ada, always: "distance(self, target) > 7", between: [1, 4]}
    - {event: task_started, node: shoot, at_least: 9}
