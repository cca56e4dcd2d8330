# A guard who patrols, confronts an intruder, and goes looking when it loses sight of him.
# This file is all that a game would load. castle.yaml puts the guard in a scene.
wits: 1

# The game's own nodes, which nodes.c implements. Declared here, the file checks and runs without the game too.
declare:
  jump_n_times: {is: task, options: {count: int}, stand_in: {time: 1.5, result: success}}
  trace_distance: {is: service, options: {key: key}}

agents:
  guard:
    senses: {sight: {}}
    # A tracker copies what the senses find to the blackboard, with no code.
    trackers:
      - {sense: sight, attitude: hostile, key: target, last_key: last_target, lost_key: must_search}
    tree: guard

# The blackboard: what each guard keeps in mind.
schemas:
  guard:
    keys:
      target: entity       # whom it sees now
      last_target: entity  # whom it saw last
      must_search: bool    # it has just lost him
      home: vector         # the middle of its beat
      goal: vector         # where it is walking to

# A selector runs the first branch that can run. A decorator with `aborts` interrupts as soon as its answer changes.
trees:
  guard:
    schema: guard
    root:
      selector:
        - name: engage
          decorators:
            - blackboard: {key: target, aborts: both}
            - loop: {infinite: true}
          services:
            - trace_distance: target
          sequence:
            - rotate_to_face: target
            - jump_n_times: 3
            - wait: 1

        - name: search
          decorators:
            - blackboard: must_search
          sequence:
            - clear_key: must_search
            - run_query: {query: find_view, key: goal}
            - move_to: goal

        # Someone it has met before is close by, out of sight.
        - name: alert
          decorators:
            - within_distance: {key: last_target, radius: 3, aborts: lower_priority}
          sequence:
            - jump_n_times: 3

        - name: patrol
          sequence:
            - run_query: {query: patrol_point, key: goal}
            - move_to: goal
            - wait: 1

# A query makes candidate spots, drops those that fail a filter, and picks the best by score.
queries:
  # Any spot near home that it can walk to.
  patrol_point:
    generator:
      donut: {around: {key: home}}
    tests:
      - path: {purpose: filter}
      - random: {purpose: score}

  # The spot nearest to where the intruder was last seen, of those with a view of it.
  find_view:
    generator:
      grid: {half_size: 10}
    tests:
      - trace: {context: {last_known: last_target}, item_height: 1.7, purpose: filter}
      - path: {purpose: filter}
      - distance: {context: {last_known: last_target}, purpose: score, weight: -1}
