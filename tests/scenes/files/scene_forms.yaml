# Counts, odd names, `here`, `anywhere`, a name used again, and the timeline's first and last steps.
agents: {a: {radius: 0.2, height: 1, kind: cat, tags: [x], team: 3, schema: s}}
schemas: {s: {keys: {home: vector, who: entity}}}
scene:
  seconds: 0.25
  dt: 0.1
  entities:
    - {name: extra, agent: a, count: 3, position: anywhere, keys: {home: here, who: extra_2}}
    - {name: one, count: 1, forward: [1, 0, 0]}
    - {name: zero, count: 0}
    - {name: 7}
    - {name: "Zoë <&>", position: [0, 5, 0]}
  boxes: [{min: [-5, -1, -5], max: [5, 0, 5]}]
  timeline:
    - {at: 0.3, set_key: {agent: extra_3, key: who, value: "Zoë <&>"}}
    - {at: 0, set_key: {agent: extra_1, key: who, value: null}}
    - {at: 0.2, set_key: {agent: extra_1, key: home, value: here}}
    - at: 0.2
      set:
        entity: 7
        yaw: 90
        radius: 1
        height: 2
        eye_height: 1
        kind: a.b
        tags: []
        is_character: false
        group: g
        team: null
        velocity: [0, 0, 1]
        forward: [1, 0, 0]
    - {at: 0.2, destroy: one_1}
    - {at: 0.2, spawn: {name: one_1, position: [1, 0, 1]}}
    - {at: 99, destroy: 7}
  expect:
    - {event: key_changed, step: 3, time: 0.3, value: "Zoë <&>", count: 1}
    - {event: key_changed, step: 1, value: null, count: 1}
    - {event: key_changed, step: 0, count: 0}
    - {entity: "Zoë <&>", ends_near: [0, 5, 0], within: 0}
    - {entity: one_1, ends_near: [1, 0, 1]}
    - {event: debug_text, count: 0}
