# scenes/exits.yaml: at the alarm, each visitor runs for the exit that is nearest.
include: [../level.yaml, ../visitor.yaml]

scene:
  seconds: 12
  dt: 0.05
  entities:
    - {name: west_gate, agent: exit, position: [-20, 0, -12.5]}
    - {name: east_gate, agent: exit, position: [20, 0, -12.5]}
    - {name: bench, agent: bench, position: [6, 0, 5]}
    - {name: ann, agent: visitor, position: [-12, 0, 6]}
    - {name: bob, agent: visitor, position: [5, 0, 4], keys: {tiredness: 1}}
  timeline:
    - {at: 2, set_key: {agent: ann, key: alarm, value: true}}
  expect:
    - {event: behavior_started, behavior: flee, time: 2, count: 2}
    - {entity: ann, ends_near: west_gate, within: 1.5}
    - {entity: bob, ends_near: east_gate, within: 1.5}
