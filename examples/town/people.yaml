# people.yaml: the clock says when to work and sleep, and needs fill the rest of the day. See docs/utility.md.
include: [places.yaml]

schemas:
  clock: {keys: {hour: {type: int, initial: 5, shared: true}}}
  person:
    parent: clock
    keys:
      rises: int        # the hour at which its day starts
      hunger: float     # from 0 to 1, like the next
      tiredness: float
      home: vector
      square: {type: vector, initial: [0, 0, 0]}
      place: entity
      spot: vector

trees:
  clock:
    schema: clock
    root: {sequence: [{wait: 20}, {set_key: {key: hour, value: $((hour + 1) % 24)}}]}

queries:
  in_the_square:
    generator: {donut: {around: {key: square}, inner_radius: 4, outer_radius: 19, rings: 8, spacing: 2}}
    tests:
      - distance: {weight: -2, clamp_min: 15, purpose: score}
      - random: {purpose: score}

archetypes:
  person:
    schema: person
    combine: product    # any one zero rules a behavior out
    selection: best
    commitment: 1       # a rival must score double, so people finish what they have begun
    behaviors:
      # A higher priority beats any score. Each sleeps on for a while, so that they do not all rise as one.
      - name: sleep
        priority: 1
        considerations: [{expression: {label: bedtime, value: (hour - rises) % 24 >= 15}}]
        actions:
          - move_to: home
          - set_key: {key: tiredness, value: 0}
          - wait: {time: 15, random_deviation: 12, interruptible: false}

      # Its weight is the level that a need must pass.
      - name: work
        weight: 0.6
        cooldown: 15      # a break between jobs, in which someone else gets the place
        targets: {nearby: {slot: work, radius: 60}}
        target_key: place
        considerations:
          - expression: {label: working hours, value: hour >= rises and hour < rises + 9, entry_only: true}
          - distance: {input_max: 300, invert: true}
        actions:
          - use_slot: {slot: work, key: place}
          - change_key: {key: hunger, by: 0.15, max: 1}
          - change_key: {key: tiredness, by: 0.15, max: 1}

      # It takes a place in a queue only once it is near. If every queue is full, it comes back later.
      - name: eat
        failure_cooldown: 40
        targets: {nearby: {kind: stall, radius: 80}}
        target_key: place
        considerations:
          - expression: {label: market hours, value: hour >= 8 and hour < 20, entry_only: true}
          - key: {name: hunger, curve: {logistic: {midpoint: 0.6}}, entry_only: true}
          - distance: {input_max: 300, invert: true}
        actions:
          - move_to: {key: place, acceptance_radius: 8}
          - use_slot: {slot: buy, radius: 15}
          - set_key: {key: hunger, value: 0}

      - name: rest
        targets: {nearby: {slot: sit, radius: 25}}
        target_key: place
        considerations:
          - key: tiredness
          - distance: {input_max: 300, invert: true}
        actions:
          - use_slot: {slot: sit, key: place, time: 25, random_deviation: 10}
          - set_key: {key: tiredness, value: 0}

      - name: stroll
        min_run_time: 10  # so that a place coming free does not turn it round on the spot
        considerations: [{constant: 0.25}]
        actions:
          - run_query: {query: in_the_square, key: spot, claim_radius: 1}
          - move_to: {key: spot, acceptance_radius: 1, speed_scale: 0.7}
          - wait: {time: 15, random_deviation: 10}
          - change_key: {key: hunger, by: 0.05, max: 1}
          - change_key: {key: tiredness, by: 0.05, max: 1}

agents:
  clock: {tree: clock, mover: false, is_character: false}
  person:
    archetype: person
    radius: 0.25
    keys: {home: here, rises: 7}
    mover: {max_speed: 1.6, avoidance_horizon: 2.5}  # in a square, people see each other coming
  early_riser: {parent: person, mover: {max_speed: 1.8}, keys: {rises: 6, hunger: 0.3}}
  late_riser: {parent: person, mover: {max_speed: 1.4}, keys: {rises: 9}}
