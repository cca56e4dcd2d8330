# X17, X9, N2, and a scene's own routes.
routes:
  wall: [[0, 0, 0], {point: [4, 0, 0], wait: 2, yaw: 180}, [4, 0, 4]]
schemas: {s: {keys: {index: int, which: {type: name, initial: wall}, goal: vector}}}
trees:
  once:
    schema: s
    run_mode: single_run
    root: {sequence: [{follow_route: {route: $which, index_key: index, mode: once, acceptance_radius: 0.1}}]}
  bare: {root: {sequence: [{follow_route: wall}]}}
  pong: {schema: s, root: {sequence: [{follow_route: {route: wall, index_key: index, mode: ping_pong}}]}}
  go: {schema: s, run_mode: single_run, root: {sequence: [{move_to: goal}]}}
agents:
  once:
    tree: once
    mover:
      max_speed: 4
      turn_rate: 0
      braking_distance: 1
      waypoint_radius: 0.05
      reach_height: 1
      project_extent: [0.5, 2.5]
      block_distance: 0.1
      block_interval: 0.5
      block_samples: 0
      off_path_distance: 0
      repath_distance: 1
      repath_interval: 0.25
      path_timeout: 5
      avoidance: false
  pong: {tree: pong, mover: {avoidance: false}}
  go: {tree: go}
scene:
  seconds: 8
  dt: 0.05
  entities:
    - {agent: once}
    - {agent: pong}
    - {name: east, agent: go, position: [-5, 0, 50], keys: {goal: [5, 0, 50]}}
    - {name: west, agent: go, position: [5, 0, 50], keys: {goal: [-5, 0, 50]}}
    - {name: walker, position: [0, 0, 20], route: {speed: 1, points: [[0, 0, 24], [10, 0, 24]]}}
    - {name: pacer, position: [0, 0, 30], route: {speed: 1, points: [[3, 0, 30], [0, 0, 30]], loop: true}}
    - {name: named, route: wall}
    - {name: drifter, position: [0, 0, 40], velocity: [1, 0, 0]}
  expect:
    - {event: tree_finished, agent: once, result: success, between: [3.5, 5.5], count: 1}
    - {event: key_changed, agent: pong, key: index, value: 1, count: 3}
    - {entity: east, ends_near: [5, 0, 50], within: 0.5}
    - {entity: west, ends_near: [-5, 0, 50], within: 0.5}
    - {entity: walker, ends_near: [4, 0, 24], within: 0.01}
    - {entity: pacer, ends_near: [2, 0, 30], within: 0.01}
    - {entity: named, ends_near: [4, 0, 4]}
    - {entity: drifter, ends_near: [0, 0, 40], within: 0.001}
