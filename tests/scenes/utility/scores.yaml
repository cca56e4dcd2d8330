# U4 to U10: each agent has one behavior, whose score is checked.
schemas:
  s: {keys: {n: {type: int, initial: 5}, b: {type: bool, initial: true}, spot: {type: vector, initial: [0, 0, 4]}}}
x-act: &act {name: b, actions: [{wait: 100}]}
x-two: &two [{constant: 0.8}, {constant: 0.5}]
archetypes:
  average: {behaviors: [{<<: *act, considerations: *two, weight: 2}]}
  product: {combine: product, compensate: false, behaviors: [{<<: *act, considerations: *two}]}
  compensated: {behaviors: [{<<: *act, combine: product, considerations: *two}]}
  mean: {combine: geometric_mean, behaviors: [{<<: *act, considerations: *two}]}
  filters:
    behaviors:
      - {<<: *act, weight: 0.3, considerations: [{constant: {value: 0.6, role: filter, filter_threshold: 0.5}}]}
  keys:
    schema: s
    behaviors:
      - <<: *act
        considerations:
          - {key: {name: n, input_min: 10, input_max: 0}}
          - {key_is_set: b}
          - {key: {name: b, role: both}}
          - {distance: {key: spot, input_max: 8}}
  linear:
    behaviors:
      - {<<: *act, considerations: [{constant: {value: 0.5, curve: {linear: {slope: 0.5, offset: 0.1}}, invert: true}}]}
  power:
    behaviors:
      - <<: *act
        considerations: [{constant: {value: 0.5, curve: power}}, {constant: {value: 0.5, curve: {power: 3}}}]
  logistic:
    behaviors:
      - {<<: *act, considerations: [{constant: {value: 0.6, curve: {logistic: {steepness: 10, midpoint: 0.5}}}}]}
  logit: {behaviors: [{<<: *act, considerations: [{constant: {value: 0.9, curve: logit}}]}]}
  bell: {behaviors: [{<<: *act, considerations: [{constant: {value: 0.65, curve: {bell: {width: 0.15}}}}]}]}
  smooth:
    behaviors:
      - <<: *act
        considerations: [{constant: {value: 0.25, curve: smoothstep}}, {constant: {value: 0.25, curve: {step: 0.25}}}]
  points: {behaviors: [{<<: *act, considerations: [{constant: {value: 0.25, curve: {points: [[0, 0], [0.5, 0.8]]}}}]}]}
  fresh: {behaviors: [{<<: *act, considerations: [{time_since_run: {input_max: 9}}]}]}
agents:
  average: {archetype: average}
  product: {archetype: product}
  compensated: {archetype: compensated}
  mean: {archetype: mean}
  filters: {archetype: filters}
  keys: {archetype: keys}
  linear: {archetype: linear}
  power: {archetype: power}
  logistic: {archetype: logistic}
  logit: {archetype: logit}
  bell: {archetype: bell}
  smooth: {archetype: smooth}
  points: {archetype: points}
  fresh: {archetype: fresh}
scene:
  seconds: 0.1
  entities:
    - {agent: average}
    - {agent: product}
    - {agent: compensated}
    - {agent: mean}
    - {agent: filters}
    - {agent: keys}
    - {agent: linear}
    - {agent: power}
    - {agent: logistic}
    - {agent: logit}
    - {agent: bell}
    - {agent: smooth}
    - {agent: points}
    - {agent: fresh}
  expect:
    - {event: behavior_started, agent: average, behavior: b, score: 1.3, target: null}
    - {event: behavior_started, agent: product, score: 0.4}
    - {event: behavior_started, agent: compensated, score: 0.55}
    - {event: behavior_started, agent: mean, score: 0.632}
    - {event: behavior_started, agent: filters, score: 0.3}
    - {event: behavior_started, agent: keys, score: 0.75}
    - {event: behavior_started, agent: linear, score: 0.65}
    - {event: behavior_started, agent: power, score: 0.1875}
    - {event: behavior_started, agent: logistic, score: 0.731}
    - {event: behavior_started, agent: logit, score: 0.72}
    - {event: behavior_started, agent: bell, score: 0.607}
    - {event: behavior_started, agent: smooth, score: 0.578}
    - {event: behavior_started, agent: points, score: 0.4}
    - {event: behavior_started, agent: fresh, score: 1}
