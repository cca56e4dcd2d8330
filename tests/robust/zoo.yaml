# Definitions that use every part of the runtime, and every type that zoo_types.c registers.
# The edited version, for reloads, has 0.45 in place of each 0.35, and another type for the key `spare`.
wits: 1
world: {speed_of_sound: 40, max_queued_messages: 6, max_task_starts: 12, abort_timeout: 0.5, query_budget: 150,
        query_quantum: 40, max_items: 48, max_traces_per_step: 12, path_budget: 3}
attitudes: [{from: 1, to: 3, attitude: friendly}]
declare:
  reload: {is: task, options: {clip: int}, stand_in: {time: 0.3, result: success}}
routes:
  wall: [[0, 0, 0], {point: [2, 0, 0], wait: 0.2, yaw: 90}, [2, 0, 2]]

schemas:
  base:
    keys:
      target: entity
      other: entity
      goal: vector
      home: {type: vector, initial: [1, 0, 1]}
      facing: rotation
      ammo: {type: int, initial: 2}
      need: {type: float, initial: 0.6}
      flag: bool
      alarm: {type: bool, shared: true}
      rally: {type: vector, shared: group}
      mood: {type: enum, values: [calm, cross]}
      word: string
  full: {parent: base, keys: {spare: name}}

queries:
  spot:
    params: {reach: 2.0}
    options:
      - generator: {grid: {half_size: $reach, spacing: 1.5, projection: navigation}}
        tests:
          - trace: {context: {last_known: target}, expect: false, purpose: filter}
          - overlap: {shape: sphere, radius: 0.35, expect: false, purpose: filter}
          - path: {mode: length, purpose: score}
          - distance: {weight: -1, clamp_max: $reach, purpose: score}
      - generator:
          composite:
            generators:
              - circle: {radius: $reach, count: 4, edge_trace: navigation}
              - donut: {rings: 2, points_per_ring: 3, around: {key: home}, edge_trace: geometry, projection: geometry}
              - cone: {range: $reach, angle_step: 45}
              - scatter
        tests:
          - path: {purpose: filter}
          - dot: {purpose: score, equation: curve, curve: bell}
          - volume: {shape: sphere, radius: 30, purpose: filter}
          - guess: {purpose: score, context: wherever, context_score: multiply}
          - random
  way:
    generator: {pathing_grid: {half_size: 2, spacing: 2}}
    tests: [{project: {purpose: filter}}, {trace: {shape: box, purpose: score}}, random]
  whom:
    options:
      - {generator: perceived, tests: [{distance: {purpose: score}}]}
      - generator: {entities: {radius: 12}}
        tests: [{tags: {tags: red, match: none, purpose: filter}}, {distance: {purpose: score, context: perceived}}]

trees:
  errand:
    schema: base
    root:
      sequence:
        - {services: [fuss], decorators: [whim], act: {time: $need}}
        - set_tag_cooldown: {tag: shout, duration: 0.35}
        - hoard
  idle: {schema: base, root: {sequence: [{wait: {time: $need, random_deviation: 0.1}}, {log: idle}]}}
  serve:
    schema: base
    root:
      selector:
        - {decorators: [{whim: {aborts: both}}], use_slot: {slot: red, time: 0.1}}
        - {sequence: [{wait: 0.35}, act]}
  guard:
    schema: full
    root:
      services: [{fuss: {interval: 0.3}}]
      selector:
        - name: engage
          decorators: [{blackboard: {key: target, aborts: both}}, {time_limit: 0.8}, {cooldown: 0.6}, hold_claim]
          services:
            - default_focus: target
            - run_query: {query: spot, key: goal, claim_radius: 1, keep_margin: 0.2, params: {reach: $need}}
          simple_parallel:
            - move_to: {key: target, observe_key: true, acceptance_radius: $need}
            - sequence:
                - report_to_team: target
                - make_noise: {loudness: $need}
                - send_message: {to_key: target, type: ping, payload_key: ammo}
                - {decorators: [{keep_in_cone: {observed: target, aborts: self}}], rotate_to_face: target}
                - act
        - decorators: [{hold_slot: {slot: red, key: other, aborts: both}}, {time_limit: 0.3}, {cooldown: 0.7}]
          use_slot: {slot: red, key: other, time: 0.1}
        - name: alarmed
          decorators:
            - expression: {aborts: both, or: [{blackboard: alarm}, {and: [{blackboard: flag}, {not: whim}]}]}
            - tag_cooldown: {tag: shout, duration: $need}
          sequence:
            - broadcast: {type: ping, payload_key: need, range: 9}
            - {decorators: [force_success], forget: other}
            - clear_key: flag
            - set_key: {key: alarm, value: false}
            - wait_for_message: {type: ping, timeout: 0.2}
        - name: chores
          decorators: [{whim: {aborts: both}}, {loop: 2}]
          sequence:
            - {decorators: [force_success, {time_limit: 0.9}], use_slot: {slot: blue, owner_key: other}}
            - run_tree_dynamic: {tag: job, default_tree: errand}
            - {decorators: [force_success], run_ai_task: chore}
            - play_sound: ping
            - {decorators: [{time_limit: 0.3}, force_success], play_animation: wave}
            - reload: {clip: $ammo}
        - name: patrol
          services: [{scan: {rate: 200, pause: 0.1}}]
          sequence:
            - run_query: {query: way, key: goal, run_mode: random_best_25}
            - decorators: [{path_exists: goal}, {is_at_location: {key: goal, invert: true}}, {time_limit: 0.6}]
              move_to: goal
            - run_tree: errand
        - run_tree: idle
  scout:
    schema: full
    root:
      sequence:
        - {decorators: [force_success], run_query: {query: whom, key: other}}
        - decorators: [force_success, {within_distance: {key: other, radius: 20, aborts: self}}, {time_limit: 0.4}]
          move_directly_toward: other
        - {decorators: [force_success, {time_limit: 0.7}], follow_route: {route: wall, index_key: ammo}}
        - {decorators: [force_success, {cone_check: {observed: other}}], add_tag: {key: other, tag: red}}
        - {decorators: [force_success, {has_tags: {tags: red}}], remove_tag: {tag: red}}
        - {decorators: [force_success, {time_limit: 0.3}], scan: {rate: $need}}
        - change_key: {key: need, rate: 0.35, time: 0.2, max: 3}
        - set_key: {key: rally, from_key: home}
        - run_tree_dynamic: {tag: job, default_tree: idle}

archetypes:
  villager:
    schema: full
    selection: weighted_in_range
    rethink_interval: 0.2
    rethink_keys: [need]
    rethink_messages: [ping]
    rethink_on_perception: true
    fallback: {name: loiter, actions: [{wait: 0.3}]}
    behaviors:
      - name: greet
        targets: known
        target_key: other
        claim_target: true
        cooldown: 0.35
        cooldown_per_target: true
        considerations: [{distance: {input_max: 30, invert: true}}, {stimulus_age: {invert: true}}, awareness]
        actions: [{rotate_to_face: other}, act, {move_to: other}]
      - name: mingle
        targets: {nearby: {radius: 15}}
        cooldown: 0.5
        considerations: [{key: {name: need, curve: logistic}}, {hunch: {curve: {power: 2}}}]
        actions: [{run_query: {query: spot, key: goal}}, {move_to: goal}]
      - name: shop
        targets: {nearby: {slot: blue}}
        target_key: other
        cooldown: 0.5
        considerations: [hunch]
        actions: [{use_slot: {slot: blue, key: other}}]
      - name: work
        targets: anyone
        considerations: [{time_since_run: {input_max: 1}}, {perceived_count: {input_max: 20, invert: true}}]
        actions: [{run_tree: errand}, hoard, {run_ai_task: chore}]

agents:
  guard:
    team: 1
    group: watch
    tree: guard
    slots: [{name: red, count: 2}]
    share_senses: [sight]
    source_of: [trail, smell]
    sight_points: [[0, 1, 0], [0, 1.6, 0]]
    senses:
      sight: {half_angle: 120, notice_time: 0.2, max_age: 1, alertness_key: need, auto_success_range: 1}
      hearing: {max_age: 0.35, occluded_range_scale: 0.5}
      damage: {}
      touch: {}
      team: {}
      prediction: {clamp_to_navigation: true}
    trackers:
      - {sense: sight, attitude: hostile, key: target, last_key: other, lost_key: flag, hold_time: 0.3}
      - {select: newest, position_key: rally, stimulus_tags: [ping], alert_key: alarm}
    inbox: [{type: ping, sender_key: other, flag_key: flag}]
    mover: {max_speed: 4, block_interval: 0.1, block_samples: 3, path_timeout: 0.35}
  scout:
    team: 2
    tags: [red]
    think_interval: 0.2
    use_known_positions: true
    tree: scout
    max_records: 2
    forget_expired: true
    senses: {sight: {max_age: 0.4}, trail: {range: 6, lifetime: 2}, smell: {}, greed: {}}
  villager:
    team: 3
    kind: npc.villager
    archetype: villager
    slots: [{name: red, offset: [0, 0, 1]}]
    senses: {sight: {half_angle: 180, detect: any}, hearing: {}}
  robot: {team: 2, brain: wilful, schema: base,
          slots: [{name: blue, offset: [0.35, 0, 1], tree: serve, queue: {max_length: 3}}]}
