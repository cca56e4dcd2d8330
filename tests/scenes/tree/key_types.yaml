# Every key type is written from a file, compared and announced (B1, B42, B52).
schemas:
  s:
    keys:
      b: bool
      i: {type: int, initial: 3}
      f: {type: float, initial: 0.5}
      e: {type: enum, values: [calm, wary, angry], initial: wary}
      s: {type: string, initial: hello world}
      n: {type: name, initial: north}
      v: {type: vector, initial: [1, 2, 3]}
      r: rotation
      who: {type: entity, kind: npc}
      k: {type: kind, initial: npc.guard}
trees:
  t:
    schema: s
    run_mode: single_run
    root:
      sequence:
        - log: bool
          decorators: [{blackboard: {key: b, op: is_not_set}}, {blackboard: {key: b, op: "==", value: false}}]
        - log: int
          decorators:
            - {blackboard: {key: i, op: ">=", value: 3}}
            - {blackboard: {key: i, op: "<", value: 4}}
            - {blackboard: {key: i, op: "!=", value: 0}}
        - log: float
          decorators:
            - {blackboard: {key: f, op: "==", value: 0.50005}}
            - {blackboard: {key: f, op: "<=", value: 0.49995}}
            - {blackboard: {key: f, op: ">", value: 0.4}}
        - log: enum
          decorators:
            - {blackboard: {key: e, op: ">", value: calm}}
            - {blackboard: e}
            - {blackboard: {key: e, op: "<", value: angry}}
        - log: string
          decorators:
            - {blackboard: {key: s, op: contains, value: lo w}}
            - {blackboard: {key: n, op: not_contains, value: south}}
        - log: vector
          decorators: [{blackboard: {key: v, op: "==", value: [1, 2, 3.00005]}}, {blackboard: {key: r, op: is_not_set}}]
        - log: kind
          decorators:
            - {key_is_kind: {key: k, kind: npc}}
            - {key_is_kind: {key: who, kind: npc.guard}}
            - {blackboard: {key: k, op: "==", value: npc.guard}}
        - log: entity
          decorators: [{compare_keys: {a: who, b: self, op: "!="}}, {key_is_kind: {key: who, kind: np, invert: true}}]
        - set_key: {key: r, value: [0, 0, 0]}
        - {log: rotation, decorators: [{blackboard: r}]}
        - set_key: {key: e, value: angry}
        - set_key: {key: s, value: "12"}
        - set_key: {key: f, value: 2}
        - clear_key: i
        - clear_key: v
        - clear_key: who
        - clear_key: e
        - clear_key: s
        - {set_key: {key: who, from_key: self}, name: wrong_kind}
agents: {a: {tree: t}}
scene:
  seconds: 1
  entities: [{name: g, agent: a, keys: {who: p}}, {name: p, kind: npc.guard}]
  expect:
    - logs: [bool, int, float, enum, string, vector, kind, entity, rotation]
    - {event: key_changed, key: e, value: angry, count: 1}
    - {event: key_changed, key: e, value: calm, count: 1}
    - {event: key_changed, key: s, value: "12", count: 1}
    - {event: key_changed, key: s, value: "", count: 1}
    - {event: key_changed, key: f, value: 2, count: 1}
    - {event: key_changed, key: i, value: 0, count: 1}
    - {event: key_changed, key: v, value: null, count: 1}
    - {event: key_changed, key: who, value: null, count: 1}
    - {event: key_changed, key: r, value: [0, 0, 0], count: 1}
    - {event: task_finished, node: wrong_kind, result: failure, count: 1}
