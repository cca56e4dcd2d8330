# scenes/dog.yaml: the dog is let in after the thief has gone, and follows him through two rooms.
include: [../level.yaml, ../dog.yaml]

scene:
  seconds: 22
  dt: 0.05
  entities:
    - {name: thief, team: 2, sources: trail, position: [-19, 0, -12.5], route: [[-14, 0, -8], [-14, 0, 3], [-10, 0, 10.5], [-4, 0, 10.5], [5, 0, 3]]}
  timeline:
    - {at: 8, spawn: {name: rex, agent: dog, position: [-19, 0, -12.5]}}
  expect:
    # It goes the way he went, by the office, and sees him only at the end.
    - {event: key_changed, key: scent, at_least: 30}
    - {event: target_updated, sense: sight, between: [0, 16], count: 0}
    - {event: task_started, node: make_noise}
    - {entity: rex, ends_near: thief, within: 2}
