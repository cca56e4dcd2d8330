# A bare value is the first option that the spec lists, and a bare name takes every default.
schemas: {s: {keys: {spot: vector, other: vector, who: entity, flag: bool, index: int}}}
routes: {r: [[0, 0, 0]]}
queries: {q: {generator: grid}}
trees:
  sub: {root: {sequence: [{log: sub}]}}
  t:
    schema: s
    run_mode: single_run
    root:
      sequence:
        - finish_with_result
        - {finish_with_result: failure, decorators: [force_success]}
        - make_noise
        - make_noise: 2
        - play_sound: bang
        - play_animation: wave
        - run_tree: sub
        - {run_tree_dynamic: slot, decorators: [force_success]}
        - {log: thrice, decorators: [loop]}
        - {log: twice, decorators: [{loop: 2}]}
        - log: cool
          decorators: [cooldown, time_limit, {cooldown: 1}, {time_limit: 1}, {tag_cooldown: x}, {set_tag_cooldown: y}]
        - set_tag_cooldown: z
        - {log: until, decorators: [loop_until]}
        - {finish_with_result: failure, decorators: [force_success, {loop_until: failure}]}
        - {log: once, decorators: [{conditional_loop: flag}]}
        - {log: there, decorators: [{is_at_location: spot}]}
        - {log: never, decorators: [force_success, {within_distance: spot}]}
        - {log: never, decorators: [force_success, reached_move_goal]}
        - {wait: 0.1, services: [{default_focus: spot}]}
        - move_directly_toward: spot
        - rotate_to_face: other
        - broadcast: hello
        - forget: who
        - {wait_for_message: never, decorators: [force_success, {time_limit: 0.2}]}
        - {scan: 30, decorators: [force_success, {time_limit: 0.2}]}
        - {wait: 0.1, services: [scan]}
        - set_sense_enabled: sight
        - report_to_team: who
        - log: end
        - wait
agents: {a: {tree: t, senses: {sight: {}}}}
scene:
  seconds: 12
  dt: 0.1
  entities: [{name: g, agent: a, team: 1, keys: {spot: here, other: [0, 0, 5], who: p}}, {name: p}]
  expect:
    - logs: [sub, thrice, thrice, thrice, twice, twice, cool, until, once, there, end]
    - {event: tree_finished, result: success, count: 1}
