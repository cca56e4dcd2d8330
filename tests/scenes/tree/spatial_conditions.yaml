# B42, B44.
schemas: {s: {keys: {who: entity, spot: vector, high: vector, island: vector, near: vector, unset: vector}}}
trees:
  t:
    schema: s
    run_mode: single_run
    root:
      sequence:
        - log: tags
          decorators:
            - {has_tags: {key: who, tags: [armed, state]}}
            - {has_tags: {key: who, tags: [x, armed], match: any}}
            - {has_tags: {tags: [armed], invert: true}}
            - {has_tags: {key: who, tags: armed}}
        - log: within
          decorators:
            - {within_distance: {key: who, radius: 5}}
            - {within_distance: {key: unset, radius: 5, invert: true}}
        - log: at
          decorators:
            - is_at_location: {key: high, mode: horizontal}
            - is_at_location: {key: high, mode: 3d, acceptance_radius: 3}
            - is_at_location: {key: spot, mode: vertical}
            - is_at_location: {key: high, mode: reach_test, invert: true}
        - log: cone
          decorators:
            - {cone_check: {observed: who}}
            - {cone_check: {origin: self, direction: spot, observed: who, half_angle: 89, invert: true}}
        - log: path
          decorators:
            - path_exists: {to: spot}
            - path_exists: {from: who, to: spot, method: path}
            - path_exists: {to: island, invert: true}
            - path_exists: {to: near, method: ray}
            - path_exists: {to: spot, method: ray, invert: true}
        - move_to: near
        - {log: reached, decorators: [reached_move_goal]}
        - {name: aim, wait: 100, decorators: [{keep_in_cone: {observed: who, half_angle: 20}}]}
agents: {a: {tree: t}}
scene:
  seconds: 3
  dt: 0.1
  boxes:
    - {min: [-10, -1, -10], max: [10, 0, 10]}
    - {min: [3, 0, -2], max: [4, 3, 2]}
    - {min: [20, -1, -3], max: [26, 0, 3]}
  entities:
    - {name: g, agent: a, keys: {who: p, spot: [7, 0, 0], high: [0, 3, 0], island: [23, 0, 0], near: [-2, 0, 0]}}
    - {name: p, position: [0, 0, 5], tags: [armed, state.calm]}
  timeline: [{at: 2, set: {entity: p, position: [-8, 0, 5]}}]
  expect:
    - logs: [tags, within, at, cone, path, reached]
    - {event: task_finished, node: aim, result: aborted, time: 2}
    - {event: tree_finished, result: failure, time: 2}
