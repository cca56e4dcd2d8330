# N53: keeping right for someone who comes the other way points a walker at a post beside its goal. It still goes round.
wits: 1
schemas: {walker: {keys: {goal: vector}}}
trees:
  go: {schema: walker, run_mode: single_run, root: {move_to: {key: goal, include_agent_radius: false}}}
agents:
  walker: {tree: go, radius: 0.3, mover: {max_speed: 1.6}}
  dawdler: {parent: walker, mover: {max_speed: 0.1}}
scene:
  seconds: 3
  dt: 0.1
  entities:
    - {agent: walker, position: [-0.1, 0, -0.72], keys: {goal: [0.8, 0, 0]}}
    - {name: post, radius: 0.4}
    - {name: bystander, radius: 0.3, count: 3, position: [-0.8, 0, 0], spacing: [-0.3, 0, -0.7]}
    - {agent: dawdler, position: [1.8, 0, 1.2], keys: {goal: [-5, 0, 0.5]}}
  expect:
    - {event: move_finished, agent: walker, result: success, between: [0, 1.6]}
