# A squad takes cover from a war machine that walks round its yard.
#
#   wits run examples/squad/squad.yaml --svg squad.svg
#
# Twice a second each soldier asks for the best cover. Claims give each a place of their own, and keep_margin keeps
# them in it until the machine has moved far enough to spoil it.
wits: 1

schemas:
  soldier:
    keys: {threat: entity, spot: vector}

queries:
  cover:
    params: {reach: 10}
    options:
      # Beside a wall that hides a crouching soldier. Near the soldier is good, and so is far from the threat.
      - generator:
          grid: {half_size: $reach}
        tests:
          - trace: {context: {last_known: threat}, item_height: 0.9, expect: false, purpose: filter}
          - overlap: {shape: sphere, radius: 1.2, offset: [0, 1.3, 0], purpose: filter}
          - path: {purpose: filter}
          - distance: {weight: -1, clamp_max: 20, purpose: score}
          - distance: {context: {last_known: threat}, purpose: score, weight: 0.5, clamp_max: 25}
      # With no cover in reach, get away.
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
    # Chest-high walls.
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
  expect:
    - {event: query_finished, status: no_items, count: 0}
    # Each takes one place behind the long wall, and stays in it while the machine comes on.
    - {event: key_changed, key: spot, between: [0, 1.5], count: 4}
    - {event: move_finished, result: success, between: [0, 4], count: 4}
    - {event: key_changed, key: spot, between: [1.5, 8], count: 0}
    # When it comes round the end of the wall, each finds another, and then stays there.
    - {event: key_changed, agent: ada, key: spot, between: [8, 14]}
    - {event: key_changed, agent: ben, key: spot, between: [8, 14]}
    - {event: key_changed, agent: cy, key: spot, between: [8, 14]}
    - {event: key_changed, agent: dee, key: spot, between: [8, 14]}
    - {event: key_changed, key: spot, between: [16, 20], count: 0}
