# scenes/search.yaml: a guard loses the thief, searches where he last saw him, and gives up.
include: [../level.yaml, ../guard.yaml]

scene:
  seconds: 26
  dt: 0.05
  entities:
    - {name: otto, agent: guard, position: [-5, 0, -3], yaw: 270}
    - name: thief
      team: 2
      position: [-15, 0, -2]
      route: {speed: 6, points: [{point: [-15, 0, -2], wait: 2}, [-20, 0, -12.5], [-20, 0, 10]]}
  timeline:
    - {at: 4.5, set: {entity: thief, visibility: 0}}  # into the shadows
  expect:
    - logs: ["Who's there?", "Stop, thief!", "He's gone."]
    - {event: query_finished, query: hiding_place, status: success, count: 2}
    - {event: task_started, node: patrol, between: [8, 26]}
