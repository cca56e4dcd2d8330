# Villagers who work, eat, rest and run from a wolf, on a utility brain. test_scenes.c runs them for an hour.
wits: 1

schemas:
  villager:
    keys:
      hunger: float       # from 0 to 1, like the next two
      tiredness: float
      fear: float
      home: vector
      place: entity       # the field, table or shelter that it is heading for
  wolf:
    keys: {den: vector, lookout: vector}

archetypes:
  villager:
    schema: villager
    combine: product      # any one zero rules a behavior out
    selection: best
    rethink_keys: [fear]
    fallback: {name: loiter, actions: [{wait: 3}]}
    behaviors:
      # A higher priority beats any score. `entry_only` keeps them running once the wolf is out of sight.
      - name: flee
        priority: 1
        targets: {nearby: {kind: shelter, radius: 100}}
        target_key: place
        considerations:
          - key: {name: fear, role: filter, filter_threshold: 0.5, entry_only: true}
          - distance: {input_max: 100, invert: true, entry_only: true}
        actions:
          - move_to: {key: place, acceptance_radius: 2}
          - wait: {time: 15, random_deviation: 3}

      # Eating uses up the hunger that it was chosen for, so that is read only on entry.
      - name: eat
        min_run_time: 10
        targets: {nearby: {kind: table, radius: 100}}
        target_key: place
        claim_target: true
        considerations:
          - key: {name: hunger, curve: {logistic: {midpoint: 0.6}}, entry_only: true}
          - distance: {input_max: 200, invert: true}
        actions:
          - move_to: {key: place, acceptance_radius: 0.5, speed_scale: 0.5}
          - change_key: {key: hunger, rate: -0.05, min: 0}

      - name: rest
        min_run_time: 10
        considerations:
          - key: {name: tiredness, curve: {power: 3}, entry_only: true}
        actions:
          - move_to: {key: home, acceptance_radius: 0.5, speed_scale: 0.4}
          - change_key: {key: tiredness, rate: -0.02, min: 0}

      # Its weight is the level that a need must pass. The cooldown sends them on to another field.
      - name: work
        weight: 0.45
        min_run_time: 10      # so that a table coming free does not turn them round on the spot
        targets: {nearby: {kind: field, radius: 100}}
        target_key: place
        claim_target: true
        cooldown: 60
        cooldown_per_target: true
        considerations:
          - distance: {input_max: 300, invert: true}
        actions:
          - move_to: {key: place, acceptance_radius: 0.5, speed_scale: 0.5}
          - wait: {time: 20, random_deviation: 5}
          - change_key: {key: hunger, by: 0.15, max: 1}
          - change_key: {key: tiredness, by: 0.08, max: 1}

  # It prowls whenever four minutes have passed since it last did.
  wolf:
    schema: wolf
    fallback: {name: sleep, actions: [{wait: 600}]}
    behaviors:
      - name: prowl
        considerations:
          - time_since_run: {input_max: 240, curve: {step: 1}}
        actions:
          - wait: {time: 40, random_deviation: 10}
          - move_to: lookout
          - wait: 5
          - move_to: den

agents:
  villager:
    team: 1
    archetype: villager
    mover: {max_speed: 4}
    senses:
      sight: {sight_radius: 22, half_angle: 180, detect: hostile, notice_time: 1, calm_time: 10}
    # Fear is awareness of the wolf: it builds while the wolf is in sight, and fades afterwards.
    trackers:
      - {sense: sight, kind: wolf, awareness_key: fear, hold_time: 10}
  wolf:
    team: 2
    kind: wolf
    archetype: wolf
    mover: {max_speed: 2.5}
  field: {kind: field, is_character: false, radius: 0}
  table: {kind: table, is_character: false, radius: 0}
  shelter: {kind: shelter, is_character: false, radius: 0}

scene:
  seconds: 600
  dt: 0.1
  boxes:
    - {min: [-35, -1, -25], max: [50, 0, 25]}     # the ground
    - {min: [-30, 0, -20], max: [-24, 3, -14]}    # three houses
    - {min: [-30, 0, -3], max: [-24, 3, 3]}
    - {min: [-30, 0, 14], max: [-24, 3, 20]}
    - {min: [-8, 0, -21], max: [-6, 3, -11]}      # two walls to hide behind
    - {min: [-8, 0, 11], max: [-6, 3, 21]}
    - {min: [38, 0, 10], max: [41, 3, 25]}        # the rock in front of the den
  entities:
    - {name: ada, agent: villager, position: [-22, 0, -19], keys: {home: here}}
    - {name: ben, agent: villager, position: [-22, 0, -15], keys: {home: here, hunger: 0.3}}
    - {name: cleo, agent: villager, position: [-22, 0, -2], keys: {home: here, hunger: 0.8}}
    - {name: dan, agent: villager, position: [-22, 0, 2], keys: {home: here, tiredness: 0.9}}
    - {name: eve, agent: villager, position: [-22, 0, 15], keys: {home: here, tiredness: 0.4}}
    - {name: finn, agent: villager, position: [-22, 0, 19], keys: {home: here, hunger: 0.5}}
    - {name: wolf, agent: wolf, position: [46, 0, 20], keys: {den: here, lookout: [17, 0, 0]}}
    - {name: beans, agent: field, position: [3, 0, -15]}
    - {name: peas, agent: field, position: [3, 0, -5]}
    - {name: kale, agent: field, position: [3, 0, 5]}
    - {name: leeks, agent: field, position: [3, 0, 15]}
    - {name: rye, agent: field, position: [13, 0, -15]}
    - {name: oats, agent: field, position: [13, 0, -5]}
    - {name: wheat, agent: field, position: [13, 0, 5]}
    - {name: barley, agent: field, position: [13, 0, 15]}
    - {name: oak_table, agent: table, position: [-14, 0, -4]}
    - {name: pine_table, agent: table, position: [-14, 0, 4]}
    - {name: north_wall, agent: shelter, position: [-11.5, 0, -17]}
    - {name: south_wall, agent: shelter, position: [-11.5, 0, 17]}
  expect:
    - {event: behavior_started, agent: cleo, behavior: eat, between: [0, 0.1], count: 1}
    - {event: behavior_started, agent: dan, behavior: rest, between: [0, 0.1], count: 1}
    - {event: behavior_started, agent: ada, behavior: work, between: [0, 0.1], count: 1}
    - {event: behavior_ended, behavior: flee, outcome: completed}
    - {event: behavior_ended, outcome: failed, count: 0}
