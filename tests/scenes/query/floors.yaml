# Q37: points stay on the floor of their centre and follow its stairs. They reach a roof only if `project_up` is given.
schemas: {s: {keys: {goal: vector}}}
queries:
  own_floor: {generator: {grid: {half_size: 8}}, tests: &highest [{distance: {mode: vertical, purpose: filter, min: 2.2}}]}
  on_geometry: {generator: {grid: {half_size: 8, projection: geometry}}, tests: *highest}
  any_floor: {generator: {grid: {half_size: 8, project_up: 10}}, tests: *highest}
trees:
  t:
    schema: s
    run_mode: single_run
    root:
      sequence:
        - {decorators: [force_success], run_query: {query: own_floor, key: goal}}
        - {decorators: [force_success], run_query: {query: on_geometry, key: goal}}
        - run_query: {query: any_floor, key: goal}
agents: {a: {tree: t}}
scene:
  seconds: 2
  dt: 0.1
  boxes:
    - {min: [-10, -1, -10], max: [10, 0, 30]}
    - {name: shed, min: [3, 0, -3], max: [9, 2.5, 3]}
    - {min: [1, 0, 18], max: [8, 0.25, 22]}
    - {min: [1.5, 0, 18], max: [8, 0.5, 22]}
    - {min: [2, 0, 18], max: [8, 0.75, 22]}
    - {min: [2.5, 0, 18], max: [8, 1, 22]}
    - {min: [3, 0, 18], max: [8, 1.25, 22]}
    - {min: [3.5, 0, 18], max: [8, 1.5, 22]}
    - {min: [4, 0, 18], max: [8, 1.75, 22]}
    - {min: [4.5, 0, 18], max: [8, 2, 22]}
    - {min: [5, 0, 18], max: [8, 2.25, 22]}
    - {min: [5.5, 0, 18], max: [8, 2.5, 22]}
  entities: [{name: by_shed, agent: a}, {name: by_stairs, agent: a, position: [0, 0, 20]}]
  expect:
    - {event: query_finished, agent: by_shed, query: own_floor, status: no_items}
    - {event: query_finished, agent: by_shed, query: on_geometry, status: no_items}
    - {event: query_finished, agent: by_shed, query: any_floor, status: success}
    - {event: query_finished, agent: by_stairs, status: success, count: 3}
