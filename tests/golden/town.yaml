# The definitions behind the golden hash. They use every part of the core, and the curves that need its own maths.
wits: 1
world: {speed_of_sound: 40}

schemas:
  person:
    keys:
      home: vector
      goal: vector
      noise: vector
      heard: bool
      target: entity
      last_target: entity
      lost: bool
      fear: float
      hunger: {type: float, initial: 0.3}
      friend: entity

queries:
  stroll:
    generator:
      donut: {around: {key: home}}
    tests:
      - path: {purpose: filter}
      - random: {purpose: score}
  lookout:
    generator:
      grid: {half_size: 5}
    tests:
      - trace: {context: {last_known: last_target}, item_height: 1.7, purpose: filter}
      - distance: {context: {last_known: last_target}, purpose: score, weight: -1}
  cover:
    generator:
      circle: {radius: 5, count: 14}
    tests:
      - trace: {context: {last_known: target}, item_height: 1, expect: false, purpose: score}
      - distance: {context: {last_known: target}, purpose: score, weight: 0.5}

trees:
  guard:
    schema: person
    root:
      selector:
        - name: chase
          decorators:
            - blackboard: {key: target, aborts: both}
          sequence:
            - broadcast: {type: alarm, range: 8}
            - rotate_to_face: target
            - move_to: {key: target, acceptance_radius: 2}
            - wait: 0.5
        - name: search
          decorators:
            - blackboard: lost
          sequence:
            - clear_key: lost
            - run_query: {query: lookout, key: goal}
            - move_to: goal
        - name: investigate
          decorators:
            - blackboard: {key: heard, aborts: lower_priority}
            - cooldown: 3
          sequence:
            - clear_key: heard
            - move_to: noise
        - name: patrol
          sequence:
            - run_query: {query: stroll, key: goal}
            - move_to: {key: goal, speed_scale: 0.5}
            - wait: {time: 1, random_deviation: 0.5}

archetypes:
  villager:
    schema: person
    rethink_keys: [fear]
    fallback: {name: loiter, actions: [{wait: 1}]}
    behaviors:
      - name: hide
        considerations:
          - key: {name: fear, curve: {logistic: {midpoint: 0.6}}}
        actions:
          - run_query: {query: cover, key: goal}
          - move_to: goal
      - name: eat
        considerations:
          - key: {name: hunger, curve: {power: 1.7}, entry_only: true}
        actions:
          - move_to: {key: home, acceptance_radius: 1}
          - change_key: {key: hunger, rate: -0.4, min: 0}
      - name: visit
        weight: 0.5
        cooldown: 2
        targets: {nearby: {kind: villager, radius: 15}}
        target_key: friend
        claim_target: true
        considerations:
          - distance: {input_max: 20, invert: true}
        actions:
          - move_to: {key: friend, acceptance_radius: 1}
          - change_key: {key: hunger, by: 0.35, max: 1}

agents:
  guard:
    team: 1
    senses:
      sight: {sight_radius: 12, lose_sight_radius: 14, half_angle: 50, detect: hostile, max_age: 3}
      hearing: {hearing_range: 14, occluded_range_scale: 0.5, max_age: 2}
    trackers:
      - {sense: sight, attitude: hostile, key: target, last_key: last_target, lost_key: lost}
      - {sense: hearing, select: newest, position_key: noise, alert_key: heard}
    mover: {max_speed: 3}
    tree: guard
  villager:
    team: 1
    kind: villager
    senses:
      sight: {sight_radius: 10, lose_sight_radius: 12, half_angle: 110, notice_time: 0.7, calm_time: 2}
    trackers:
      - {sense: sight, attitude: hostile, key: target, awareness_key: fear, hold_time: 2}
    mover: {max_speed: 2.2}
    archetype: villager
  thief:
    team: 2
    is_character: true
