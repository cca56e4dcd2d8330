# A guard patrols a yard until an intruder steps out from behind a wall.
wits: 1

schemas:
  guard:
    keys:
      target: entity
      last_target: entity
      must_search: bool
      home: vector
      goal: vector
      asleep: bool
      noise: vector

trees:
  guard:
    schema: guard
    root:
      selector:
        # The most urgent branch comes first.
        - name: engage
          decorators:
            - blackboard: {key: target, aborts: both}
          sequence:
            - rotate_to_face: target
            - log: Halt!   # the barks go here
            - move_to: {key: target,  acceptance_radius: 2}
            - wait: 1
        - name: search
          decorators:
            - blackboard: must_search
          sequence:
            - clear_key: must_search
            - run_query: {query: find_view, key: goal}
            - move_to: goal
        - name: patrol
          sequence:
            - wait: 2
            - run_query: {query: patrol_point, key: goal}
            - move_to: goal

queries:
  patrol_point:
    generator:
      donut: {around: {key: home}, inner_radius: 2, outer_radius: 6, points_per_ring: 14}
    tests:
      - path: {purpose: filter}
      - dot: {purpose: score}
  find_view:
    generator:
      grid: {half_size: 8}
    tests:
      - trace: {context: {last_known: last_target}, item_height: 1.7, purpose: filter}
      - distance: {context: {last_known: last_target}, purpose: score, weight: -1}

agents:
  guard:
    senses:
      sight: {sight_radius: 11, lose_sight_radius: 13, half_angle: 50}
      hearing: {}
    trackers:
      - {sense: sight, attitude: hostile, key: target, last_key: last_target, lost_key: must_search}
      - {sense: hearing, select: newest, position_key: noise}
    mover: {max_speed: 2}
    tree: guard

scene:
  seconds: 8
  dt: 0.05
  boxes:
    - {min: [-12, -0.5, -12], max: [12, 0, 12]}
    - {min: [-12, 0, -12], max: [12, 2.5, -11.5]}
    - {min: [-12, 0, -11.5], max: [-11.5, 2.5, 12]}
    - {min: [1.5, 0, -5], max: [9, 2.5, -4.4]}
    - {min: [-8, 0, -6], max: [-5, 2, -3]}
    - {min: [-5, 0, -6], max: [-3.8, 1.2, -4.8]}
    - {min: [4, 0, 2], max: [6, 2, 7]}
    - {min: [-7, 0, 5], max: [-5.5, 1.5, 6.5]}
  entities:
    - {name: guard, agent: guard, team: 1, position: [0, 0, 5], yaw: 180, keys: {home: here}}
    - {name: intruder, team: 2, position: [8, 0, -7], route: {speed: 2, points: [[-1, 0, -7]]}}
