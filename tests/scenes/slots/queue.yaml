# R7, R9, R10, R11: a queue is served in order, bends at a wall, and moves up.
schemas: {person: {keys: {stall: entity, home: vector}}}
trees:
  pay: {schema: person, root: {sequence: [{rotate_to_face: stall}, {name: paying, wait: 4}]}}
  shop:
    schema: person
    run_mode: single_run
    root: {sequence: [{use_slot: {slot: buy, owner_key: stall}}, {move_to: home}]}
agents:
  stall: {slots: [{name: buy, offset: [0, 0, 1], yaw: 180, tree: pay, queue: {spacing: 1, max_length: 6}}]}
  person: {tree: shop, mover: {max_speed: 2}, keys: {home: [-8, 0, -4]}}
scene:
  seconds: 15
  boxes:
    - {min: [-12, -1, -12], max: [12, 0, 12]}
    - {min: [-12, 0, 4.6], max: [12, 2, 5]}
  entities:
    - {name: stall, agent: stall}
    - {name: p, agent: person, count: 8, position: [3, 0, -1], spacing: [1, 0, -0.5]}
  expect:
    - {event: slot_taken, agent: p_1, between: [0, 0.1]}
    - {event: slot_queued, agent: p_4, place: 3, between: [0, 0.1]}
    - {event: slot_refused, agent: p_8}
    - {event: slot_taken, agent: p_2, between: [5, 8]}
    - {event: slot_taken, agent: p_3, between: [10, 14]}
    - {event: slot_taken, count: 3}
    - {event: task_finished, node: paying, result: success, count: 2}
    - {entity: p_3, ends_near: [0, 0, 1], within: 0.25}
    - {entity: p_4, ends_near: [0, 0, 2], within: 0.25}
    - {entity: p_6, ends_near: [0, 0, 4], within: 0.25}
    - {entity: p_7, ends_away_from: p_6, by: 0.8}
    - {entity: p_7, ends_near: [0, 0, 4], within: 1.2}
