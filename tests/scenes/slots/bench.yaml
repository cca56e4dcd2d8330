# R1, R6, R8, R9, R12: the nearest free seat that can be reached, in the frame of a bench that is turned.
trees:
  rest: {schema: sitter, run_mode: single_run, root: {sequence: [{use_slot: {slot: sit, time: 3}}, {log: rested}]}}
  pass: {run_mode: single_run, schema: passer, root: {sequence: [{wait: 3.6}, {move_to: goal}]}}
schemas: {passer: {keys: {goal: vector}}, sitter: {keys: {seat: {type: vector, initial: [-5, 0, 0.5]}}}}
agents:
  passer: {tree: pass, mover: {avoidance_priority: 100}, keys: {goal: [-5, 0, 5]}}
  bench: {slots: [{name: sit, offset: [-0.5, 0, 1], yaw: 180}, {name: sit, offset: [0.5, 0, 1], yaw: 180}]}
  person: {tree: rest, mover: {max_speed: 2}}
scene:
  seconds: 12
  boxes:
    - {min: [-12, -1, -12], max: [12, 0, 6]}
    - {min: [-12, -1, 8], max: [12, 0, 12]}
  entities:
    - {name: bench, agent: bench, position: [-6, 0, 0], yaw: 90}
    - {name: across, agent: bench, position: [0, 0, 9]}
    - {name: ann, agent: person, position: [0, 0, 4]}
    - {name: bob, agent: person, position: [0, 0, -4]}
    - {name: cy, agent: person, position: [3, 0, 4]}
    - {name: passer, agent: passer, position: [-5, 0, -4]}
  expect:
    - {entity: passer, ends_near: [-5, 0, 5], within: 0.6}
    - {agent: ann, never: "distance(self, seat) > 0.15", between: [3.6, 6]}
    - {event: slot_taken, owner: bench, slot: sit, count: 2}
    - {event: slot_taken, owner: across, count: 0}
    - {event: slot_refused, agent: cy, text: no path leads to the sit slot of across, count: 1}
    - {event: tree_finished, agent: cy, result: failure}
    - {entity: ann, ends_near: [-5, 0, 0.5], within: 0.2}
    - {entity: bob, ends_near: [-5, 0, -0.5], within: 0.2}
    - {event: slot_released, reason: released, between: [5.9, 7.5], count: 2}
    - {event: log, count: 2}
