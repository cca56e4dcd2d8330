118 bob move_finished success
118 bob ai_task_finished move_task success
119 bob message_delivered move_finished
119 bob message_delivered ai_task_finished
119 bob task_finished move_to success
119 bob action_ended stroll success
119 bob action_started stroll
119 bob task_started change_key
119 bob task_finished change_key success
119 bob action_ended stroll success
119 bob behavior_ended stroll completed
120 bob behavior_started stroll
120 bob action_started stroll
120 bob task_started run_query
camera ends in a scan
