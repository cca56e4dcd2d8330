# scenes/glance.yaml: the thief is outside the view of a guard who only looks ahead.
include: [../level.yaml, ../guard.yaml]

scene:
  seconds: 2
  dt: 0.05
  entities:
    - {name: otto, agent: guard, position: [-5, 0, -3], yaw: 90}
    - {name: thief, team: 2, position: [-2, 0, -13]}
  expect:
    - {event: target_updated, agent: otto, target: thief, between: [0, 0.3], count: 0}
    - {event: target_updated, agent: otto, target: thief, sensed: true, between: [0.3, 1]}
