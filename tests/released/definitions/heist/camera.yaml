schemas:
  alarmed: {keys: {alarm: {type: bool, shared: true}}}
  camera: {parent: alarmed, keys: {intruder: entity, seen_at: vector}}

trees:
  camera:
    schema: camera
    root:
      services: [{scan: {half_angle: 60, rate: 20}}]
      selector:
        - name: raise_alarm
          decorators: [{blackboard: {key: intruder, aborts: lower_priority}}]
          sequence:
            - set_key: {key: alarm, value: true}
            - broadcast: {type: help, payload_key: seen_at}
            - wait: 3
        - wait: 60

agents:
  camera:
    team: 1
    tree: camera
    mover: false
    is_character: false
    eye_height: 2.5
    senses:
      sight: {sight_radius: 12, half_angle: 25, notice_time: 0.5, detect: hostile}
    trackers:
      - {sense: sight, min_awareness: 1, key: intruder, position_key: seen_at}
