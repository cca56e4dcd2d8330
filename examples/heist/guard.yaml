# guard.yaml: how a guard senses and decides.
routes:
  yard:
    - {point: [-5, 0, -3], wait: 2}
    - {point: [14, 0, -3], wait: 2, yaw: 180}
    - [14, 0, -11]
    - [-5, 0, -11]
  hall: [{point: [-4, 0, 3], wait: 2}, [4, 0, 3], {point: [4, 0, 10], wait: 2}, [-4, 0, 10]]

schemas:
  guard:
    keys:
      beat: {type: name, initial: yard}  # the route that it walks
      stop: int                          # the point of it that comes next
      suspect: entity                    # someone it has glimpsed
      intruder: entity                   # someone it is sure of
      noise: vector
      heard: bool
      lead: vector                       # where to search
      spot: vector
      body: entity

queries:
  hiding_place:
    generator:
      donut: {around: {key: lead}, inner_radius: 2, outer_radius: 5}
    tests:
      - path: {mode: length, max: 10, purpose: filter}
      - trace: {item_height: 0.9, context_height: 1.7, expect: false, purpose: score}
      - random: {purpose: score}

trees:
  guard:
    schema: guard
    root:
      selector:
        - name: chase
          decorators: [{blackboard: {key: intruder, aborts: both}}]
          sequence:
            - log: Stop, thief!
            - broadcast: {type: help, payload_key: lead, range: 20}
            - move_to: {key: intruder, acceptance_radius: 1, continuous: true}
        - name: check_body
          decorators:
            - blackboard: {key: body, aborts: both}
          sequence:
            - move_to: {key: body, acceptance_radius: 0.5}
            - log: Man down!
            - set_key: {key: lead, from_key: body}
            - broadcast: {type: help, payload_key: lead, range: 20}
            - add_tag: {key: body, tag: found}
        - name: search
          decorators: [{blackboard: {key: lead, aborts: both, notify: on_value_change}}]
          sequence:
            - decorators: [force_success]
              move_to: {key: lead, acceptance_radius: 1}
            - decorators: [{loop: 2}, force_success]
              sequence:
                - run_query: {query: hiding_place, key: spot, claim_radius: 2}
                - move_to: {key: spot, speed_scale: 0.5}
                - scan: {sweeps: 1, rate: 120, pause: 0.2}
            - log: He's gone.
            - clear_key: lead
        - name: stare
          decorators: [{blackboard: {key: suspect, aborts: both}}]
          services: [{default_focus: suspect}]
          sequence:
            - log: Who's there?
            - wait: 10
        - name: investigate
          decorators: [{blackboard: {key: heard, aborts: lower_priority}}]
          sequence:
            - clear_key: heard
            - log: What was that?
            - move_to: {key: noise, acceptance_radius: 1, speed_scale: 0.6, observe_key: true}
            - scan: {sweeps: 1, rate: 120, pause: 0.2}
            - log: Just rats.
        - name: patrol
          services: [{scan: 40}]
          follow_route: {route: $beat, index_key: stop, speed_scale: 0.5}

agents:
  guard:
    team: 1
    tree: guard
    use_known_positions: true
    senses:
      sight: {sight_radius: 14, half_angle: 50, notice_time: 2, notice_time_near: 0.5, detect: [hostile, neutral]}
      hearing: {hearing_range: 15, occluded_range_scale: 0.5, max_age: 10}
    trackers:
      - {sense: sight, attitude: hostile, min_awareness: 0.3, key: suspect, hold_time: 2}
      - {sense: sight, attitude: hostile, min_awareness: 1, key: intruder, position_key: lead, hold_time: 0.5}
      - {sense: hearing, select: newest, position_key: noise, alert_key: heard}
      - {sense: sight, kind: body, without_tags: found, key: body, hold_time: 10}
    inbox:
      - {type: help, payload_key: lead}
