# P37, P38, X3.
agents:
  eye: {senses: {sight: {}}}
  narrow:
    senses:
      sight:
        sight_radius: 10
        lose_sight_radius: 10
        half_angle: 30
        pov_backward_offset: 2
        near_clip_radius: 2.5
        trace_channel: 1
        debug_color: green
scene:
  seconds: 7
  dt: 0.1
  entities:
    - {name: g, agent: eye, eye_height: 0.9}
    - {name: p, position: [0, 0, 32]}
    - {name: n, agent: narrow, position: [500, 0, 0], eye_height: 0.9}
    - {name: beside, position: [501.4, 0, 0.5]}
    - {name: clipped, position: [500, 0, 0.2]}
    - {name: dim, position: [500, 0, 6], visibility: 0.5}
    - {name: prop, position: [500, 0, 4], is_character: false}
  timeline:
    - {at: 1, set: {entity: p, position: [0, 0, 30]}}
    - {at: 2, set: {entity: p, position: [0, 0, 35]}}
    - {at: 3, set: {entity: p, position: [0, 0, 35.1]}}
    - {at: 4, set: {entity: dim, visibility: 1}}
    - {at: 5, register_source: {entity: prop, sense: sight}}
    - {at: 6, unregister_source: {entity: prop, sense: sight}}
  expect:
    - event: target_updated
      agent: g
      sense: sight
      sensed: true
      strength: 1
      step: 10
      target_alive: true
      tag: ""
      count: 1
    - {event: target_updated, agent: g, sensed: false, strength: 0, position: [0, 0.9, 35], step: 30, count: 1}
    - {event: target_updated, agent: g, count: 2}
    - {event: target_updated, target: beside, count: 1}
    - {event: target_updated, target: clipped, count: 0}
    - {event: target_updated, target: dim, time: 4, count: 1}
    - {event: target_updated, target: prop, sensed: true, time: 5, count: 1}
    - {event: target_updated, target: prop, sensed: false, time: 6, count: 1}
