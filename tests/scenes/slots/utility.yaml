# R9, R13: a behavior's targets are the entities with a slot free, and its action runs the slot's tree.
schemas: {person: {keys: {place: entity}}}
trees:
  hammer: {root: {sequence: [{wait: 5}, {log: made}]}}
archetypes:
  worker:
    schema: person
    rethink_interval: 0.2
    fallback: {name: idle, actions: [{wait: 0.2}]}
    behaviors:
      - name: work
        targets: {nearby: {slot: work}}
        target_key: place
        cooldown: 100
        considerations: [{distance: {input_max: 50, invert: true}}]
        actions: [{use_slot: {slot: work, key: place}}]
agents:
  anvil: {slots: [{name: work, offset: [0, 0, 1], yaw: 180, tree: hammer}]}
  worker: {archetype: worker}
scene:
  seconds: 9
  entities:
    - {name: near, agent: anvil}
    - {name: far, agent: anvil, position: [6, 0, 0]}
    - {name: w, agent: worker, count: 3, position: [0, 0, 3], spacing: [0, 0, 1]}
  expect:
    - {event: behavior_started, behavior: work, agent: w_1, target: near, count: 1}
    - {event: behavior_started, behavior: work, agent: w_2, target: far, count: 1}
    - {event: behavior_started, behavior: work, agent: w_3, between: [0, 5], count: 0}
    - {event: behavior_started, behavior: work, agent: w_3, count: 1}
    - {event: log, count: 2}
