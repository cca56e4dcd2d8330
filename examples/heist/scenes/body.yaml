# scenes/body.yaml: two guards pass a body again and again, and it is found once.
include: [../level.yaml, ../guard.yaml]

scene:
  seconds: 50
  dt: 0.05
  entities:
    - {name: otto, agent: guard, position: [-5, 0, -3], yaw: 90}
    - {name: vera, agent: guard, position: [14, 0, -11], keys: {stop: 3}, yaw: 270}
    - {name: sam, kind: body, height: 0.4, position: [1, 0, -6]}
  expect:
    - {event: log, text: "Man down!", count: 1}
    - {event: log, agent: vera, text: "He's gone.", count: 1}
    - {event: target_updated, target: sam, sensed: true, between: [25, 50], at_least: 2}
