include: [camera.yaml]

attitudes: [{from: 1, to: 3, attitude: friendly}]

schemas:
  visitor: {parent: alarmed, keys: {tiredness: float, place: entity, spot: vector}}

queries:
  somewhere_near:
    generator: {circle: 3}
    tests: [{path: {mode: length, max: 5, purpose: filter}}, random]

archetypes:
  visitor:
    schema: visitor
    combine: product
    selection: best
    rethink_keys: [alarm]
    behaviors:
      - name: flee
        priority: 1
        targets: {nearby: {kind: exit, radius: 50}}
        target_key: place
        considerations:
          - key: alarm
          - distance: {input_max: 50, invert: true}
        actions:
          - move_to: {key: place, acceptance_radius: 1}
          - wait: 60
      - name: sit
        targets: {nearby: {kind: bench, radius: 20}}
        target_key: place
        claim_target: true
        considerations:
          - key: {name: tiredness, entry_only: true}
          - distance: {input_max: 50, invert: true}
        actions:
          - move_to: {key: place, speed_scale: 0.4}
          - change_key: {key: tiredness, rate: -0.15, min: 0}
      - name: stroll
        considerations: [{constant: 0.4}]
        actions:
          - run_query: {query: somewhere_near, key: spot}
          - move_to: {key: spot, speed_scale: 0.3}
          - change_key: {key: tiredness, by: 0.05, max: 1}

agents:
  visitor: {team: 3, archetype: visitor}
  bench: {kind: bench, is_character: false, radius: 0}
  exit: {kind: exit, is_character: false, radius: 0}
