# A bot that is knocked out holds its fire, goes back to its base and starts afresh.
include: [../level.yaml, ../bot.yaml, dummy.yaml]

scene:
  seconds: 9
  dt: 0.05
  entities:
    - {name: ada, agent: red, position: [-5, 0, 2.5], yaw: 90, keys: {base: [-18, 0, 0]}}
    - {name: foe, agent: dummy, position: [4, 0, 0]}
  timeline: [{at: 1, set_key: {agent: ada, key: health, value: 0}}]
  expect:
    - {event: task_started, node: shoot, between: [1.05, 6], count: 0}
    - {agent: ada, eventually: "health == 100 and distance(self, base) < 1.5", between: [3, 9]}
