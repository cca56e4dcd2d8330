-- The task `jump_n_times` and the service `trace_distance` of nodes.c, as a script. castle_lua.yaml lists it.

-- A game would ask its character controller for these three. Here a jump is half a second and a line in the log.

local function can_jump(call)
    return not call.agent:has_tag("stunned")
end

local function is_airborne(call)
    return call.now < (call.memory.lands_at or 0)
end

local function jump(call)
    call.memory.lands_at = call.now + 0.5
    wits.log("hop")
end

-- One script serves every guard, so what differs between guards lives in call.memory, which wits keeps and saves.
wits.task("jump_n_times", {
    help = "Jumps on the spot.",
    options = {
        {name = "count", type = "int", default = 3, help = "How many times to jump."},
    },

    start = function(call)
        if call.options.count <= 0 or not can_jump(call) then
            return "failure"
        end
        call.memory.jumps_left = call.options.count
        return "running"
    end,

    tick = function(call)
        if not can_jump(call) then
            return "failure"
        end
        if is_airborne(call) then
            return "running"
        end
        if call.memory.jumps_left == 0 then
            return "success"
        end
        jump(call)
        call.memory.jumps_left = call.memory.jumps_left - 1
        return "running"
    end,
})

local RED, YELLOW, WHITE = 0xff0000, 0xffff00, 0xffffff

-- Each line takes the place of the last in the debug overlay, and stays for five seconds.
local function show(line, color)
    wits.debug_text(line, {color = color, duration = 5})
end

wits.service("trace_distance", {
    help = "Shows how far away something is.",
    options = {
        {name = "key", type = "key", accepts = {"entity", "vector"}, required = true,
         help = "The entity or point to measure to."},
    },
    memory_size = 0,

    tick = function(call)
        local key = call.options.key
        local to = wits.key_position(key)
        if to then
            show(("distance to %s: %.2f m"):format(key, call.agent.position:distance(to)), YELLOW)
        else
            show(("error: %s has no position"):format(key), RED)
        end
    end,

    deactivate = function()
        show("finished", WHITE)
    end,
})
