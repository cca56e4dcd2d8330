# P65, P19, P15.
agents: {a: {senses: {hearing: {}, sight: {}}}}
scene:
  seconds: 4
  dt: 0.1
  entities: [{name: g, agent: a}, {name: p, position: [0, 0, -99]}]
  timeline:
    - at: 1
      add_stimulus:
        listener: g
        delay: 0.5
        stimulus:
          sense: hearing
          target: p
          strength: 2
          position: [1, 2, 3]
          receiver_position: [0, 0, 0]
          tag: x
          age: 0
    - {at: 2, add_stimulus: {listener: g, stimulus: {sense: hearing, target: p, sensed: false}}}
    - {at: 3, add_stimulus: {listener: g, sense: damage, target: p}}
  expect:
    - {event: target_updated, sensed: true, time: 1.5, count: 1}
    - {event: target_updated, sensed: false, strength: 0, position: [1, 2, 3], time: 2, count: 1}
    - {event: target_updated, count: 2}
