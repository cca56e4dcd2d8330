# Two bots have the enemy pinned from the front, so the third goes round to his side.
include: [../level.yaml, ../bot.yaml, dummy.yaml]

scene:
  seconds: 4.5
  dt: 0.05
  entities:
    - {agent: red, count: 2, position: [-5, 0, 2], spacing: [0, 0, 1.5], yaw: 90}
    - {name: foe, agent: dummy, position: [4, 0, 2], yaw: 270}
  timeline: [{at: 0.7, spawn: {name: cy, agent: red, position: [-4, 0, 0], yaw: 90}}]
  expect:
    - {event: node_entered, agent: cy, node: flank}
    - {agent: cy, eventually: "distance(self, spot) < 0.6 and distance(self, base) > 5"}
