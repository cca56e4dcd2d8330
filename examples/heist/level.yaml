# level.yaml: a museum of three rooms behind a walled yard. Y is up, and lengths are in metres.
scene:
  boxes:
    - {min: [-22, -1, -15], max: [22, 0, 13]}  # the ground
    - {min: [-18, 0, -15], max: [18, 3, -14]}  # the outer walls, with a gate on each side
    - {min: [-18, 0, 12], max: [18, 3, 13]}
    - {min: [-18, 0, -11], max: [-17, 3, 12]}
    - {min: [17, 0, -11], max: [18, 3, 12]}
    - {min: [-17, 0, 0], max: [-15, 3, 1]}     # the front, with ways into the office and the hall
    - {min: [-13, 0, 0], max: [-1.5, 3, 1]}
    - {min: [1.5, 0, 0], max: [17, 3, 1]}
    - {min: [-8, 0, 1], max: [-7, 3, 9]}       # between the office and the hall
    - {min: [7, 0, 1], max: [8, 3, 9]}         # between the hall and the vault
    - {name: statue, min: [-1, 0, 6], max: [1, 3, 8]}
    - {name: shed, min: [-12, 0, -9], max: [-8, 3, -5]}
    - {name: hedge, min: [3, 0, -8], max: [11, 1.3, -7]}
  obstacles:
    - {name: vault_door, min: [7, 0, 9], max: [8, 3, 12]}
