"""A world: the definitions, the entities and the step."""
import logging
import os
from array import array
from contextlib import contextmanager
from typing import Any, Callable, Dict, Iterator, List, Optional, Sequence, Tuple, Union

from . import constants as c
from . import nodes
from .native import WitsError, decode, encode, ffi, lib, new_desc, writer
from .values import Entity, Event, OwedTask, Rotation, Steering, Transform, Value, Vec3, to_entity, to_value, to_vec3

_LOG = logging.getLogger("wits")
_EVENT_KINDS = [decode(lib.wits_event_kind_name(kind)) for kind in range(c.WITS_EVENT_KIND_COUNT)]
_NAME_PROPERTIES = ("name", "kind", "group")

Point = Tuple[float, float, float]


def _ids(entities: Sequence[Entity]) -> Any:
    return ffi.from_buffer("wits_entity[]", array("Q", (entity.id for entity in entities)))


def _log_error(error: Exception, where: str) -> None:
    _LOG.error("%s failed", where, exc_info=error)


class World:
    """Everything that wits knows. Use it from one thread at a time, and close it, or use it in a `with` block.

    Warnings go to the logger "wits". So does an exception in a callback, unless `on_error` takes it.
    With `stand_ins`, a declared type that is not registered runs as its stand-in, and does not fail the load.
    """

    _pointer: Any = None

    def __init__(self, seed: int = 0, on_error: Callable[[Exception, str], None] = _log_error,
                 stand_ins: bool = False) -> None:
        self._on_error = on_error
        self._interruption: Optional[BaseException] = None
        self._in_callback = False
        desc = new_desc("wits_world_desc", lib.wits_world_defaults)
        warn = ffi.callback(ffi.typeof(desc.log), lambda user, agent, text: _LOG.warning("%s", decode(text)))
        self._callbacks = [warn]
        desc.rng_key, desc.log, desc.stand_ins = seed, warn, stand_ins
        created = ffi.new("wits_world**")
        result = lib.wits_world_create(desc, created)
        if result != c.WITS_OK:
            raise WitsError(result, "cannot create a world")
        self._pointer = created[0]

    def close(self) -> None:
        """Stops every brain and frees the world."""
        if self._in_callback:
            raise WitsError(c.WITS_ERROR_NOT_NOW, "a world cannot be closed from a callback")
        if self._pointer is not None:
            lib.wits_world_destroy(self._pointer)
            self._pointer = None

    def __enter__(self) -> "World":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __del__(self) -> None:
        self.close()

    # For calls through `lib`.

    @property
    def pointer(self) -> Any:
        """The `wits_world*`."""
        if self._pointer is None:
            raise ValueError("the world is closed")
        return self._pointer

    def check(self, result: int) -> None:
        """Raises a failed call's error, or what interrupted a callback during the call."""
        if self._interruption and not self._in_callback:
            interruption, self._interruption = self._interruption, None
            raise interruption
        if result != c.WITS_OK:
            raise WitsError(result, decode(lib.wits_last_error(self.pointer)))

    def intern(self, text: str) -> int:
        return int(lib.wits_intern(self.pointer, encode(text)))

    def _transient(self, text: str) -> int:
        """A name whose text the world keeps only while an entity or a key uses it."""
        return int(lib.wits_intern_transient(self.pointer, encode(text)))

    @contextmanager
    def callback(self, where: str) -> Iterator[None]:
        """Surrounds the body of a C callback, and keeps exceptions from leaving it.

        KeyboardInterrupt, SystemExit and whatever `on_error` raises are raised once the outermost call has returned.
        """
        outer, self._in_callback = self._in_callback, True
        try:
            try:
                yield
            except Exception as error:
                self._on_error(error, where)
        except BaseException as interruption:
            self._interruption = self._interruption or interruption
        finally:
            self._in_callback = outer

    # Definitions.

    def register(self, name: str, node: nodes.Node) -> None:
        """Adds a type that files can use. Register before loading them."""
        self._callbacks += nodes.register(self, name, node)

    def load_baked(self, baked: bytes) -> None:
        """Loads what `wits bake` wrote."""
        self.check(lib.wits_load_baked(self.pointer, ffi.from_buffer(baked), len(baked)))

    def load_file(self, path: Union[str, "os.PathLike[str]"]) -> None:
        """Loads a YAML or JSON file and its includes, all or nothing. The error lists every problem."""
        if not hasattr(lib, "wits_yaml_read_file"):
            raise WitsError(c.WITS_ERROR_NOT_FOUND, "wits was built without the yaml adapter, which needs libyaml-dev")
        if b"\0" in os.fsencode(path):
            raise ValueError("a path cannot hold a zero character")
        with ffi.gc(lib.wits_document_create(ffi.NULL), lib.wits_document_destroy) as document:
            if not document:
                raise MemoryError
            result = lib.wits_yaml_read_file(document, os.fsencode(path)) or lib.wits_load(self.pointer, document)
            written = bytearray()
            lib.wits_document_write_problems(document, writer(written), ffi.NULL)
        problems = written.decode(errors="replace").rstrip()
        if problems and result != c.WITS_OK:
            raise WitsError(result, problems)
        self.check(result)
        if problems:
            _LOG.warning("%s", problems)

    def set_occluder(self, blocked: Callable[[List[Tuple[Vec3, Vec3]]], Sequence[bool]]) -> None:
        """`blocked` says of each ray in a batch whether anything lies on it. After an exception, all are blocked."""
        def occluded(user: Any, worker: int, rays: Any, count: int, answers: Any) -> None:
            answers[0:count] = [1] * count
            with self.callback("the occluder"):
                ends = [(to_vec3(getattr(ray, "from")), to_vec3(ray.to)) for ray in rays[0:count]]
                answers[0:count] = [bool(answer) for answer in blocked(ends)]

        physics = ffi.new("wits_physics*", [ffi.sizeof("wits_physics")])
        self._callbacks.append(ffi.callback(ffi.typeof(physics.occluded), occluded))
        physics.occluded = self._callbacks[-1]
        self.check(lib.wits_set_physics(self.pointer, physics))

    # Entities.

    def spawn(self, agent: Optional[str] = None, *, tags: Optional[Sequence[str]] = None, **properties: Any) -> Entity:
        """Creates an entity, from an agent definition if one is named. `properties` are fields of wits_entity_desc."""
        desc = new_desc("wits_entity_desc", lib.wits_entity_defaults)
        if agent is not None:
            self.check(lib.wits_agent_properties(self.pointer, self.intern(agent), desc))
        for name, value in properties.items():
            setattr(desc, name, self._transient(value) if name in _NAME_PROPERTIES else value)
        if tags is not None:
            texts = [tags] if isinstance(tags, str) else tags
            names = ffi.new("wits_name[]", [self._transient(tag) for tag in texts])
            desc.tags = (names, len(names))
        entity = ffi.new("wits_entity*")
        if agent is None:
            self.check(lib.wits_entity_create(self.pointer, desc, entity))
        else:
            self.check(lib.wits_spawn(self.pointer, self.intern(agent), desc, entity))
        return Entity(entity.id)

    def destroy(self, entity: Entity) -> None:
        self.check(lib.wits_entity_destroy(self.pointer, [entity.id]))

    def is_alive(self, entity: Entity) -> bool:
        return bool(lib.wits_entity_alive(self.pointer, [entity.id]))

    def has_tag(self, entity: Entity, tag: str) -> bool:
        return bool(lib.wits_entity_has_tag(self.pointer, [entity.id], lib.wits_name_of(encode(tag))))

    def set_transforms(self, entities: Sequence[Entity], transforms: Union[Sequence[Transform], memoryview]) -> None:
        """Moves a crowd in one call. A memoryview, as of a NumPy array, holds nine 32-bit floats for each entity."""
        if isinstance(transforms, memoryview):
            if transforms.format != "f" or transforms.nbytes != len(entities) * ffi.sizeof("wits_transform"):
                raise ValueError("each entity needs nine 32-bit floats")
            data = ffi.from_buffer("wits_transform[]", transforms)
        elif len(transforms) != len(entities):
            raise ValueError("each entity needs one transform")
        else:
            data = ffi.new("wits_transform[]", list(transforms))
        self.check(lib.wits_set_transforms(self.pointer, _ids(entities), data, len(entities)))

    def read_transforms(self, entities: Sequence[Entity]) -> "array[float]":
        """Nine floats for each entity: its position, forward and velocity."""
        floats = array("f", bytes(len(entities) * ffi.sizeof("wits_transform")))
        with ffi.from_buffer("wits_transform[]", floats) as data:
            self.check(lib.wits_get_transforms(self.pointer, _ids(entities), data, len(entities)))
        return floats

    def transform(self, entity: Entity) -> Transform:
        floats = self.read_transforms([entity])
        return Transform(Vec3(*floats[0:3]), Vec3(*floats[3:6]), Vec3(*floats[6:9]))

    def set_look(self, entity: Entity, direction: Point) -> None:
        self.check(lib.wits_entity_set_look(self.pointer, [entity.id], direction))

    # Blackboards, messages and reports.

    def _value(self, value: Union[Value, Point], wanted: int = c.WITS_TYPE_NONE) -> Any:
        if value is None:
            return {"type": c.WITS_TYPE_NONE}
        if isinstance(value, bool):
            return lib.wits_bool_value(value)
        if isinstance(value, int) and wanted != c.WITS_TYPE_FLOAT:
            return lib.wits_int_value(value)
        if isinstance(value, (int, float)):
            return lib.wits_float_value(value)
        if isinstance(value, str):
            return lib.wits_name_value(self.intern(value))
        if isinstance(value, Entity):
            return lib.wits_entity_value([value.id])
        if len(value) != 3:
            raise ValueError("a vector has three numbers")
        return (lib.wits_rotation_value if isinstance(value, Rotation) else lib.wits_vector_value)(tuple(value))

    def get_key(self, agent: Entity, key: str) -> Value:
        value = ffi.new("wits_value*")
        self.check(lib.wits_key_get(self.pointer, [agent.id], self.intern(key), value))
        return to_value(self.pointer, value)

    def set_key(self, agent: Entity, key: str, value: Union[Value, Point]) -> None:
        """None clears the key."""
        name = self.intern(key)
        wanted = lib.wits_key_type(self.pointer, [agent.id], name)
        held = lib.wits_name_value(self._transient(value)) if isinstance(value, str) else self._value(value, wanted)
        self.check(lib.wits_key_set(self.pointer, [agent.id], name, held))

    def key_position(self, agent: Entity, key: str) -> Optional[Vec3]:
        """The key's vector, or where the agent takes its entity to be."""
        position = ffi.new("wits_vec3*")
        found = lib.wits_key_position(self.pointer, [agent.id], lib.wits_name_of(encode(key)), False, position)
        return to_vec3(position) if found else None

    def send_message(self, target: Entity, type: str, payload: Value = None, success: bool = True) -> None:
        message = new_desc("wits_message", lib.wits_message_defaults)
        message.type, message.payload, message.success = self.intern(type), self._value(payload), success
        self.check(lib.wits_send_message(self.pointer, [target.id], message))

    def report_noise(self, position: Point, loudness: float = 1, instigator: Optional[Entity] = None,
                     tag: str = "") -> None:
        noise = new_desc("wits_noise_report", lib.wits_noise_report_defaults)
        noise.position, noise.loudness, noise.tag = position, loudness, self.intern(tag)
        noise.instigator.id = instigator.id if instigator else 0
        self.check(lib.wits_report_noise(self.pointer, noise))

    def finish_task(self, agent: Entity, token: int, result: nodes.Status) -> None:
        """Ends a running task from anywhere. A stale token is ignored."""
        lib.wits_finish_task(self.pointer, [[agent.id], token], result)
        self.check(c.WITS_OK)

    def log(self, agent: Entity, text: str) -> None:
        """Emits a `log` event."""
        self.check(lib.wits_log(self.pointer, [agent.id], encode(text)))

    def debug_text(self, agent: Entity, text: str, seconds: float, slot: int = 0, color: int = 0xffffff) -> None:
        self.check(lib.wits_debug_text(self.pointer, [agent.id], slot, encode(text), color, seconds))

    # The step.

    def step(self, dt: float) -> None:
        self.check(lib.wits_step(self.pointer, dt))

    @property
    def now(self) -> float:
        return float(lib.wits_now(self.pointer))

    def steering(self) -> List[Steering]:
        """For each agent that moved, turned or stopped in the latest step."""
        count = ffi.new("uint32_t*")
        rows = lib.wits_active_steering(self.pointer, count)
        return [Steering(Entity(row.agent.id), to_vec3(row.desired_velocity), to_vec3(row.desired_facing),
                         to_vec3(row.desired_look) if row.sets_look else None)
                for row in (rows[index] for index in range(count[0]))]

    def subscribe(self, *kinds: str) -> None:
        """Chooses the kinds that `events` gives, such as "target_updated". With no argument, all of them."""
        for kind in kinds:
            if kind not in _EVENT_KINDS:
                raise ValueError(f'unknown event "{kind}"; the kinds are {", ".join(_EVENT_KINDS)}')
        lib.wits_events_subscribe(self.pointer, sum({1 << _EVENT_KINDS.index(kind) for kind in kinds or _EVENT_KINDS}))

    def _event(self, event: Any) -> Event:
        fields: Dict[str, Value] = {}
        field = ffi.new("wits_event_field*")
        while lib.wits_event_get_field(event, len(fields), field):
            fields[decode(field.name)] = decode(field.text) if field.text else to_value(self.pointer, field.value)
        return Event(event.id, event.cause, _EVENT_KINDS[event.kind], to_entity(event.agent), fields)

    def events(self) -> List[Event]:
        """Those of the latest step."""
        count = ffi.new("uint32_t*")
        first = lib.wits_events(self.pointer, count)
        return [self._event(first + index) for index in range(count[0])]

    # Saves.

    def save(self) -> bytes:
        saved = bytearray()
        self.check(lib.wits_save(self.pointer, ffi.NULL, 0, writer(saved), ffi.NULL))
        return bytes(saved)

    def restore(self, saved: bytes) -> None:
        """Replaces the state. Register the same types and load the definitions first."""
        self.check(lib.wits_restore(self.pointer, ffi.from_buffer(saved), len(saved)))

    def owed_tasks(self) -> List[OwedTask]:
        """The running tasks of the game's own types, and the animations that tasks wait for."""
        owed = ffi.new("wits_owed[]", lib.wits_list_owed(self.pointer, ffi.NULL, 0))
        lib.wits_list_owed(self.pointer, owed, len(owed))
        return [OwedTask(Entity(row.agent.id), row.token.id, decode(lib.wits_name_text(self.pointer, row.type)))
                for row in owed if row.kind == c.WITS_OWED_TASK]

    def state_hash(self) -> int:
        return int(lib.wits_world_hash(self.pointer))
