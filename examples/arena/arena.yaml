# arena.yaml: a minute of four against four.
include: [level.yaml, bot.yaml]

scene:
  seconds: 60
  dt: 0.05
  entities:
    - {agent: red, count: 4, position: [-18, 0, -3], spacing: [0, 0, 2], yaw: 90}
    - {agent: blue, count: 4, position: [18, 0, -3], spacing: [0, 0, 2], yaw: 270}
    - {name: deck_medkit, agent: medkit, position: [0, 2.8, 10.5]}
    - {name: yard_medkit, agent: medkit, position: [0, 0, -10.5]}
  expect:
    - {event: node_entered, node: peek}
    - {event: node_entered, node: flank}
    - {event: node_entered, node: reload}
    - {event: slot_taken, slot: heal}
    - {event: node_entered, node: knocked_out, at_least: 8}
    - {apart: 0.6}
