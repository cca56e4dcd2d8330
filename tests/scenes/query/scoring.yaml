# Q5, Q15 to Q26, on the points (0, 0, 1) to (0, 0, 10).
schemas: {s: {keys: {goal: vector, mark: vector, n: {type: float, initial: 6}}}}
x-line: &line {cone: {angle: 0.001, angle_step: 10, range: 10}}
queries:
  range: {generator: *line, tests: [{distance: {min: 3, max: 6}}]}
  minimum: {generator: *line, tests: [{distance: {purpose: filter, filter: minimum, min: 3.5}}]}
  maximum:
    generator: *line
    tests: [{distance: {purpose: filter_and_score, filter: maximum, max: 4.5, mode: horizontal}}]
  unfiltered: {generator: *line, tests: [{distance: {purpose: score, max: 4.5}}]}
  reference: {generator: *line, tests: [{distance: {reference_value: 7, normalization: relative, equation: square}}]}
  clamped: {generator: *line, tests: [{distance: {clamp_max: 5, clamp_min: none, equation: square_root}}]}
  threshold: {generator: *line, tests: [{distance: {purpose: score, max: 8, clamp_max: filter_threshold}}]}
  constant: {generator: *line, tests: [{distance: {equation: constant}}], auto_sort: false, normalize_scores: false}
  curve: {generator: *line, tests: [{distance: {equation: curve, curve: {bell: {midpoint: 0.3}}}}]}
  parameter:
    params: {far: 2, on: {type: bool, default: true}, k: {type: int, default: 1}}
    generator: *line
    tests: [{distance: {max: $far}}]
  dot: {generator: {circle: 2}, tests: [{dot: {weight: -1}}]}
  side:
    generator: {circle: 2}
    tests:
      - dot:
          line_a: {from: querier, to: {key: mark}}
          line_b: {from: querier, to: item}
          horizontal: true
          absolute: false
  volume: {generator: *line, tests: [{volume: {shape: sphere, radius: 2.5, expect: false}}]}
  vertical:
    generator: *line
    tests: [{distance: {mode: vertical_abs, context_filter: any, context_score: min, min: 1}}]
  tags: {generator: {entities: {kind: crate, radius: 50}}, tests: [{tags: {tags: [open], match: none}}]}
trees:
  t:
    schema: s
    run_mode: single_run
    root:
      sequence:
        - run_query: {query: range, key: goal}
        - run_query: {query: minimum, key: goal}
        - run_query: {query: maximum, key: goal}
        - run_query: {query: unfiltered, key: goal}
        - run_query: {query: reference, key: goal}
        - run_query: {query: clamped, key: goal}
        - run_query: {query: threshold, key: goal}
        - run_query: {query: constant, key: goal}
        - run_query: {query: curve, key: goal}
        - run_query: {query: parameter, key: goal, params: {far: 3.5}}
        - run_query: {query: parameter, key: goal, params: {far: $n}, run_mode: random_best_5}
        - run_query: {query: dot, key: goal}
        - run_query: {query: side, key: goal}
        - run_query: {query: volume, key: goal}
        - run_query: {query: tags, key: goal, run_mode: random_best_25}
        - run_query: {query: vertical, key: goal, clear_on_fail: true}
agents: {a: {tree: t}}
scene:
  seconds: 3
  dt: 0.1
  entities:
    - {name: g, agent: a, keys: {mark: [10, 0, 0]}}
    - {name: opened, kind: crate, tags: [open], position: [1, 0, 0]}
    - {name: shut, kind: crate, position: [2, 0, 0]}
  expect:
    - {event: query_finished, query: range, position: [0, 0, 6]}
    - {event: query_finished, query: minimum, position: [0, 0, 4]}
    - {event: query_finished, query: maximum, position: [0, 0, 4]}
    - {event: query_finished, query: unfiltered, position: [0, 0, 10]}
    - {event: query_finished, query: reference, position: [0, 0, 7]}
    - {event: query_finished, query: clamped, position: [0, 0, 5]}
    - {event: query_finished, query: threshold, position: [0, 0, 8]}
    - {event: query_finished, query: constant, position: [0, 0, 1]}
    - {event: query_finished, query: curve, position: [0, 0, 3]}
    - {event: query_finished, query: parameter, position: [0, 0, 3], count: 1}
    - {event: query_finished, query: parameter, position: [0, 0, 6], count: 1}
    - {event: query_finished, query: dot, position: [0, 0, -2]}
    - {event: query_finished, query: side, position: [2, 0, 0]}
    - {event: query_finished, query: volume, position: [0, 0, 3]}
    - {event: query_finished, query: tags, position: [2, 0, 0]}
    - {event: query_finished, query: vertical, status: no_items, position: null}
    - {event: key_changed, key: goal, value: null, count: 1}
