# A declared type of every sort checks and runs with no game behind it.
declare:
  reload: {is: task, options: {clip: int, fast: {type: bool, default: false}}, stand_in: {time: 1.5, result: success}}
  jam: {is: task, stand_in: {result: failure}}
  plain: {is: task}
  has_ammo: {is: decorator, options: {key: key}, stand_in: {value: false}}
  fine: {is: decorator}
  watch: {is: service, options: {at: vector, label: string, who: entity, n: name, k: kind, r: rotation, f: float}}
  mood: {is: consideration, stand_in: {value: 0.7}}
  dance: {is: action, options: {speed: float}, stand_in: {time: 1, result: failure}}
  spots: {is: generator, options: {n: int}}
  shade: {is: test, options: {n: {type: float, default: 1}}}
  smell: {is: sense, options: {range: {type: float, default: 3}}}
schemas: {s: {keys: {ammo: {type: int, initial: 30}, goal: vector}}}
queries:
  none: {generator: {spots: 3}}
  all: {generator: grid, tests: [shade]}
trees:
  t:
    schema: s
    run_mode: single_run
    root:
      selector:
        - {log: never, decorators: [{has_ammo: ammo}]}
        - jam
        - run_query: {query: none, key: goal}
        - decorators: [fine, {has_ammo: {key: ammo, invert: true, aborts: self}}]
          services: [{watch: {at: [1, 2, 3], label: x, interval: 1}}]
          sequence: [{reload: {clip: $ammo, fast: true}}, plain, reload, {run_query: {query: all, key: goal}}]
archetypes:
  u: {behaviors: [{name: b, cooldown: 99, considerations: [mood], actions: [{reload: 1}, {dance: 2}]}]}
agents: {a: {tree: t, senses: {smell: {range: 5, max_age: 1}}}, u: {archetype: u}}
scene:
  seconds: 4
  dt: 0.1
  entities: [{name: g, agent: a}, {name: u, agent: u}, {name: p}]
  timeline:
    - {at: 1, add_stimulus: {listener: g, sense: smell, target: p, position: [1, 0, 0], strength: 2}}
    - {at: 1, register_source: {entity: p, sense: smell}}
  expect:
    - {event: task_finished, node: jam, result: failure, step: 1}
    - {event: query_finished, query: none, status: no_items}
    - {event: task_finished, agent: g, node: reload, result: success, count: 2}
    - {event: tree_finished, result: success}
    - {event: behavior_started, score: 0.7}
    - {event: behavior_ended, outcome: failed}
    - {event: target_updated, sense: smell, strength: 2, time: 1}
    - {event: target_forgotten, target: p, time: 2}
