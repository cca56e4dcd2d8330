# A thief comes in by the postern, is seen crossing the yard, hides behind the keep, and is found there.
#
#   build/wits run examples/guard/castle.yaml --plugin build/guard_nodes.so --svg build/guard.svg
wits: 1
include: [guard.yaml]

scene:
  seconds: 20
  dt: 0.05

  boxes:
    - {min: [-17, -1, -13], max: [17, 0, 13]}   # the ground
    - {min: [-17, 0, -13], max: [17, 4, -12]}   # the north wall
    - {min: [-17, 0, 12], max: [17, 4, 13]}     # the south wall
    - {min: [-17, 0, -12], max: [-16, 4, 12]}   # the west wall
    - {min: [16, 0, -12], max: [17, 4, 12]}     # the east wall
    - {min: [-17, 0, -13], max: [-13, 6, -9]}   # three towers
    - {min: [13, 0, -13], max: [17, 6, -9]}
    - {min: [-17, 0, 9], max: [-13, 6, 13]}
    - {min: [1, 0, -7], max: [10, 8, 1]}        # the keep
    - {min: [7, 0, 6], max: [8, 3, 12]}         # the gatehouse, with a door at its north-east corner
    - {min: [8, 0, 6], max: [13, 3, 7]}
    - {min: [-11, 0, -1], max: [-9, 1, 1]}      # the well

  entities:
    - {name: guard, agent: guard, team: 1, position: [-4, 0, 2], yaw: 180, keys: {home: here}}
    - name: thief
      team: 2
      position: [10, 0, 10]
      route:
        speed: 2.5
        points:
          - [14, 0, 5]
          - {point: [5, 0, 3.5], wait: 4}
          - [11, 0, 1.5]
          - [11, 0, -4]

  expect:
    - {event: target_updated, agent: guard, target: thief, sensed: true, at_least: 2}
    - {event: target_updated, agent: guard, target: thief, sensed: false}
    - {event: query_finished, query: find_view, status: success}
