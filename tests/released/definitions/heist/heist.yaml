include: [level.yaml, guard.yaml, camera.yaml, dog.yaml, soldier.yaml, visitor.yaml]

scene:
  seconds: 75
  dt: 0.05
  entities:
    - name: thief
      team: 2
      sources: trail
      position: [-20, 0, -12.5]
      route:
        speed: 4
        points:
          - {point: [-20, 0, -12.5], wait: 3}
          - [-14, 0, -8]
          - [-14, 0, 3]
          - {point: [-9, 0, 7], wait: 2}
          - {point: [6, 0, 10.5], wait: 1}
          - [10, 0, 10.5]
    - {name: otto, agent: guard, position: [-5, 0, -3], yaw: 90}
    - {name: camera, agent: camera, position: [16.5, 0, 6], yaw: 270}
    - {name: ada, agent: soldier, group: red, position: [6, 0, -5.5], yaw: 0}
    - {name: ben, agent: soldier, group: red, position: [8, 0, -5.5], yaw: 180}
    - {name: ann, agent: visitor, position: [-3, 0, 4], keys: {tiredness: 0.8}}
    - {name: bob, agent: visitor, position: [3, 0, 4]}
    - {name: bench, agent: bench, position: [-6, 0, 5]}
    - {name: west_gate, agent: exit, position: [-20, 0, -12.5]}
    - {name: east_gate, agent: exit, position: [20, 0, -12.5]}
  timeline:
    - {at: 2, report_noise: {position: [2, 0, -12], tag: bottle}}
    - {at: 15.5, open: vault_door}
    - {at: 21, set: {entity: thief, route: {speed: 7, points: [[-3, 0, 10], [0, 0, -2], [20, 0, 10]]}}}
    - {at: 25, spawn: {name: rex, agent: dog, position: [-19, 0, -12.5]}}
