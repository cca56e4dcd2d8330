# R1, R4, R5, R8: six minions take turns at three places round a player whose slots the scene gives.
schemas: {minion: {keys: {target: entity, home: vector}}}
trees:
  fight:
    schema: minion
    root:
      selector:
        - name: strike
          decorators: [{hold_slot: {slot: attack, key: target, aborts: both}}]
          use_slot: {slot: attack, key: target, time: 1}
        - sequence: [{move_to: home}, {wait: 100}]
agents:
  minion: {tree: fight, keys: {home: here}}
scene:
  seconds: 20
  boxes: [{min: [-12, -1, -12], max: [12, 0, 12]}]
  entities:
    - name: player
      slots:
        - {name: attack, offset: [0, 0, 1.3], yaw: 180}
        - {name: attack, offset: [1.1, 0, -0.7], yaw: -60}
        - {name: attack, offset: [-1.1, 0, -0.7], yaw: 60}
    - {name: a, agent: minion, position: [0, 0, 5], keys: {target: player}}
    - {name: b, agent: minion, position: [4.3, 0, -2.5], keys: {target: player}}
    - {name: c, agent: minion, position: [-4.3, 0, -2.5], keys: {target: player}}
    - {name: d, agent: minion, position: [4.3, 0, 2.5], keys: {target: player}}
    - {name: e, agent: minion, position: [0, 0, -5], keys: {target: player}}
    - {name: f, agent: minion, position: [-4.3, 0, 2.5], keys: {target: player}}
  expect:
    - {running: strike, at_most: 3}
    - {event: task_finished, agent: a, node: strike, result: success, at_least: 3}
    - {event: task_finished, agent: f, node: strike, result: success, at_least: 3}
    - {event: task_finished, node: strike, result: failure, count: 0}
