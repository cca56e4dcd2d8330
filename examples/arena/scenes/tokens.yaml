# Four bots take turns at one victim, two at a time.
include: [../level.yaml, ../bot.yaml, dummy.yaml]

scene:
  seconds: 12
  dt: 0.05
  entities:
    - {agent: red, count: 4, position: [-4, 0, -1], spacing: [0, 0, 1.5], yaw: 90}
    - {name: foe, agent: dummy, position: [4, 0, 2], yaw: 270}
  expect:
    - {running: attack, at_most: 2}
    - {event: task_started, agent: red_1, node: shoot}
    - {event: task_started, agent: red_2, node: shoot}
    - {event: task_started, agent: red_3, node: shoot}
    - {event: task_started, agent: red_4, node: shoot}
    - {apart: 0.7}
