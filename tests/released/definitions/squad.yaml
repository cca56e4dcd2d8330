wits: 1

schemas:
  soldier:
    keys: {threat: entity, spot: vector}

queries:
  cover:
    params: {reach: 10}
    options:
      - generator:
          grid: {half_size: $reach}
        tests:
          - trace: {context: {last_known: threat}, item_height: 0.9, expect: false, purpose: filter}
          - overlap: {shape: sphere, radius: 1.2, offset: [0, 1.3, 0], purpose: filter}
          - path: {purpose: filter}
          - distance: {weight: -1, clamp_max: 20, purpose: score}
          - distance: {context: {last_known: threat}, purpose: score, weight: 0.5, clamp_max: 25}
      - generator:
          circle: {radius: 6, count: 12}
        tests:
          - path: {purpose: filter}
          - distance: {context: {last_known: threat}, purpose: score}

trees:
  soldier:
    schema: soldier
    root:
      selector:
        - name: take_cover
          decorators:
            - blackboard: {key: threat, aborts: both}
            - hold_claim
            - loop: {infinite: true, stop_on_failure: false}
          services:
            - run_query: {query: cover, key: spot, claim_radius: 1.5, keep_margin: 0.3, interval: 0.5}
            - default_focus: threat
          selector:
            - name: run
              decorators:
                - blackboard: {key: spot, aborts: lower_priority}
                - is_at_location: {key: spot, mode: horizontal, invert: true, aborts: lower_priority}
              move_to: {key: spot, observe_key: true, allow_strafe: true}
            - wait: 60
        - wait: 60

agents:
  soldier:
    senses:
      sight: {sight_radius: 16, lose_sight_radius: 30, half_angle: 45, detect: hostile}
    trackers:
      - {sense: sight, attitude: hostile, key: threat, hold_time: 10}
    mover: {max_speed: 4.5}
    tree: soldier

scene:
  seconds: 20
  dt: 0.05
  boxes:
    - {min: [-12, -1, -12], max: [16, 0, 24]}
    - {min: [-1, 0, 2], max: [7, 1.3, 2.6]}
    - {min: [-3.6, 0, -8], max: [-3, 1.3, -1.5]}
  entities:
    - {name: ada, agent: soldier, team: 1, position: [-1.5, 0, 6]}
    - {name: ben, agent: soldier, team: 1, position: [1.5, 0, 6]}
    - {name: cy, agent: soldier, team: 1, position: [4.5, 0, 6]}
    - {name: dee, agent: soldier, team: 1, position: [7.5, 0, 6]}
    - name: machine
      team: 2
      height: 3
      position: [3, 0, 22]
      route: {speed: 2.5, points: [[3, 0, 13], [13, 0, 10], [14, 0, -6]]}
