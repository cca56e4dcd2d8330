# scenes/companion.yaml: she keeps up through the passage, and lets the player by when he turns back.
include: [../level.yaml, ../party.yaml]

scene:
  seconds: 20
  dt: 0.05
  entities:
    - name: player
      position: [0, 0, -23]
      route: {speed: 3.5, points: [[0, 0, -5], {point: [10, 0, 0], wait: 2}, [0, 0, -5], [-10, 0, 0]]}
    - {name: companion, agent: companion, position: [0, 0, -25], keys: {leader: player}}
  expect:
    - {agent: companion, always: "distance(self, leader) < 4"}
    - {agent: companion, never: "distance(self, leader) < 0.7"}
    - {entity: companion, ends_near: player, within: 2.5}
