# N4, N9, N13, N14, N17, N20, B53, B54.
schemas: {s: {keys: {goal: vector, who: entity}}}
x-once: &once {schema: s, run_mode: single_run}
trees:
  partial: {<<: *once, root: {sequence: [{move_to: goal}]}}
  accepted: {<<: *once, root: {sequence: [{move_to: {key: goal, accept_partial_end: true}}]}}
  strict: {<<: *once, root: {sequence: [{move_to: {key: goal, allow_partial_path: false}}]}}
  blind: {<<: *once, root: {sequence: [{move_directly_toward: goal}]}}
  loose: {<<: *once, root: {sequence: [{move_to: {key: goal, require_navigable_end: false, project_goal: false}}]}}
  chase: {<<: *once, root: {sequence: [{move_to: {key: who, speed_scale: 0.25}}]}}
  stale:
    <<: *once
    root:
      sequence:
        - move_to:
            key: who
            track_moving_goal: false
            include_agent_radius: false
            include_goal_radius: false
            allow_strafe: true
  observe:
    <<: *once
    root: {sequence: [{move_to: {key: goal, observe_key: true, key_tolerance: 0.5, acceptance_radius: 1}}]}
  hurried: {<<: *once, root: {sequence: [{move_to: goal, decorators: [{time_limit: 0.5}]}]}}
agents:
  partial: {tree: partial}
  accepted: {tree: accepted}
  strict: {tree: strict}
  blind: {tree: blind}
  loose: {tree: loose}
  chase: {tree: chase}
  stale: {tree: stale}
  observe: {tree: observe}
  hurried: {tree: hurried}
scene:
  seconds: 9
  dt: 0.1
  boxes: [{min: [-5, -1, -5], max: [5, 0, 95]}, {min: [10, -1, -5], max: [20, 0, 95]}]
  entities:
    - {agent: partial, keys: {goal: [15, 0, 0]}}
    - {agent: accepted, position: [0, 0, 10], keys: {goal: [15, 0, 10]}}
    - {agent: strict, position: [0, 0, 20], keys: {goal: [15, 0, 20]}}
    - {agent: blind, position: [0, 0, 30], keys: {goal: [15, 0, 30]}}
    - {agent: loose, position: [0, 0, 40], keys: {goal: [-50, 0, 40]}}
    - {agent: chase, position: [-4, 0, 50], keys: {who: prey}}
    - {name: prey, position: [4, 0, 50]}
    - {agent: stale, position: [-4, 0, 60], keys: {who: runner}}
    - {name: runner, position: [4, 0, 60]}
    - {agent: observe, position: [-4, 0, 70], keys: {goal: [4, 0, 70]}}
    - {agent: hurried, position: [-4, 0, 90], keys: {goal: [4, 0, 90]}}
  timeline:
    - {at: 1, destroy: prey}
    - {at: 1, set: {entity: runner, position: [-4, 0, 65]}}
    - {at: 0.5, set_key: {agent: observe, key: goal, value: [4, 0, 70.2]}}
    - {at: 1, set_key: {agent: observe, key: goal, value: [0, 0, 80]}}
  expect:
    - {event: move_finished, agent: partial, result: partial, count: 1}
    - {event: tree_finished, agent: partial, result: failure}
    - {event: move_finished, agent: accepted, result: success, count: 1}
    - {event: move_finished, agent: strict, result: invalid, reason: no_path, count: 1}
    - {event: move_finished, agent: blind, result: blocked, between: [5, 6.5], count: 1}
    - {event: move_finished, agent: loose, result: partial, count: 1}
    - {event: move_finished, agent: chase, result: aborted, reason: goal_lost, time: 1, count: 1}
    - {entity: stale, ends_near: [4, 0, 60], within: 0.06}
    - {event: move_finished, agent: observe, result: aborted, reason: replaced, count: 1}
    - {event: task_finished, agent: observe, result: success, count: 1}
    - {event: move_finished, agent: hurried, result: aborted, reason: owner_ended, count: 1}
    - {event: message_delivered, agent: partial, type: move_finished, success: false, count: 1}
