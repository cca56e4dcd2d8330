# scenes/bottle.yaml: a thrown bottle draws a guard off his round, and he goes back to it.
include: [../level.yaml, ../guard.yaml]

scene:
  seconds: 28
  dt: 0.05
  entities:
    - {name: otto, agent: guard, position: [-5, 0, -3], yaw: 90}
    - {name: ivan, agent: guard, position: [-4, 0, 3], keys: {beat: hall}}
    - {name: thief, team: 2, position: [-19, 0, 0]}
  timeline:
    - {at: 5, report_noise: {position: [-11, 0, -2], tag: bottle}}
  expect:
    - {logs: ["What was that?", "Just rats."], agent: otto}
    - {event: move_started, agent: otto, goal: [-11, 0, -2], time: 5}
    # He sets off twice for the same point of his route, and only then for the next.
    - {event: move_started, agent: otto, goal: [14, 0, -3], count: 2}
    - {event: key_changed, agent: otto, key: stop, value: 2, between: [20, 28]}
    # The wall muffles it.
    - {logs: [], agent: ivan}
