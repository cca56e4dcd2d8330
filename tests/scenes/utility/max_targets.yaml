# U34: targets that are claimed, on cooldown or vetoed do not use up max_targets.
behaviors:
  claim: {targets: &wells {nearby: {kind: well, radius: 50}}, max_targets: 1, claim_target: true, considerations: [constant], actions: [{wait: 99}]}
  visit: {targets: *wells, max_targets: 1, cooldown: 99, cooldown_per_target: true, considerations: [constant], actions: [{wait: 0.2}]}
  far: {targets: *wells, max_targets: 1, considerations: [{distance: {input_min: 7, input_max: 8, role: filter}}], actions: [{wait: 99}]}
archetypes: {claimer: {behaviors: [claim]}, visitor: {behaviors: [visit]}, roamer: {behaviors: [far]}}
agents: {claimer: {archetype: claimer}, visitor: {archetype: visitor}, roamer: {archetype: roamer}}
scene:
  seconds: 3
  dt: 0.1
  entities:
    - {agent: claimer, count: 3}
    - {agent: visitor}
    - {agent: roamer}
    - {name: first, kind: well, position: [3, 0, 0]}
    - {name: second, kind: well, position: [6, 0, 0]}
    - {name: third, kind: well, position: [9, 0, 0]}
  expect:
    - {event: behavior_started, behavior: claim, count: 3}
    - {event: behavior_started, behavior: visit, count: 3}
    - {event: behavior_started, behavior: far, target: third, count: 1}
