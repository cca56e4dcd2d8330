# scenes/ring.yaml: six minions come from one side, surround the player, and all get a turn, two at a time.
include: [../level.yaml, ../minion.yaml, ../party.yaml]

scene:
  seconds: 20
  dt: 0.05
  entities:
    - {agent: player}
    - {agent: minion, count: 6, position: [-12, 0, -5], spacing: [0, 0, 2], keys: {target: player}}
    - {name: ogre, agent: caller, position: [0, 0, 11]}
  expect:
    - {running: take_turn, at_most: 2}
    - {event: slot_taken, agent: minion_1, at_least: 2}
    - {event: slot_taken, agent: minion_3, at_least: 2}
    - {event: slot_taken, agent: minion_6, at_least: 2}
    - {agent: minion_1, always: "distance(self, target) < 5", between: [8, 20]}
    - {agent: player, eventually: health < 140}
    - {apart: 0.6}

agents:
  caller: {team: 2, tree: call}
trees:
  call: {run_mode: single_run, root: {broadcast: {type: rise}}}
