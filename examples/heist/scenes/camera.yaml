# scenes/camera.yaml: the thief stands to one side of a camera, until its sweep reaches him.
include: [../level.yaml, ../guard.yaml, ../camera.yaml]

scene:
  seconds: 16
  dt: 0.05
  entities:
    - {name: camera, agent: camera, position: [0, 0, 11.5], yaw: 180}
    - {name: otto, agent: guard, position: [-5, 0, -11], keys: {stop: 2}, yaw: 90}
    - {name: thief, team: 2, position: [6, 0, 5]}
  expect:
    - {event: key_changed, agent: camera, key: alarm, value: true, between: [8, 9], count: 1}
    - {event: message_delivered, type: help, agent: otto, sender: camera}
    - {entity: otto, ends_near: thief, within: 2}
