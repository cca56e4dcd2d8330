# scenes/patrol.yaml: a guard walks once round the yard.
include: [../level.yaml, ../guard.yaml]

scene:
  seconds: 32
  dt: 0.05
  entities:
    - {name: otto, agent: guard, position: [-5, 0, -3], yaw: 90}
  expect:
    - {event: key_changed, key: stop, value: 1, between: [2, 2.5]}
    - {event: key_changed, key: stop, value: 2, between: [13, 14]}
    - {event: key_changed, key: stop, value: 0, between: [25, 28]}
    - {event: move_finished, result: success, count: 4}
    - {entity: otto, ends_near: [-5, 0, -3]}
