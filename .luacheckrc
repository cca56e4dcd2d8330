-- What wits gives a script: see docs/lua.md.
std = "lua54"
read_globals = {"wits"}
not_globals = {
    "_G", "collectgarbage", "coroutine", "debug", "dofile", "getmetatable", "io", "load", "loadfile", "os", "package",
    "rawequal", "rawget", "rawlen", "rawset", "require", "setmetatable", "warn", "xpcall", "math.randomseed", "string.dump",
}
max_line_length = 120
