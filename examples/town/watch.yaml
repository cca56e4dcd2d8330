# watch.yaml: a sergeant walks the streets, and his men keep their places behind him.
routes:
  round: [[35, 0, -35], {point: [35, 0, 35], wait: 4}, [-35, 0, 35], [-35, 0, -35]]

schemas:
  watchman: {keys: {leader: entity, post: vector}}

trees:
  lead: {root: {follow_route: {route: round, speed_scale: 0.5}}}
  march: {schema: watchman, root: {follow: {key: leader, offset: $post}}}

agents:
  # People make way for the watch. Its men can go faster than it marches, to keep up round a corner.
  watchman: {tree: march, mover: {max_speed: 2.6, avoidance_priority: 1}}
  sergeant: {parent: watchman, tree: lead, mover: {avoidance_priority: 2}}
