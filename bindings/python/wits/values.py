"""The plain values that a world takes and gives."""
from dataclasses import dataclass
from typing import Any, Dict, NamedTuple, Optional, Union

from . import constants as c
from .native import decode, lib


class Vec3(NamedTuple):
    x: float = 0
    y: float = 0
    z: float = 0


class Rotation(NamedTuple):
    """In degrees."""

    pitch: float = 0
    yaw: float = 0
    roll: float = 0


@dataclass(frozen=True, order=True)
class Entity:
    """An id, which means something only in its own world and that world's saves."""

    id: int


class OwedTask(NamedTuple):
    """A running task that may be waiting for `World.finish_task`."""

    agent: Entity
    token: int
    type: str


class Transform(NamedTuple):
    position: Vec3
    forward: Vec3 = Vec3(0, 0, 1)
    velocity: Vec3 = Vec3()


class Steering(NamedTuple):
    """What an agent wants of its body. `look` is None unless it is to be passed to `World.set_look`."""

    agent: Entity
    velocity: Vec3
    facing: Vec3
    look: Optional[Vec3]


Value = Union[None, bool, int, float, str, Vec3, Rotation, Entity]


@dataclass(frozen=True)
class Event:
    """`kind` and the names in `fields` are those that `wits run --events` writes."""

    id: int
    cause: int
    kind: str
    agent: Optional[Entity]
    fields: Dict[str, Value]


def to_vec3(vector: Any) -> Vec3:
    return Vec3(vector.x, vector.y, vector.z)


def to_entity(entity: Any) -> Optional[Entity]:
    return Entity(entity.id) if entity.id else None


def to_value(world: Any, value: Any) -> Value:
    if value.type == c.WITS_TYPE_NONE:
        return None
    if value.type == c.WITS_TYPE_BOOL:
        return bool(value.integer)
    if value.type == c.WITS_TYPE_INT:
        return int(value.integer)
    if value.type == c.WITS_TYPE_FLOAT:
        return float(value.number)
    if value.type == c.WITS_TYPE_VECTOR:
        return to_vec3(value.vector)
    if value.type == c.WITS_TYPE_ROTATION:
        return Rotation(*to_vec3(value.vector))
    if value.type == c.WITS_TYPE_ENTITY:
        return to_entity(value.entity)
    return decode(lib.wits_name_text(world, value.name))
