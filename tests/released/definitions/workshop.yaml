# Every stock node that has memory, every sense, and the types of host.c, each caught half way at 1 s.
# Options differ from their defaults and from each other, so one that is lost or misplaced shows.
wits: 1
world: {speed_of_sound: 20, query_budget: 200, query_quantum: 20, senses: {touch: {update_interval: 0.7}}}
attitudes: [{from: 1, to: 3, attitude: friendly}]
routes:
  round: [[20, 0, 1], {point: [20, 0, 2], wait: 1.4, yaw: 90}, [22, 0, 2]]

schemas:
  notes:
    keys:
      target: entity
      last: entity
      goal: vector
      facing: rotation
      count: int
      need: {type: float, initial: 0.6}
      seen: float
      flag: bool
      lost: bool
      alarm: {type: bool, shared: true}
      rally: {type: vector, shared: group}
      mood: {type: enum, values: [calm, cross]}
      word: string
      label: name

queries:
  near: {generator: {circle: {radius: 2, count: 4}}, tests: [random]}
  wide:
    params: {reach: 2.0}
    generator: {grid: {half_size: $reach, spacing: 1}}
    tests: [{trace: {purpose: score}}, {distance: {purpose: score, weight: -1}}, random]

trees:
  timers:
    root:
      selector:
        - {decorators: [{cooldown: 1.7}], sequence: [{log: cooled}, {set_tag_cooldown: {tag: shout, duration: 2.3}}]}
        - {decorators: [{tag_cooldown: {tag: shout, duration: 5}}], log: shouted}
        - {decorators: [{time_limit: 1.3}], wait: 9}
        - {decorators: [{loop: 3}], sequence: [{wait: {time: 0.3, random_deviation: 0.1}}, {log: again}]}
  loops: {root: {sequence: [{decorators: [{loop: 4}], sequence: [{wait: 0.4}, {log: lap}]}, {log: done}, {wait: 9}]}}
  fills: {schema: notes, root: {sequence: [{change_key: {key: need, rate: 0.5, time: 1.4, max: 3}}, {wait: 9}]}}
  listens: {root: {sequence: [{wait_for_message: {type: ping, timeout: 3}}, {log: pinged}, {wait: 9}]}}
  waves: {root: {sequence: [{play_animation: wave}, {log: waved}, {wait: 9}]}}
  sweeps: {root: {sequence: [{scan: {sweeps: 1, rate: 150, half_angle: 50, pause: 0.2}}, {log: swept}, {wait: 9}]}}
  turns: {schema: notes, root: {sequence: [{rotate_to_face: goal}, {log: turned}, {wait: 9}]}}
  rounds: {schema: notes, root: {follow_route: {route: round, index_key: count, speed_scale: 0.7}}}
  works: {root: {sequence: [{run_ai_task: chore}, {log: worked}, {wait: 9}]}}
  hoards: {root: {sequence: [hoard, {log: hoarded}, {wait: 9}]}}
  thinks:
    schema: notes
    root: {sequence: [{wait: 0.7}, {run_query: {query: wide, key: goal, params: {reach: 3}}}, {wait: 9}]}
  chases:
    schema: notes
    root:
      sequence:
        - decorators: [hold_claim, {blackboard: {key: target, aborts: self}}]
          services:
            - default_focus: target
            - scan: {rate: 70, pause: 0.3}
            - run_query: {query: near, key: goal, claim_radius: 0.5, keep_margin: 0.2, interval: 0.9}
          simple_parallel:
            - move_to: {key: target, observe_key: true, acceptance_radius: 1.5, speed_scale: 0.8, allow_strafe: true}
            - {decorators: [{keep_in_cone: {observed: target, half_angle: 20, aborts: self}}], wait: 9}
        - wait: 9
  cools: {root: {selector: [{decorators: [{cooldown: 1.9}], log: ready}, {wait: 0.6}]}}
  glances:
    schema: notes
    root:
      sequence:
        - services:
            - default_focus: goal
            - scan: {rate: 40}
            - run_query: {query: wide, key: rally, params: {reach: 2}, interval: 0.1, random_deviation: 0}
          wait: 1.6
        - wait: 9
  heads: {schema: notes, root: {sequence: [{move_directly_toward: goal}, {wait: 9}]}}
  nests: {root: {sequence: [{run_tree_dynamic: {tag: job, default_tree: waves}}, {wait: 9}]}}

archetypes:
  villager:
    schema: notes
    rethink_interval: 0.6
    behaviors:
      - {name: yawn, weight: 3, cooldown: 2.2, considerations: [{key: need}], actions: [{wait: 0.2}]}
      - name: greet
        weight: 2
        targets: {nearby: {radius: 4}}
        target_key: target
        claim_target: true
        cooldown: 5
        cooldown_per_target: true
        considerations: [{distance: {input_max: 30, invert: true, entry_only: true}}]
        actions: [{wait: 0.2}, {change_key: {key: need, rate: 0.1, time: 1}}, {log: greeted}]
      - {name: work, considerations: [{time_since_run: {input_max: 1}}], actions: [{run_tree: loops}]}

agents:
  timers: {tree: timers}
  loops: {tree: loops}
  fills: {tree: fills}
  listens: {tree: listens, schema: notes, inbox: [{type: news, sender_key: last, flag_key: flag}]}
  waves: {tree: waves}
  sweeps: {tree: sweeps}
  turns: {tree: turns, mover: {turn_rate: 100}}
  rounds: {tree: rounds, mover: {}}
  works: {tree: works}
  hoards: {tree: hoards}
  thinks: {tree: thinks}
  chases: {tree: chases, mover: {max_speed: 3}}
  heads: {tree: heads, mover: {max_speed: 2}}
  nests: {tree: nests}
  cools: {tree: cools}
  glances: {tree: glances}
  villager: {archetype: villager}
  counter: {brain: counter}
  puppet:
    schema: notes
    mover:
      max_speed: 3.5
      turn_rate: 210
      braking_distance: 0.7
      waypoint_radius: 0.23
      reach_height: 1.3
      default_nav_filter: careful
      block_distance: 0.13
      block_samples: 7
      block_interval: 0.3
      off_path_distance: 4.5
      repath_distance: 1.7
      repath_interval: 0.45
      path_timeout: 2.5
      avoidance: false
      avoidance_horizon: 1.1
      avoidance_patience: 3.3
  watcher:
    team: 1
    group: watch
    schema: notes
    use_known_positions: true
    forget_expired: true
    max_records: 9
    dominant_sense: hearing
    share_senses: [sight]
    share_range: 33
    share_interval: 0.8
    share_min_awareness: 0.1
    senses:
      sight:
        sight_radius: 11
        lose_sight_radius: 13
        half_angle: 55
        auto_success_range: 0.6
        pov_backward_offset: 0.3
        near_clip_radius: 0.4
        notice_time: 2.1
        notice_time_near: 1.2
        calm_time: 3.5
        alertness: 1.5
        alertness_key: need
        max_age: 1.9
      hearing: {hearing_range: 17, occluded_range_scale: 0.4, max_age: 1.6, notify: on_change}
      damage: {max_age: 2.2}
      touch: {}
      team: {}
      prediction: {clamp_to_navigation: true}
      trail: {range: 1.5, spacing: 0.8, lifetime: 30}
    trackers:
      - {sense: sight, attitude: hostile, key: target, last_key: last, lost_key: lost, awareness_key: seen, hold_time: 0.9}
      - {sense: hearing, select: newest, stimulus_tags: [clang], min_strength: 0.2, position_key: rally, alert_key: alarm}
  mate: {team: 1, group: watch, schema: notes, senses: {team: {}, sight: {starts_enabled: false}}}

scene:
  dt: 0.1
  boxes: [{min: [-25, -1, -25], max: [25, 0, 25]}]
  navmesh: {cell_size: 0.25, filters: {careful: {mud: 3}}}
  areas: [{area: mud, min: [-24, -1, -24], max: [-22, 1, -22]}]
  animations: {wave: 1.6}
  entities:
    - {agent: timers, position: [0, 0, -20]}
    - {agent: loops, position: [2, 0, -20], think_interval: 0.3}
    - {agent: fills, position: [4, 0, -20]}
    - {agent: listens, position: [6, 0, -20]}
    - {agent: waves, position: [8, 0, -20]}
    - {agent: sweeps, position: [10, 0, -20]}
    - {agent: turns, position: [12, 0, -20], keys: {goal: [13, 0, -24]}}
    - {agent: works, position: [14, 0, -20]}
    - {agent: hoards, position: [16, 0, -20]}
    - {agent: nests, position: [18, 0, -20]}
    - {agent: counter, position: [20, 0, -20]}
    - {agent: cools, position: [0, 0, -23]}
    - {agent: glances, position: [15, 0, -14], keys: {goal: [15, 0, 0]}}
    - {name: paused, agent: loops, position: [22, 0, -20]}
    - {name: stopped, agent: loops, position: [22, 0, -18]}
    - {agent: rounds, position: [20, 0, 0]}
    - {agent: thinks, position: [15, 0, -10]}
    - {name: quarry, position: [-20, 0, -12], route: {speed: 1, points: [[-10, 0, -12]]}}
    - {agent: chases, position: [-20, 0, -20], keys: {target: quarry}}
    - {agent: heads, position: [-10, 0, -20], keys: {goal: [-6, 0, -20]}}
    - {agent: villager, position: [-20, 0, 20]}
    - {name: neighbour, position: [-18, 0, 20]}
    - {name: doomed, position: [-18, 0, 10]}
    - name: puppet
      agent: puppet
      position: [-12, 0, -5]
      radius: 0.35
      height: 1.6
      eye_height: 1.45
      visibility: 0.7
      kind: npc.puppet
      tags: [red, tall.very]
      keys: {facing: [10, 20, 30], count: -7, mood: cross, word: "naïve", label: tagged, last: doomed}
    - {name: porter, agent: puppet, position: [-12, 0, -8]}
    - {name: locked, agent: puppet, position: [-12, 0, -2]}
    - {agent: watcher, position: [0, 0, 5]}
    - {agent: mate, position: [8, 0, 0]}
    - {name: friend, team: 3, position: [-1, 0, 9]}
    - {name: ghost, team: 2, position: [1, 0, 15]}
    - name: prowler
      team: 2
      sources: trail
      position: [0, 0, 10]
      sight_points: [[0, 1.5, 0], [0, 0.4, 0]]
      route: {speed: 3, points: [[2, 0, 10]]}
  timeline:
    - {at: 0.3, report_noise: {position: [1, 0, 6], tag: clang, instigator: prowler}}
    - {at: 0.5, destroy: doomed}
    - {at: 0.9, report_noise: {position: [0, 0, 19], tag: clang, loudness: 1.2}}
    - {at: 1.5, set: {entity: prowler, position: [0, 0, 24]}}
    - {at: 2.2, set: {entity: watcher, position: [1, 0, 10]}}
