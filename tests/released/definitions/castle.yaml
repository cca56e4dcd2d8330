wits: 1
include: [guard.yaml]

scene:
  seconds: 16
  dt: 0.05

  boxes:
    - {min: [-10, -1, -5], max: [13, 0, 9]}
    - {min: [-10, 0, -5], max: [13, 4, -4]}
    - {min: [-10, 0, 8], max: [13, 4, 9]}
    - {min: [-10, 0, -4], max: [-9, 4, 8]}
    - {min: [12, 0, -4], max: [13, 4, 8]}
    - {name: gatehouse, min: [-10, 0, 4], max: [-5, 6, 9]}
    - {name: keep, min: [0, 0, -4], max: [8, 8, 5]}
    - {name: well, min: [-7.5, 0, 0], max: [-6, 1, 1.5]}

  entities:
    - {name: guard, agent: guard, team: 1, position: [-6, 0, -2], yaw: 180, keys: {home: here}}
    - name: thief
      team: 2
      position: [10, 0, 0]
      route:
        speed: 3
        points:
          - {point: [-3, 0, 5], wait: 4}
          - [6, 0, 7.3]
