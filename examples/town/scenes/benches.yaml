# scenes/benches.yaml: three tired people and a bench for two. The third strolls until a seat is free.
include: [../level.yaml, ../people.yaml]

scene:
  seconds: 50
  dt: 0.1
  entities:
    - {agent: bench, position: [0, 0, 12], yaw: 180}
    - {agent: person, count: 3, position: [-2, 0, 7], spacing: [2, 0, 0], keys: {hour: 17, tiredness: 1}}
  expect:
    - {event: slot_taken, between: [0, 15], count: 2}
    - {event: behavior_started, agent: person_3, behavior: stroll, between: [0, 1]}
    - {event: slot_taken, agent: person_3, between: [15, 45]}
    - {apart: 0.45}
