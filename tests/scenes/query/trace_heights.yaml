# Q38: with no heights a trace goes from eyes to a body, over a sill and into a screen, whatever is at its ends.
schemas: {s: {keys: {who: entity, where: vector, goal: vector}}}
queries:
  from_entity: {generator: context_points, tests: [{trace: {context: {key: who}, expect: false}}]}
  from_vector: {generator: context_points, tests: [{trace: {context: {key: where}, expect: false}}]}
  to_entities: {generator: {entities: {kind: foe, radius: 12}}, tests: [{trace: {expect: false}}]}
trees:
  t:
    schema: s
    run_mode: single_run
    root:
      sequence:
        - {decorators: [force_success], run_query: {query: from_entity, key: goal}}
        - {decorators: [force_success], run_query: {query: from_vector, key: goal}}
        - run_query: {query: to_entities, key: goal}
agents: {a: {tree: t}}
scene:
  seconds: 1
  dt: 0.1
  boxes:
    - {min: [-5, -1, -5], max: [45, 0, 15]}
    - {name: sill, min: [-3, 0, 5], max: [3, 0.4, 5.5]}
    - {name: screen, min: [17, 0, 5], max: [23, 1.5, 5.5]}
    - {name: other_screen, min: [37, 0, 5], max: [43, 1.5, 5.5]}
  entities:
    - {name: foe1, kind: foe, position: [0, 0, 10]}
    - {name: foe2, kind: foe, position: [20, 0, 10]}
    - {name: foe3, kind: foe, position: [40, 0, 10]}
    - {name: exposed, agent: a, keys: {who: foe1, where: [0, 0, 10]}}
    - {name: hidden, agent: a, position: [20, 0, 0], keys: {who: foe2, where: [20, 0, 10]}}
    # A point that is in the air already is not raised again.
    - {name: also_hidden, agent: a, position: [40, 0, 0], keys: {who: foe3, where: [40, 0.9, 10]}}
  expect:
    - {event: query_finished, agent: exposed, status: no_items, count: 3}
    - {event: query_finished, agent: hidden, status: success, count: 3}
    - {event: query_finished, agent: also_hidden, status: success, count: 3}
