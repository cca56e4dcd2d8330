# boss.yaml: the whole fight.
#
#   wits studio examples/boss/boss.yaml
include: [level.yaml, ogre.yaml, minion.yaml, party.yaml]

scene:
  seconds: 75
  dt: 0.05
  entities:
    - {agent: player, position: [0, 0, -23], keys: {target: ogre}}
    - {agent: companion, position: [0, 0, -25], keys: {leader: player, danger: ogre}}
    - {agent: ogre, position: [0, 0, 11], yaw: 180, keys: {target: player}}
    - {name: west, agent: minion, count: 3, position: [-12, 0, -4], spacing: [0, 0, 4], yaw: 90, keys: {target: player}}
    - {name: east, agent: minion, count: 3, position: [12, 0, -4], spacing: [0, 0, 4], yaw: 270, keys: {target: player}}
  expect:
    - {event: transition_taken, from: duel, to: summon, count: 1}
    - {event: transition_taken, from: summon, to: frenzy, count: 1}
    - {event: state_entered, state: dead, agent: ogre}
    - {event: transition_taken, from: flee, to: buried, count: 6}
    - {running: take_turn, at_most: 2}
    - {agent: player, always: health > 0}
    - {agent: companion, always: "distance(self, leader) < 12"}
    - {agent: companion, always: "distance(self, danger) > 3 or danger.health <= 0"}
    - {agent: companion, always: "distance(self, leader) < 3", between: [70, 75]}
    - {apart: 0.6}
