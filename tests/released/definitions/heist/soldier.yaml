schemas:
  soldier:
    keys:
      threat: {type: vector, shared: group}
      spot: vector

queries:
  cover:
    generator:
      grid: {half_size: 7}
    tests:
      - trace: {context: {key: threat}, item_height: 0.9, expect: false, purpose: filter}
      - path: {purpose: filter}
      - distance: {weight: -1, clamp_max: 10, purpose: score}

trees:
  soldier:
    schema: soldier
    root:
      selector:
        - name: take_cover
          decorators: [{blackboard: {key: threat, aborts: both}}, hold_claim, {loop: {infinite: true}}]
          services: [{default_focus: threat}]
          sequence:
            - run_query: {query: cover, key: spot, claim_radius: 1.5, keep_margin: 0.3}
            - move_to: {key: spot, allow_strafe: true}
            - wait: 2
        - name: stand_by
          wait: 60

agents:
  soldier:
    team: 1
    tree: soldier
    senses:
      sight: {sight_radius: 12, half_angle: 50, detect: hostile}
    trackers:
      - {sense: sight, position_key: threat}
