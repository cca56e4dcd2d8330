# N52, N59: thirty villagers are put down on one spot, sent to one point, and end up standing round it.
wits: 1
schemas: {villager: {keys: {well: {type: vector, initial: [6, 0, 0]}}}}
trees: {fetch: {schema: villager, run_mode: single_run, root: {move_to: well}}}
agents: {villager: {tree: fetch, mover: {max_speed: 2.5}}}
scene:
  seconds: 25
  boxes: [{min: [-15, -1, -15], max: [15, 0, 15]}]
  entities: [{agent: villager, count: 30, position: [-8, 0, 0]}]
  expect:
    - {apart: 0.7, between: [4, 25]}
    - {event: move_finished, result: success, count: 30}
