# bot.yaml: a team shooter's bot. It knows nothing of any level.
scripts: [shoot.lua]

schemas:
  bot:
    keys:
      health: {type: int, initial: 100}
      ammo: {type: int, initial: 12}
      target: entity
      base: vector   # where it goes when it is knocked out
      cover: vector
      spot: vector

queries:
  enemy:  # of those that it knows: in sight, not mobbed already, near and weak
    generator: {perceived: {attitude: hostile, include_known: true}}
    tests:
      - expression: {value: item.health > 0, purpose: filter}
      - trace: {from_context: true, weight: 2, purpose: score}
      - free_slot: {slot: attack, weight: 2, purpose: score}
      - distance: {weight: -3, clamp_max: 25, purpose: score}
      - expression: {value: item.health, weight: -1, clamp_max: 100, purpose: score}
  cover:  # the nearest place that the target cannot see
    generator: {grid: {half_size: 7}}
    tests:
      - trace: {context: {key: target}, expect: false, purpose: filter}
      - path: {mode: length, max: 10, purpose: filter}
      - distance: {weight: -1, clamp_max: 10, purpose: score}
  sidestep:  # a few steps across the line of fire, with a clear shot
    generator: {donut: {inner_radius: 2, outer_radius: 3, rings: 2, points_per_ring: 12}}
    tests:
      - trace: {context: {key: target}, purpose: filter}
      - path: {mode: length, max: 4, purpose: filter}
      - distance: {context: {key: target}, min: 4, purpose: filter}
      - dot: {line_a: {from: querier, to: {key: target}}, absolute: true, weight: -2, purpose: score}
      - random: {purpose: score}
  flank:  # beside the target, with a clear shot
    generator: {donut: {around: {key: target}, inner_radius: 5, outer_radius: 9, points_per_ring: 12}}
    tests:
      - dot: {line_a: {facing: {key: target}}, line_b: {from: {key: target}, to: item}, max: 0.3, purpose: filter}
      - trace: {context: {key: target}, purpose: filter}
      - path: {purpose: filter}
      - distance: {weight: -1, clamp_max: 30, purpose: score}
  somewhere:  # on any storey, and rather high than low, or ahead than behind
    generator: {donut: {inner_radius: 8, outer_radius: 20, spiral: true, project_up: 4, project_down: 4}}
    tests:
      - path: {purpose: filter}
      - distance: {mode: vertical, clamp_min: 0, clamp_max: 3, weight: 0.5, purpose: score}
      - dot: {purpose: score}
      - random: {purpose: score}

trees:
  bot:
    schema: bot
    root:
      services: [{run_query: {query: enemy, key: target, keep_margin: 0.1, clear_on_fail: true}}]
      selector:  # the most urgent first
        - name: knocked_out  # as in paintball, it goes back to its base and starts afresh
          decorators: [{if: {condition: health <= 0, aborts: lower_priority}}]
          sequence:
            - {decorators: [force_success], move_to: {key: base, acceptance_radius: 0.5}}
            - wait: 2
            - set_key: {key: ammo, value: 12}
            - set_key: {key: health, value: 100}
        - name: fetch_health
          decorators: [{if: {condition: health <= 30, aborts: lower_priority}}]
          use_slot: {slot: heal, radius: 25}
        - name: reload
          decorators: [{if: {condition: ammo == 0 or (ammo < 12 and not target), aborts: lower_priority}}]
          sequence:
            - {decorators: [force_success], run_tree: take_cover}
            - play_animation: reload
            - set_key: {key: ammo, value: 12}
        - name: fight
          decorators: [{if: {condition: target.health > 0, aborts: both}}]
          services: [{default_focus: target}]
          selector:
            - name: attack  # a victim has two of these slots, so a third bot flanks
              decorators: [{hold_slot: {slot: attack, key: target, aborts: both}}]
              parallel: [{run_tree: trigger}, {run_tree: footwork}]
              until: any
            - name: flank
              sequence:
                - run_query: {query: flank, key: spot, claim_radius: 2}
                - move_to: spot
                - wait: 1
            - {name: hold, wait: 1}
        - name: roam
          sequence:
            - wait: 0.6  # long enough to pick the next target
            - run_query: {query: somewhere, key: spot, claim_radius: 2}
            - move_to: {key: spot, speed_scale: 0.8}

  trigger:  # fires whenever the target is in view
    schema: bot
    root:
      decorators: [{loop: {infinite: true}}]
      sequence:
        - wait: {time: 0.3, random_deviation: 0.1}
        - name: fire
          decorators: [{perceives: {key: target, sense: sight}}, force_success]
          sequence: [{shoot: target}, make_noise, {change_key: {key: ammo, by: -1}}]

  footwork:  # meanwhile the legs do these. After five seconds, a bot that waits for the slot gets its turn
    schema: bot
    root:
      decorators: [{loop: {infinite: true, timeout: 5}}]
      selector:
        - name: peek
          decorators: [{if: health <= 60}]
          sequence:
            - run_tree: take_cover
            - wait: {time: 1, random_deviation: 0.3}
            - run_tree: sidestep
            - wait: 1.2
        - name: strafe
          decorators: [{within_distance: {key: target, radius: 16}}]
          sequence: [{run_tree: sidestep}, {wait: {time: 0.4, random_deviation: 0.2}}]
        - name: close_in
          decorators: [{time_limit: 1}, force_success]
          move_to: {key: target, acceptance_radius: 2, allow_strafe: true, continuous: true}

  sidestep:
    schema: bot
    root:
      sequence:
        - run_query: {query: sidestep, key: spot, claim_radius: 1.5}
        - move_to: {key: spot, allow_strafe: true, speed_scale: 0.7}

  take_cover:
    schema: bot
    root:
      sequence:
        - run_query: {query: cover, key: cover, claim_radius: 1.5}
        - move_to: {key: cover, allow_strafe: true}

  patch_up:  # what a bot does at a medkit
    schema: bot
    root: {sequence: [{wait: 0.5}, {set_key: {key: health, value: 100}}]}

agents:
  bot:
    tree: bot
    keys: {base: here}
    slots: [{name: attack, count: 2}]
    use_known_positions: true  # it cannot follow anyone through a wall
    mover:
      max_speed: 4.5
      max_acceleration: 20
      avoidance_priority: $(min(health, 1))  # the knocked out make way
    senses:
      sight: {sight_radius: 25, half_angle: 70, max_age: 5, detect: hostile}
      hearing: {hearing_range: 30, max_age: 5, detect: hostile}
      damage: {max_age: 5}
  blue: {parent: bot, team: 1}
  red: {parent: bot, team: 2}
  medkit: {is_character: false, radius: 0, slots: [{name: heal, tree: patch_up}]}
