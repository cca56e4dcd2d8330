# level.yaml: a square with a fountain, and a terrace of houses along each side.
scene:
  boxes:
    - {min: [-45, -1, -45], max: [45, 0, 45]}  # the ground
    - {name: houses, min: [-45, 0, -45], max: [45, 4, -41]}
    - {name: houses, min: [-45, 0, 41], max: [45, 4, 45]}
    - {name: houses, min: [-45, 0, -41], max: [-41, 4, 41]}
    - {name: houses, min: [41, 0, -41], max: [45, 4, 41]}
    - {name: fountain, min: [-1.5, 0, -1.5], max: [1.5, 1, 1.5]}
  animations: {hammer: 4, quench: 2, weave: 6, pay: 2}
