"""wits, a game-AI runtime. Start from `World`.

The whole C API is there too, under its own names: `lib` has the functions, `ffi` the types, and `wits.constants` the
rest. `World.pointer` is the `wits_world*` to pass.
"""
from .native import WitsError, ffi, lib
from .nodes import Call, Condition, Option, Service, Status, Task
from .values import Entity, Event, OwedTask, Rotation, Steering, Transform, Value, Vec3
from .world import World

__version__: str = ffi.string(lib.wits_version()).decode()
__all__ = ["Call", "Condition", "Entity", "Event", "Option", "OwedTask", "Rotation", "Service", "Status", "Steering",
           "Task", "Transform", "Value", "Vec3", "WitsError", "World", "ffi", "lib"]
