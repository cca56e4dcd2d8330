47 yard key_changed suspect
47 yard node_aborted patrol blackboard
47 yard move_finished owner_ended aborted
47 yard ai_task_finished move_task cancelled
47 yard task_finished patrol aborted
47 yard service_called default_focus search_start
47 yard service_called default_focus activate
47 yard task_started log
47 yard log Who's there?
47 yard task_finished log success
47 yard task_started wait
48 yard message_delivered move_finished
48 yard message_delivered ai_task_finished
62 yard target_noticed thief
62 yard key_changed lead
62 yard key_changed intruder
62 yard node_aborted stare blackboard
62 yard task_finished wait aborted
62 yard service_called default_focus deactivate
62 yard task_started log
62 yard log Stop, thief!
62 yard task_finished log success
62 yard task_started broadcast
62 yard task_finished broadcast success
62 yard task_started move_to
62 yard move_started thief
63 vault move_finished success
63 vault ai_task_finished move_task success
64 vault message_delivered move_finished
64 vault message_delivered ai_task_finished
64 vault task_finished move_to success
64 vault task_started scan
vault ends in a scan
