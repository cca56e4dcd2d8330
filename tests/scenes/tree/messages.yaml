# M14 to M17, M22, M26, B57, X20.
schemas: {s: {keys: {peer: entity, spot: vector, from: entity, flag: bool}}}
trees:
  listen:
    schema: s
    root: {selector: [{sequence: [{wait_for_message: {type: ping, timeout: 2}}, {log: got}]}, {log: missed}]}
  talk:
    schema: s
    run_mode: single_run
    root:
      sequence:
        - {wait: 0.4}
        - {send_message: {to_key: peer, type: ping, payload_key: spot}}
        - {wait: 0.5}
        - {send_message: {to_key: peer, type: ping, success: false}}
        - {broadcast: {type: news, payload_key: spot, range: 5}}
        - {wait: 100}
agents:
  listener: {tree: listen, inbox: [{type: news, payload_key: spot, sender_key: from, flag_key: flag}]}
  talker: {tree: talk}
scene:
  seconds: 4
  dt: 0.1
  entities:
    - {name: early, agent: listener, team: 1}
    - {name: talker, agent: talker, team: 1, keys: {peer: early, spot: [1, 2, 3]}}
    - {name: late, agent: listener, team: 1}
    - {name: far, agent: listener, team: 1, position: [9, 0, 0]}
    - {name: foe, agent: listener, team: 2}
    - {name: rock}
  timeline:
    - {at: 1.5, send_message: {to: late, type: ping, sender: talker, success: true, request_id: 7, payload: 3}}
    - {at: 1.5, send_message: {to: late, type: other, payload: [1, 2, 3]}}
    - {at: 1.5, send_message: {to: rock, type: other, payload: hello}}
  expect:
    - event: message_delivered
      agent: early
      type: ping
      sender: talker
      success: true
      observers: 1
      step: 6
      count: 1
    - {agent: early, logs: [got, missed, missed]}
    - {event: message_delivered, agent: late, type: news, step: 10, count: 1}
    - {event: message_delivered, agent: early, type: news, step: 11, count: 1}
    - {event: message_delivered, type: news, count: 2}
    - {event: key_changed, agent: late, key: spot, value: [1, 2, 3], count: 1}
    - {event: key_changed, agent: late, key: from, value: talker, count: 1}
    - {event: key_changed, key: flag, value: true, count: 2}
    - {event: message_delivered, agent: late, type: other, observers: 0, sender: null, count: 1}
    - {event: message_delivered, agent: rock, count: 0}
