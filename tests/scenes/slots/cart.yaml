# R11: a queue follows a cart that rolls away, and forms again where it stops.
trees:
  pay: {root: {sequence: [{log: paying}, {wait: 100}]}}
  shop: {root: {sequence: [{use_slot: buy}]}}
agents:
  cart: {slots: [{name: buy, offset: [0, 0, -1.2], tree: pay, queue: true}]}
  person: {tree: shop}
scene:
  seconds: 20
  boxes: [{min: [-12, -1, -12], max: [14, 0, 12]}]
  entities:
    - {name: cart, agent: cart, route: {speed: 1, points: [[0, 0, 6], [8, 0, 6]]}}
    - {name: p, agent: person, count: 3, position: [0, 0, -2], spacing: [0, 0, -1.5]}
  expect:
    - {entity: p_1, ends_near: [6.8, 0, 6], within: 0.35}
    - {entity: p_3, ends_near: [4.8, 0, 6], within: 0.35}
    - {event: log, between: [0, 4], count: 1}
    - {event: slot_released, count: 0}
