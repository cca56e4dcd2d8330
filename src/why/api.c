// The public questions. Each seeks to the frame, and answers in sentences if the agent is in the world then.
#include "why/answer.h"

wits_result wits_why_running(wits_recording* recording, uint32_t frame, wits_entity agent, wits_reason_fn* tell,
                             void* user)
{
    witsi_answer answer = {recording, frame, agent, tell, user, .result = WITS_OK};
    if (witsi_answer_open(&answer)) {
        witsi_tell_running(&answer);
    }
    return answer.result;
}

wits_result wits_why_not(wits_recording* recording, uint32_t frame, wits_entity agent, const char* name,
                         wits_reason_fn* tell, void* user)
{
    witsi_answer answer = {recording, frame, agent, name ? tell : NULL, user, .result = WITS_OK};
    if (witsi_answer_open(&answer)) {
        witsi_tell_not_running(&answer, name);
    }
    return answer.result;
}

wits_result wits_why_sees(wits_recording* recording, uint32_t frame, wits_entity agent, wits_entity entity,
                          wits_reason_fn* tell, void* user)
{
    witsi_answer answer = {recording, frame, agent, tell, user, .result = WITS_OK};
    if (witsi_answer_open(&answer)) {
        witsi_tell_sight(&answer, entity);
    }
    return answer.result;
}

wits_result wits_why_query(wits_recording* recording, uint32_t frame, wits_entity agent, wits_reason_fn* tell,
                           void* user)
{
    witsi_answer answer = {recording, frame, agent, tell, user, .result = WITS_OK};
    if (witsi_answer_open(&answer)) {
        witsi_tell_latest_query(&answer);
    }
    return answer.result;
}
