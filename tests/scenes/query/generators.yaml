# Q6 to Q12, Q27: with no tests, the first item wins; a distance test picks out another.
schemas: {s: {keys: {goal: vector, mark: vector, who: entity, unset: vector}}}
x-near_mark: &near_mark [{distance: {context: {key: mark}, weight: -1}}]
queries:
  grid: {generator: {grid: 2}}
  grid_step: {generator: {grid: {half_size: 3, spacing: 2, around: {key: mark}, vertical_offset: 1}}}
  pathing: {generator: {pathing_grid: {half_size: 5, max_path_length: 2, to_context: true}}}
  circle: {generator: {circle: 4}}
  arc: {generator: {circle: {radius: 2, count: 3, arc_angle: 180}}}
  spaced: {generator: {circle: {radius: 2, spacing: 3}}, tests: *near_mark}
  aimed: {generator: {circle: {radius: 2, direction: {from: querier, to: {key: mark}}}}}
  facing: {generator: {circle: {radius: 3, direction: facing}}}
  donut:
    generator: {donut: {inner_radius: 1, outer_radius: 2, rings: 2, points_per_ring: 2, spiral: true}}
    tests: *near_mark
  cone: {generator: {cone: {angle: 180, angle_step: 90, range: 2, spacing: 1}}}
  origin: {generator: {cone: {include_origin: true}}}
  entities: {generator: {entities: crate}}
  everywhere: {generator: {entities: {kind: barrel, limit_radius: false, include_querier: true}}}
  perceived: {generator: {perceived: {sense: sight, attitude: hostile, kind: thief, include_known: true}}}
  bare_perceived: {generator: {perceived: sight}}
  points: {generator: {context_points: {key: mark}}}
  points_named: {generator: {context_points: {context: {perceived: {sense: sight, attitude: hostile}}}}}
  own: {generator: {context_points: querier}}
  composite: {generator: {composite: [{circle: 1}, {entities: crate}]}, tests: *near_mark}
  capped: {generator: {cone: {angle: 1, max_items: 3}}, tests: [distance]}
  second: {options: [{generator: {context_points: {key: unset}}}, {generator: {circle: 7}, tests: []}]}
trees:
  t:
    schema: s
    run_mode: single_run
    root:
      sequence:
        - run_query: {query: grid, key: goal}
        - run_query: {query: grid_step, key: goal}
        - run_query: {query: pathing, key: goal}
        - run_query: {query: circle, key: goal}
        - run_query: {query: arc, key: goal}
        - run_query: {query: spaced, key: goal}
        - run_query: {query: aimed, key: goal}
        - run_query: {query: facing, key: goal}
        - run_query: {query: donut, key: goal}
        - run_query: {query: cone, key: goal}
        - run_query: {query: origin, key: goal}
        - run_query: {query: entities, key: who}
        - run_query: {query: everywhere, key: goal}
        - run_query: {query: perceived, key: who}
        - run_query: {query: bare_perceived, key: who}
        - run_query: {query: points, key: goal}
        - run_query: {query: points_named, key: goal}
        - run_query: {query: own, key: goal}
        - run_query: {query: composite, key: goal}
        - run_query: {query: capped, key: goal}
        - run_query: {query: second, key: goal, run_mode: all_matching}
agents: {a: {tree: t, senses: {sight: {}}}}
scene:
  seconds: 3
  dt: 0.1
  entities:
    - {name: g, agent: a, team: 1, keys: {mark: [10, 0, 0]}}
    - {name: crate, kind: crate.big, position: [4, 0, -1]}
    - {name: barrel, kind: barrel, position: [0, 0, -90]}
    - {name: thief, kind: thief, team: 2, position: [0, 0, 9]}
  expect:
    - {event: query_finished, query: grid, position: [-2, 0, -2], step: 2}
    - {event: query_finished, query: grid_step, position: [8, 1, -2]}
    - {event: query_finished, query: pathing, position: [-2, 0, 0]}
    - {event: query_finished, query: circle, position: [0, 0, 4]}
    - {event: query_finished, query: arc, position: [-2, 0, 0]}
    - {event: query_finished, query: spaced, position: [2, 0, 0]}
    - {event: query_finished, query: aimed, position: [2, 0, 0]}
    - {event: query_finished, query: facing, position: [0, 0, 3]}
    - {event: query_finished, query: donut, position: [2, 0, 0]}
    - {event: query_finished, query: cone, position: [-1, 0, 0]}
    - {event: query_finished, query: origin, position: [0, 0, 0]}
    - {event: key_changed, key: who, value: crate}
    - {event: query_finished, query: everywhere, position: [0, 0, -90]}
    - {event: query_finished, query: perceived, position: [0, 0.9, 9]}
    - {event: query_finished, query: points, position: [10, 0, 0]}
    - {event: query_finished, query: own, position: [0, 0, 0]}
    - {event: query_finished, query: composite, position: [4, 0, -1]}
    - {event: query_finished, query: second, position: [0, 0, 7]}
    - {event: query_finished, query: capped, position: [-0.09, 0, 10]}
    - {event: tree_finished, result: success}
