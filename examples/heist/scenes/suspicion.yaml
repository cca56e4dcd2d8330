# scenes/suspicion.yaml: a glimpse makes a guard stop and stare, and no more.
include: [../level.yaml, ../guard.yaml]

scene:
  seconds: 12
  dt: 0.05
  entities:
    - {name: otto, agent: guard, position: [-5, 0, -3], yaw: 90}
    - {name: thief, team: 2, position: [3, 0, 2], route: [{point: [3, 0, 2], wait: 2}, [0, 0, 0.5], [-4, 0, 2]]}
  expect:
    - logs: ["Who's there?"]
    - {event: target_noticed, count: 0}
    - {event: task_started, node: patrol, between: [5, 7]}
