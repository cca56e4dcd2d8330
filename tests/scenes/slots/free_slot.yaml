# Q15. Each wolf takes the nearest sheep that no other has, and keeps it when it asks again. The rock has no slot.
schemas: {s: {keys: {prey: entity, delay: float}}}
queries:
  prey:
    generator: {entities: {kind: thing, radius: 30}}
    tests: [{free_slot: {slot: bite, purpose: filter}}, {distance: {weight: -1, purpose: score}}]
trees:
  wolf:
    schema: s
    root:
      sequence:
        - wait: $delay
        - run_query: {query: prey, key: prey}
        - decorators: [{hold_slot: {slot: bite, key: prey}}]
          services: [{run_query: {query: prey, key: prey, clear_on_fail: true}}]
          wait: 99
agents:
  wolf: {tree: wolf}
  sheep: {kind: thing, slots: [{name: bite}]}
scene:
  seconds: 5
  dt: 0.1
  entities:
    - {name: first, agent: wolf, keys: {delay: 0.1}}
    - {name: second, agent: wolf, position: [1, 0, 0], keys: {delay: 1}}
    - {name: third, agent: wolf, position: [-1, 0, 0], keys: {delay: 2}}
    - {name: rock, kind: thing, position: [0, 0, 2]}
    - {name: near, agent: sheep, position: [0, 0, 5]}
    - {name: far, agent: sheep, position: [0, 0, 9]}
  expect:
    - {event: slot_taken, agent: first, owner: near}
    - {event: slot_taken, agent: second, owner: far}
    - {event: key_changed, key: prey, between: [0.1, 5], count: 2}
    - {event: query_finished, agent: third, status: no_items}
