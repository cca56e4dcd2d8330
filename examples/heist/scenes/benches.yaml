# scenes/benches.yaml: three tired visitors take turns on two benches.
include: [../level.yaml, ../visitor.yaml]

scene:
  seconds: 14
  dt: 0.05
  entities:
    - {name: oak_bench, agent: bench, position: [-6, 0, 5]}
    - {name: elm_bench, agent: bench, position: [6, 0, 5]}
    - {name: ann, agent: visitor, position: [-3, 0, 4], keys: {tiredness: 0.8}}
    - {name: bob, agent: visitor, position: [-2, 0, 3], keys: {tiredness: 1}}
    - {name: cat, agent: visitor, position: [-3, 0, 6], keys: {tiredness: 0.9}}
  expect:
    - {event: behavior_started, agent: ann, behavior: sit, target: oak_bench, time: 0.05}
    # The oak bench is nearer to Bob too, but it is taken. Cat has to wait.
    - {event: behavior_started, agent: bob, behavior: sit, target: elm_bench, time: 0.05}
    - {event: behavior_started, agent: cat, behavior: sit, between: [0, 7], count: 0}
    - {event: behavior_started, agent: cat, behavior: sit, between: [7, 13]}
