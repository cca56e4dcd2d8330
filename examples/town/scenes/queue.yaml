# scenes/queue.yaml: six hungry people line up at one stall, and are served in turn.
include: [../level.yaml, ../people.yaml]

scene:
  seconds: 35
  dt: 0.1
  entities:
    - {agent: stall, position: [0, 0, -29]}
    - {agent: person, count: 6, position: [2, 0, -20], spacing: [1, 0, 0.5], keys: {hour: 12, hunger: 1}}
  expect:
    - {event: slot_queued, place: 3}
    - {running: pay, at_most: 1}
    - {event: behavior_ended, behavior: eat, outcome: completed, count: 6}
    - {apart: 0.45}
