# U4, U11, U17, U22, U27.
schemas: {s: {keys: {who: entity}}}
archetypes:
  greeter:
    schema: s
    selection: best
    behaviors:
      - name: greet
        targets: {perceived: {sense: sight, attitude: hostile, kind: npc}}
        target_key: who
        max_targets: 2
        cooldown: 100
        cooldown_per_target: true
        considerations:
          - {distance: {input_max: 20, invert: true}}
          - {is_perceived: {sense: sight, role: filter}}
          - {awareness: {role: filter}}
        actions: [{wait: 1}]
  hunter:
    schema: s
    behaviors:
      - name: hunt
        targets: {known: {}}
        considerations:
          - {stimulus_age: {sense: hearing, invert: true}}
          - {stimulus_strength: hearing}
          - {perceived_count: {sense: hearing, input_max: 2}}
          - is_perceived
        actions: [{wait: 100}]
  keyed:
    schema: s
    behaviors: [{name: follow, targets: {key: who}, considerations: [distance], actions: [{move_to: who}]}]
agents:
  greeter: {archetype: greeter, senses: {sight: {}}}
  hunter: {archetype: hunter, senses: {hearing: {}}}
scene:
  seconds: 5
  dt: 0.1
  entities:
    - {name: g, agent: greeter, team: 1}
    - {name: h, agent: hunter, position: [-5, 0, -5]}
    - {name: far, kind: npc, team: 2, position: [0, 0, 10]}
    - {name: near, kind: npc, team: 2, position: [0, 0, 5]}
  timeline: [{at: 3, report_noise: {position: [0, 0, 0], instigator: far}}, {at: 4, destroy: far}]
  expect:
    - {event: behavior_started, agent: g, target: near, step: 1, count: 1}
    - {event: behavior_started, agent: g, target: far, step: 12, count: 1}
    - {event: behavior_ended, agent: g, outcome: completed, count: 2}
    - {event: behavior_started, agent: h, score: 0.875, time: 3, count: 1}
    - {event: behavior_ended, agent: h, outcome: bad_context, time: 4, count: 1}
