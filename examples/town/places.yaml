# places.yaml: what there is to use. A place says where to stand and what to do there, so people need not know.
trees:
  forge: {root: {sequence: [{decorators: [{loop: 5}], play_animation: hammer}, {play_animation: quench}]}}
  weave: {root: {decorators: [{loop: 4}], play_animation: weave}}
  pay: {root: {play_animation: pay}}

agents:
  anvil:
    radius: 0.4
    slots:
      - {name: work, offset: [-0.8, 0, 0], yaw: 90, tree: forge}
      - {name: work, offset: [0.8, 0, 0], yaw: 270, tree: forge}
  loom:
    radius: 0.4
    slots:
      - {name: work, offset: [-0.8, 0, 0], yaw: 90, tree: weave}
      - {name: work, offset: [0.8, 0, 0], yaw: 270, tree: weave}
  stall:
    kind: stall
    radius: 0.8
    slots: [{name: buy, offset: [0, 0, 1.2], yaw: 180, tree: pay, queue: {spacing: 1, max_length: 5}}]
  bench:
    is_character: false  # so that people walk up to it, and not round it
    slots: [{name: sit, offset: [-0.4, 0, 0]}, {name: sit, offset: [0.4, 0, 0]}]
