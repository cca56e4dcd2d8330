# scenes/colleagues.yaml: a shout brings the guard who is in earshot, and not the one who is far away.
include: [../level.yaml, ../guard.yaml]

scene:
  seconds: 3.5
  dt: 0.05
  entities:
    - {name: otto, agent: guard, position: [-5, 0, -3], yaw: 270}
    - {name: ivan, agent: guard, position: [-4, 0, 3], keys: {beat: hall}}
    - {name: vera, agent: guard, position: [16, 0, -11], keys: {stop: 2}}
    - {name: thief, team: 2, position: [-12, 0, -2]}
  expect:
    - {event: message_delivered, type: help, agent: ivan, sender: otto, count: 1}
    - {event: message_delivered, type: help, agent: vera, count: 0}
    - {event: move_started, agent: ivan, goal: [-12, 0, -2]}
