# U15, U18, U21 to U26.
schemas: {s: {keys: {danger: bool, spot: vector, once: {type: bool, initial: true}}}}
behaviors:
  flee: {priority: 1, considerations: [{key: danger}], actions: [{log: flee}, {wait: 100}]}
  keen: {weight: 5, considerations: [{key: danger}], actions: [{log: keen}, {wait: 100}]}
  rest: {actions: [{log: rest}, {wait: 100}]}
trees: {pass: {root: {sequence: [{log: tree}, {finish_with_result: failure}]}}}
archetypes:
  keyed: {schema: s, rethink_interval: 0, rethink_keys: [danger], fallback: rest, behaviors: [flee]}
  told:
    schema: s
    rethink_interval: 0
    rethink_messages: [think]
    rethink_on_perception: false
    fallback: rest
    behaviors: [flee]
  stubborn:
    schema: s
    commitment: 0
    min_score: 0.1
    idle_interval: 1
    selection: weighted_in_range
    selection_range: 0
    behaviors: [keen, {name: work, min_run_time: 2.5, considerations: [{constant: 0.5}], actions: [{wait: 100}]}]
  busy:
    schema: s
    behaviors:
      - flee
      - {name: work, considerations: [{constant: 0.5}], actions: [{wait: {time: 3, interruptible: false}}, {wait: 100}]}
  used_up:
    schema: s
    behaviors:
      - {name: work, considerations: [{key: {name: once, entry_only: true}}], actions: [{clear_key: once}, {wait: 2}]}
  lost:
    schema: s
    behaviors: [{name: go, failure_cooldown: 2, considerations: [constant: 1], actions: [{move_to: spot}]}]
  treed:
    behaviors: [{name: go, cooldown: 100, considerations: [constant: 1], actions: [{run_tree: pass}, {log: never}]}]
agents:
  keyed: {archetype: keyed}
  told: {archetype: told}
  stubborn: {archetype: stubborn}
  busy: {archetype: busy}
  used_up: {archetype: used_up}
  lost: {archetype: lost}
  treed: {archetype: treed}
scene:
  seconds: 4
  dt: 0.1
  entities:
    - {agent: keyed}
    - {agent: told}
    - {agent: stubborn}
    - {agent: busy}
    - {agent: used_up}
    - {agent: lost}
    - {agent: treed}
  timeline:
    - {at: 1, set_key: {agent: keyed, key: danger, value: true}}
    - {at: 1, set_key: {agent: told, key: danger, value: true}}
    - {at: 1, set_key: {agent: stubborn, key: danger, value: true}}
    - {at: 1, set_key: {agent: busy, key: danger, value: true}}
    - {at: 2, send_message: {to: told, type: think}}
  expect:
    - {event: log, agent: keyed, text: flee, time: 1}
    - {event: behavior_ended, agent: keyed, behavior: rest, outcome: interrupted}
    - {event: log, agent: told, text: flee, time: 2}
    - {event: log, agent: stubborn, text: keen, between: [2.6, 2.7]}
    - {event: log, agent: busy, text: flee, between: [3.1, 3.2]}
    - {event: behavior_ended, agent: used_up, outcome: completed, count: 1}
    - {event: behavior_ended, agent: lost, outcome: bad_context, count: 2}
    - {event: behavior_ended, agent: treed, outcome: failed, count: 1}
    - {agent: treed, logs: [tree]}
