11 watcher target_updated damage stab prowler
11 watcher target_updated team tip quarry
11 watcher target_updated prediction prowler
11 watcher target_noticed prowler
11 listens message_delivered ping mate
11 listens log payload 42
11 listens message_delivered news mate
11 listens key_changed last
11 listens key_changed flag
11 listens log flag
11 listens task_finished wait_for_message success
11 listens task_started log
11 listens log pinged
11 listens task_finished log success
11 listens task_started wait
11 glances service_called run_query tick
12 mate target_updated team prowler
12 glances service_called run_query tick
12 chases service_called run_query tick
13 watcher target_updated hearing thud ghost
13 mate target_updated team ghost
13 chases query_finished near success
13 chases key_changed goal
13 loops task_finished wait success
13 loops task_started log
13 loops log lap
13 loops task_finished log success
13 loops task_started wait
13 glances service_called run_query tick
13 chases message_delivered query_finished
14 puppet query_finished wide success
14 puppet key_changed goal
14 puppet log items 5
14 nests task_finished wait success
14 nests task_started log
14 nests log lap
14 nests task_finished log success
14 nests task_started wait
14 cools task_finished wait success
14 cools tree_finished success
14 cools task_started wait
14 glances service_called run_query tick
14 porter ai_task_finished chore success
15 watcher target_updated sight prowler
15 watcher target_updated touch ghost
15 glances query_finished wide success
15 timers node_aborted wait time_limit
15 timers task_finished wait aborted
15 timers task_started wait
15 fills task_finished change_key success
15 fills task_started wait
15 glances message_delivered query_finished
15 glances service_called run_query tick
15 works ai_task_finished chore success
16 works message_delivered ai_task_finished
16 works task_finished run_ai_task success
16 works task_started log
16 works log worked
16 works task_finished log success
16 works task_started wait
16 counter log counted 16
16 glances service_called run_query tick
17 watcher target_updated hearing clang
17 watcher target_updated damage late ghost
17 watcher target_noticed ghost
17 watcher key_changed rally
17 mate key_changed rally
17 loops task_finished wait success
17 loops task_started log
17 loops log lap
17 loops task_finished log success
17 loops task_started log
17 loops log done
17 loops task_finished log success
17 loops task_started wait
17 waves task_finished play_animation success
17 waves task_started log
17 waves log waved
17 waves task_finished log success
17 waves task_started wait
17 turns task_finished rotate_to_face success
17 turns task_started log
17 turns log turned
17 turns task_finished log success
17 turns task_started wait
17 hoards task_finished hoard success
17 hoards task_started log
17 hoards log hoarded
17 hoards task_finished log success
17 hoards task_started wait
17 glances service_called run_query tick
17 glances task_finished wait success
17 glances service_called run_query deactivate
17 glances service_called scan deactivate
17 glances service_called default_focus deactivate
17 glances task_started wait
17 villager task_finished change_key success
17 villager action_ended greet success neighbour
18 glances query_finished wide cancelled
18 nests task_finished wait success
18 nests task_started log
18 nests log lap
18 nests task_finished log success
18 nests task_started wait
18 glances message_delivered query_finished
18 villager action_started greet neighbour
18 villager task_started log
18 villager log greeted
18 villager task_finished log success
18 villager action_ended greet success neighbour
18 villager behavior_ended greet completed neighbour
19 thinks query_finished wide success
19 thinks key_changed goal
19 timers task_finished wait success
19 timers task_started log
19 timers log again
19 timers task_finished log success
19 timers task_started wait
19 sweeps task_finished scan success
19 sweeps task_started log
19 sweeps log swept
19 sweeps task_finished log success
19 sweeps task_started wait
19 thinks message_delivered query_finished
19 thinks task_finished run_query success
19 thinks task_started wait
19 villager behavior_started work
19 villager action_started work
19 villager task_started run_tree
19 villager task_started wait
19 heads move_finished success
19 heads ai_task_finished move_task success
20 cools task_finished wait success
20 cools tree_finished success
20 cools task_started log
20 cools log ready
20 cools task_finished log success
20 cools tree_finished success
20 heads message_delivered move_finished
20 heads message_delivered ai_task_finished
20 heads task_finished move_directly_toward success
20 heads task_started wait
21 watcher target_updated hearing clang prowler
21 mate target_updated team ghost
21 cools task_started wait
21 chases node_aborted wait keep_in_cone
21 chases task_finished wait aborted
21 chases task_started wait
21 porter move_finished success
21 porter ai_task_finished move_task success
22 watcher target_updated trail prowler
22 nests task_finished wait success
22 nests task_started log
22 nests log lap
22 nests task_finished log success
22 nests task_started log
22 nests log done
22 nests task_finished log success
22 nests task_started wait
22 chases service_called run_query tick
23 chases query_finished near success
23 chases key_changed goal
23 timers task_finished wait success
23 timers task_started log
23 timers log again
23 timers task_finished log success
23 timers task_started wait
23 rounds key_changed count
23 rounds move_started
23 chases message_delivered query_finished
23 villager task_finished wait success
23 villager task_started log
23 villager log lap
23 villager task_finished log success
23 villager task_started wait
24 watcher key_changed last
24 watcher key_changed target
25 villager task_finished wait aborted
25 villager task_finished run_tree aborted
25 villager action_ended work aborted
25 villager behavior_ended work interrupted
25 villager behavior_started yawn
25 villager action_started yawn
25 villager task_started wait
25 puppet move_finished success
26 watcher target_noticed friend
27 timers task_finished wait success
27 timers task_started log
27 timers log again
27 timers task_finished log success
27 timers tree_finished success
27 timers task_started log
27 timers log cooled
27 timers task_finished log success
27 timers task_started set_tag_cooldown
27 timers task_finished set_tag_cooldown success
27 timers tree_finished success
27 cools task_finished wait success
27 cools tree_finished success
27 cools task_started wait
27 villager task_finished wait success
27 villager action_ended yawn success
27 villager behavior_ended yawn completed
28 timers task_started wait
28 villager behavior_started work
28 villager action_started work
28 villager task_started run_tree
28 villager task_started wait
28 chases move_finished success
28 chases ai_task_finished move_task success
29 watcher target_updated hearing thud ghost
29 mate target_updated team ghost
29 chases message_delivered move_finished
29 chases message_delivered ai_task_finished
29 chases task_finished move_to success
29 chases node_aborted wait simple_parallel
29 chases task_finished wait aborted
29 chases service_called run_query deactivate
29 chases service_called scan deactivate
29 chases service_called default_focus deactivate
29 chases task_started wait
29 rounds move_finished success
29 rounds ai_task_finished move_task success
30 rounds message_delivered move_finished
30 rounds message_delivered ai_task_finished
30 rounds key_changed count
30 rounds move_started
puppet ends with a focus
