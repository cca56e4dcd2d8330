# Nodes that both bindings' tests implement.
wits: 1
declare:
  explode: {is: task}
  doubt: {is: decorator}
  fumble: {is: service}
  count: {is: task, options: {to: int, loud: bool, pace: float, word: name, way: vector}}
  hold: {is: task}
schemas:
  all:
    keys:
      flag: bool
      ammo: int
      health: float
      mood: {type: enum, values: [calm, angry]}
      motto: string
      home: vector
      aim: rotation
      friend: entity
trees:
  clumsy:
    root:
      selector:
        - explode
        - {log: wrongly let in, decorators: [doubt]}
        - sequence: [{log: carried on}, {wait: 100}]
          services: [fumble]
  counter:
    root:
      sequence: [{count: {to: 5, pace: 0.5, word: "süß"}}, {wait: 100}]
  holder:
    root:
      sequence: [hold, {log: released}, {wait_for_message: go}, {log: told}, {wait: 100}]
agents:
  clumsy: {tree: clumsy}
  counter: {tree: counter}
  holder: {tree: holder}
  keeper: {schema: all}
  watcher: {senses: [sight, hearing]}
