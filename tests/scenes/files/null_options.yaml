# Options may be left empty, and a text may look like anything else.
trees:
  t:
    run_mode: single_run
    root:
      sequence:
        - name: x
          finish_with_result:
        - {log: 12, icon: star, decorators: [{force_success: {}}, {force_success: null}]}
        - log: true
        - log: {text: "a: b"}
        - log: 1.50
        - log: no
        - log: $5 price
agents: {a: {tree: t, senses: {sight: , hearing: }, mover: }}
scene:
  entities: [{name: g, agent: a}]
  expect: [{logs: [12, true, "a: b", 1.50, no, $5 price]}]
