"""Tasks, conditions and services written in Python.

One object serves every agent, so what differs between agents belongs in `call.memory`, which saves hold.
"""
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, Any, Callable, ClassVar, Dict, List, Mapping, Optional, Sequence, Tuple, Union

from . import constants as c
from .native import decode, encode, ffi, lib
from .values import Entity, Vec3, to_entity, to_vec3

if TYPE_CHECKING:
    from .world import World


class Status(IntEnum):
    RUNNING = c.WITS_RUNNING
    SUCCESS = c.WITS_SUCCESS
    FAILURE = c.WITS_FAILURE
    ABORTED = c.WITS_ABORTED
    BAD_CONTEXT = c.WITS_BAD_CONTEXT


@dataclass(frozen=True)
class Option:
    """An option that files may give. Its type is its default's; with `is_key`, it names a blackboard key."""

    name: str
    default: Union[bool, int, float, str, Vec3] = ""
    help: str = ""
    is_key: bool = False
    required: bool = False


_OPTION_TYPES = {bool: c.WITS_OPTION_BOOL, int: c.WITS_OPTION_INT, float: c.WITS_OPTION_FLOAT, str: c.WITS_OPTION_NAME,
                 Vec3: c.WITS_OPTION_VECTOR}
_OPTION_HOLDERS = {bool: "wits_bool", int: "int32_t", float: "float", str: "wits_name", Vec3: "wits_vec3"}
_MEMORY_HOLDERS = {**_OPTION_HOLDERS, int: "int64_t", float: "double", Entity: "wits_entity"}
_MEMORY_FIELD_SIZE = 16

# Each field's Python type, C type and offset.
_Layout = Dict[str, Tuple[type, str, int]]


class Record:
    """The fields of a node's options or memory, as attributes."""

    def __init__(self, call: "Call", part: str, layout: _Layout) -> None:
        self.__dict__.update(_call=call, _part=part, _layout=layout)

    def _locate(self, name: str) -> Tuple[type, Any]:
        if name not in self._layout:
            raise AttributeError(f'the node declares no "{name}" in its {self._part}')
        kind, holder, offset = self._layout[name]
        return kind, ffi.cast(holder + "*", ffi.cast("char*", getattr(self._call.pointer, self._part)) + offset)

    def __getattr__(self, name: str) -> Any:
        kind, place = self._locate(name)
        if kind is str:
            return decode(lib.wits_name_text(self._call.pointer.world, place[0]))
        return to_vec3(place) if kind is Vec3 else to_entity(place) if kind is Entity else kind(place[0])

    def __setattr__(self, name: str, value: Any) -> None:
        if self._part == "options":
            raise AttributeError("options are read-only")
        kind, place = self._locate(name)
        if kind is Entity:
            place.id = value.id if value else 0
        else:
            place[0] = self._call.world.intern(value) if kind is str else bool(value) if kind is bool else value


class Call:
    """What a node's method works with. All but `world`, `agent`, `now` and `dt` is valid only until it returns."""

    def __init__(self, world: "World", pointer: Any, options: _Layout, memory: _Layout) -> None:
        self.world = world
        self.agent = Entity(pointer.agent.id)
        self.now: float = pointer.now
        self.dt: float = pointer.dt
        self._pointer, self._options, self._memory = pointer, options, memory

    @property
    def pointer(self) -> Any:
        """The `const wits_call*`."""
        if self._pointer is None:
            raise RuntimeError("this call has returned")
        return self._pointer

    @property
    def options(self) -> Record:
        return Record(self, "options", self._options)

    @property
    def memory(self) -> Record:
        return Record(self, "memory", self._memory)

    @property
    def token(self) -> int:
        """Identifies this run of a task, for `World.finish_task`."""
        return int(self.pointer.token.id)

    def set_timer(self, seconds: float) -> None:
        lib.wits_call_set_timer(self.pointer, seconds)

    def random(self) -> float:
        """The next number from the agent's own stream, from 0 up to 1."""
        return float(lib.wits_call_random(self.pointer))


class Node:
    """`memory` gives the name and type of each field that an agent keeps: bool, int, float, str, Vec3 or Entity."""

    options: ClassVar[Sequence[Option]] = ()
    memory: ClassVar[Mapping[str, type]] = {}


class Task(Node):
    """A tree's task or a utility brain's action. An exception fails it. One with no `tick` sleeps at no cost."""

    def start(self, call: Call) -> Status:
        return Status.SUCCESS

    def tick(self, call: Call) -> Status:
        return Status.RUNNING

    def timer(self, call: Call) -> Status:
        return Status.SUCCESS

    def finished(self, call: Call, result: Status) -> None:
        """Runs once for each start, however the task ended. A restore that replaces the task aborts it."""

    def restored(self, call: Call) -> Status:
        """Runs in `World.restore` if the task was running in the save: ask the game again for what it waits for."""
        return Status.RUNNING


class Condition(Node):
    """A decorator, which only reads. An exception counts as false."""

    def condition(self, call: Call) -> bool:
        return True


class Service(Node):
    def activate(self, call: Call) -> None:
        """Runs when its branch is entered."""

    def tick(self, call: Call) -> None:
        """Runs at the service's interval."""

    def deactivate(self, call: Call) -> None:
        """Runs when its branch is left, or a restore replaces it."""

    def restored(self, call: Call) -> None:
        """Runs in `World.restore` if it was active in the save."""


def _nothing(result: object) -> None:
    return None


# For each sort: its name in C, and each method with the conversion of its result and the result of an exception.
_SORTS: Dict[type, Tuple[str, Dict[str, Tuple[Callable[[Any], object], Optional[int]]]]] = {
    Task: ("task", {"start": (Status, Status.FAILURE), "tick": (Status, Status.FAILURE),
                    "timer": (Status, Status.FAILURE), "finished": (_nothing, None),
                    "restored": (Status, Status.FAILURE)}),
    Condition: ("decorator", {"condition": (bool, False)}),
    Service: ("service", {name: (_nothing, None) for name in ("activate", "tick", "deactivate", "restored")}),
}


def _option_table(options: Sequence[Option], text: Callable[[str], Any]) -> Any:
    table = ffi.new("wits_option[]", len(options))
    for row, option in zip(table, options):
        row.name, row.help = text(option.name), text(option.help)
        row.type = c.WITS_OPTION_KEY if option.is_key else _OPTION_TYPES[type(option.default)]
        row.flags = c.WITS_OPTION_REQUIRED if option.required else 0
        if isinstance(option.default, str):
            row.initial_text = text(option.default) if option.default else ffi.NULL
        elif isinstance(option.default, Vec3):
            row.initial_vector = option.default
        else:
            row.initial = option.default
    return table


def register(world: "World", name: str, node: Node) -> List[Any]:
    """Returns the C callbacks, which must live as long as the world."""
    base = next((base for base in _SORTS if isinstance(node, base)), None)
    if base is None:
        raise TypeError("a node is an instance of a Task, a Condition or a Service")
    for kind in node.memory.values():
        if kind not in _MEMORY_HOLDERS:
            raise TypeError(f"a node's memory cannot hold a {kind.__name__}")
    for option in node.options:
        if type(option.default) not in ((str,) if option.is_key else _OPTION_TYPES):
            raise TypeError(f'the option "{option.name}" cannot default to {option.default!r}')
    texts = []

    def text(value: str) -> Any:
        texts.append(ffi.new("char[]", encode(value)))
        return texts[-1]

    table = _option_table(node.options, text)
    desc = ffi.new("wits_type_desc*", {
        "struct_size": ffi.sizeof("wits_type_desc"), "name": text(name), "help": text(type(node).__doc__ or ""),
        "options": table, "option_count": len(table), "options_size": lib.wits_options_lay_out(table, len(table)),
        "memory_size": _MEMORY_FIELD_SIZE * len(node.memory)})
    options: _Layout = {option.name: (type(option.default), _OPTION_HOLDERS[type(option.default)], row.offset)
                        for row, option in zip(table, node.options)}
    memory: _Layout = {field: (kind, _MEMORY_HOLDERS[kind], _MEMORY_FIELD_SIZE * index)
                       for index, (field, kind) in enumerate(node.memory.items())}

    def guarded(method: str, convert: Callable[[Any], object], failure: Optional[int]) -> Callable[..., object]:
        def run(pointer: Any, *statuses: int) -> object:
            call = Call(world, pointer, options, memory)
            result: object = failure
            with world.callback(f"{name}.{method}"):
                result = convert(getattr(node, method)(call, *map(Status, statuses)))
            call._pointer = None
            return result

        return run

    sort, methods = _SORTS[base]
    callbacks = ffi.new(f"wits_{sort}_callbacks*", [ffi.sizeof(f"wits_{sort}_callbacks")])
    kept = []
    for method, (convert, failure) in methods.items():
        if getattr(type(node), method) is not getattr(base, method):
            signature = ffi.typeof(getattr(callbacks, method))
            kept.append(ffi.callback(signature, guarded(method, convert, failure), failure))
            setattr(callbacks, method, kept[-1])
    world.check(getattr(lib, f"wits_register_{sort}")(world.pointer, desc, callbacks))
    return kept
