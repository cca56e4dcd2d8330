# town.yaml: a day in the life of 200 people, from five in the morning. An hour takes 20 seconds.
#
#   wits studio examples/town/town.yaml
include: [level.yaml, people.yaml, watch.yaml]

x-across: &across {count: 50, spacing: [1.5, 0, 0]}
x-along: &along {count: 50, spacing: [0, 0, 1.5]}
x-workshop: &workshop {count: 11, spacing: [0, 0, 4]}

scene:
  seconds: 480
  dt: 0.1
  entities:
    - {agent: clock}
    - {<<: *across, name: north, agent: person, position: [-37, 0, -40], yaw: 0}
    - {<<: *across, name: south, agent: late_riser, position: [-37, 0, 40], yaw: 180}
    - {<<: *along, name: west, agent: early_riser, position: [-40, 0, -37], yaw: 90}
    - {<<: *along, name: east, agent: person, position: [40, 0, -37], yaw: 270}
    - {<<: *workshop, name: outer_anvil, agent: anvil, position: [-30, 0, -20]}
    - {<<: *workshop, name: inner_anvil, agent: anvil, position: [-24, 0, -20]}
    - {<<: *workshop, name: inner_loom, agent: loom, position: [24, 0, -20]}
    - {<<: *workshop, name: outer_loom, agent: loom, position: [30, 0, -20]}
    - {agent: stall, count: 5, position: [-14, 0, -29], spacing: [7, 0, 0]}
    - {name: near_bench, agent: bench, count: 10, position: [-18, 0, 22], spacing: [4, 0, 0], yaw: 180}
    - {name: far_bench, agent: bench, count: 10, position: [-18, 0, 28], spacing: [4, 0, 0], yaw: 180}
    - {agent: sergeant, position: [-12, 0, -35], yaw: 90}
    - {name: pike, agent: watchman, position: [-14, 0, -34], keys: {leader: sergeant, post: [-0.8, 0, -1.5]}}
    - {name: bill, agent: watchman, position: [-14, 0, -36], keys: {leader: sergeant, post: [0.8, 0, -1.5]}}
    - {name: tom, agent: watchman, position: [-16, 0, -34], keys: {leader: sergeant, post: [-0.8, 0, -3]}}
    - {name: wat, agent: watchman, position: [-16, 0, -36], keys: {leader: sergeant, post: [0.8, 0, -3]}}
  expect:
    - {apart: 0.4}
    - {event: slot_taken, slot: work, at_least: 300}
    - {event: slot_taken, slot: sit, at_least: 100}
    - {event: slot_taken, slot: buy, at_least: 100}
    - {event: slot_queued, place: 5}
    - {event: move_finished, result: blocked, count: 0}
    - {agent: wat, always: "distance(self, leader) < 7"}
    # In the small hours everyone is at home.
    - {event: slot_taken, between: [410, 480], count: 0}
    - {agent: north_1, always: "distance(self, home) < 1", between: [450, 480]}
    - {agent: south_50, always: "distance(self, home) < 1", between: [450, 480]}
