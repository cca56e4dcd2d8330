# scenes/day.yaml: one person's day. She rises, works, eats, rests and goes home.
include: [../level.yaml, ../people.yaml]

scene:
  seconds: 400
  dt: 0.1
  entities:
    - {name: clock, agent: clock}
    - {name: ada, agent: person, position: [-40, 0, 0]}
    - {name: anvil, agent: anvil, position: [-24, 0, 0]}
    - {name: stall, agent: stall, position: [-14, 0, -15]}
    - {name: bench, agent: bench, position: [-14, 0, 5]}
  expect:
    - {agent: ada, never: "hour < 7 and distance(self, home) > 1"}
    - {event: slot_taken, slot: work, between: [40, 70]}
    - {event: slot_taken, slot: work, between: [221, 400], count: 0}
    - {event: behavior_ended, behavior: eat, outcome: completed}
    - {event: behavior_ended, behavior: rest, outcome: completed}
    - {entity: ada, ends_near: [-40, 0, 0]}
