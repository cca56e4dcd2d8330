203 dee service_called run_query tick
204 dee query_finished cover success
204 dee key_changed spot
204 dee message_delivered query_finished
204 dee move_finished replaced aborted
204 dee move_started
205 ada service_called run_query tick
205 dee message_delivered move_finished
206 ada query_finished cover success
206 ada message_delivered query_finished
206 cy service_called run_query tick
207 cy query_finished cover success
207 cy message_delivered query_finished
210 ben service_called run_query tick
211 ben query_finished cover success
211 ben message_delivered query_finished
213 dee service_called run_query tick
214 dee query_finished cover success
214 dee key_changed spot
214 dee message_delivered query_finished
214 dee move_finished replaced aborted
214 dee move_started
215 ada service_called run_query tick
215 cy service_called run_query tick
215 dee message_delivered move_finished
216 ada query_finished cover success
216 ada message_delivered query_finished
218 cy query_finished cover success
218 cy key_changed spot
218 cy message_delivered query_finished
218 cy node_aborted wait is_at_location
218 cy task_finished wait aborted
218 cy task_started run
218 cy move_started
221 ben service_called run_query tick
222 ben query_finished cover success
222 ben key_changed spot
222 ben message_delivered query_finished
222 ben node_aborted wait is_at_location
222 ben task_finished wait aborted
222 ben task_started run
222 ben move_started
223 dee service_called run_query tick
224 dee query_finished cover success
224 dee message_delivered query_finished
225 ada service_called run_query tick
226 ada query_finished cover success
226 ada key_changed spot
226 ada message_delivered query_finished
226 ada node_aborted wait is_at_location
226 ada task_finished wait aborted
226 ada task_started run
226 ada move_started
226 cy service_called run_query tick
227 cy query_finished cover success
227 cy message_delivered query_finished
230 ben service_called run_query tick
231 ben query_finished cover success
231 ben message_delivered query_finished
232 ada move_finished success
232 ada ai_task_finished move_task success
233 ada message_delivered move_finished
233 ada message_delivered ai_task_finished
233 ada task_finished run success
233 ada task_started wait
234 dee service_called run_query tick
235 dee query_finished cover success
235 dee message_delivered query_finished
236 ada service_called run_query tick
237 ada query_finished cover success
237 ada message_delivered query_finished
238 cy service_called run_query tick
238 dee move_finished success
238 dee ai_task_finished move_task success
239 dee message_delivered move_finished
239 dee message_delivered ai_task_finished
239 dee task_finished run success
239 dee task_started wait
240 cy query_finished cover success
240 cy message_delivered query_finished
ada ends with a focus
ben ends with a focus
cy ends with a focus
dee ends with a focus
