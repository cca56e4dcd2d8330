# A bot that hears an enemy behind the screen goes round it, and holds its fire until it sees him.
include: [../level.yaml, ../bot.yaml, dummy.yaml]

scene:
  seconds: 7
  dt: 0.05
  entities:
    - {name: ada, agent: red, position: [-16, 0, 0], yaw: 90}
    - {name: foe, agent: dummy, position: [-10, 0, 0]}
  timeline: [{at: 0, report_noise: {position: [-10, 0, 0], instigator: foe}}]
  expect:
    - {event: node_entered, node: attack, between: [0, 0.8]}
    - {event: task_started, node: shoot, between: [0, 1.3], count: 0}
    - {event: task_started, node: shoot}
