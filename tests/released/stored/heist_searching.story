117 bob move_finished success
117 bob ai_task_finished move_task success
118 bob message_delivered move_finished
118 bob message_delivered ai_task_finished
118 bob task_finished move_to success
118 bob action_ended stroll success
118 bob action_started stroll
118 bob task_started change_key
118 bob task_finished change_key success
118 bob action_ended stroll success
118 bob behavior_ended stroll completed
119 bob behavior_started stroll
119 bob action_started stroll
119 bob task_started run_query
120 bob query_finished somewhere_near success
120 bob key_changed spot
120 bob message_delivered query_finished
120 bob task_finished run_query success
120 bob action_ended stroll success
120 bob action_started stroll
120 bob task_started move_to
120 bob move_started
camera ends in a scan
