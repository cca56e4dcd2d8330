wits: 1

routes:
  yard: [{point: [10, 0, 15], wait: 1}, [10, 0, 3], {point: [17, 0, 3], wait: 1}, [17, 0, 15]]
  vault: [{point: [23, 0, 7], wait: 2}, {point: [29, 0, 7], wait: 1}, [29, 0, 15], [23, 0, 15]]

schemas:
  guard:
    keys:
      beat: {type: name, initial: yard}
      stop: int
      suspect: entity
      intruder: entity
      lead: vector
      noise: vector
      heard: bool

trees:
  guard:
    schema: guard
    root:
      selector:
        - name: chase
          decorators: [{blackboard: {key: intruder, aborts: both}}]
          sequence:
            - log: Stop, thief!
            - broadcast: {type: help, payload_key: lead, range: 15}
            - move_to: {key: intruder, continuous: true}
        - name: search
          decorators: [{blackboard: {key: lead, aborts: both, notify: on_value_change}}]
          sequence:
            - {move_to: {key: lead, acceptance_radius: 0.5}, decorators: [force_success]}
            - scan: {sweeps: 1, rate: 120, pause: 0.2}
            - log: He's gone.
            - clear_key: lead
        - name: stare
          decorators: [{blackboard: {key: suspect, aborts: both}}]
          services: [{default_focus: suspect}]
          sequence: [{log: "Who's there?"}, {wait: 10}]
        - name: investigate
          decorators: [{blackboard: {key: heard, aborts: lower_priority}}]
          sequence:
            - clear_key: heard
            - log: What was that?
            - move_to: {key: noise, acceptance_radius: 0.5, speed_scale: 0.6, observe_key: true}
            - scan: {sweeps: 1, rate: 120, pause: 0.2}
            - log: Just rats.
        - name: patrol
          follow_route: {route: $beat, index_key: stop, speed_scale: 0.4}

agents:
  guard:
    team: 1
    tree: guard
    mover: {max_speed: 4}
    use_known_positions: true
    senses:
      sight: {sight_radius: 8, lose_sight_radius: 9, half_angle: 45, notice_time: 1.2, notice_time_near: 0.3}
      hearing: {hearing_range: 9, occluded_range_scale: 0.6, max_age: 5}
    trackers:
      - {sense: sight, attitude: hostile, min_awareness: 0.3, key: suspect, hold_time: 1}
      - {sense: sight, attitude: hostile, min_awareness: 1, key: intruder, position_key: lead, hold_time: 0.5}
      - {sense: hearing, select: newest, position_key: noise, alert_key: heard}
    inbox:
      - {type: help, payload_key: lead}
  thief:
    team: 2
    is_character: true
