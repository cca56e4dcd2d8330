# U33: a random pick runs to its end while no score changes, and a real change still interrupts it.
schemas: {s: {keys: {alarm: float}}}
archetypes:
  idler:
    schema: s
    selection: weighted_in_range
    selection_range: 0.5
    commitment: 0
    behaviors:
      - {name: stretch, considerations: [{constant: 0.6}], actions: [{wait: 3}]}
      - {name: yawn, considerations: [{constant: 0.3}], actions: [{wait: 3}]}
      - {name: run, considerations: [{key: alarm}], actions: [{wait: 99}]}
agents: {idler: {archetype: idler}}
scene:
  seconds: 92
  dt: 0.1
  entities: [{name: a, agent: idler}]
  timeline: [{at: 90.5, set_key: {agent: a, key: alarm, value: 0.7}}]
  expect:
    - {event: behavior_ended, behavior: yawn, outcome: completed}
    - {event: behavior_ended, outcome: interrupted, between: [0, 90.4], count: 0}
    - {event: behavior_started, behavior: run, between: [90.4, 91.1]}
