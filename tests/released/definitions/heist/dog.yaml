schemas:
  dog: {keys: {quarry: entity, scent: vector, prey: entity}}

trees:
  dog:
    schema: dog
    root:
      selector:
        - name: bark
          decorators: [{blackboard: {key: prey, aborts: both}}]
          sequence:
            - move_to: {key: prey, acceptance_radius: 1}
            - make_noise: {loudness: 5, tag: bark}
            - wait: 2
        - name: track
          decorators: [{blackboard: {key: quarry, aborts: both}}]
          move_to: {key: scent, observe_key: true}
        - name: doze
          wait: 60

agents:
  dog:
    team: 1
    tree: dog
    use_known_positions: true
    senses:
      sight: {sight_radius: 3, half_angle: 120, detect: hostile}
      trail: {range: 3, detect: hostile}
    trackers:
      - {sense: trail, key: quarry, position_key: scent}
      - {sense: sight, key: prey}
