// The plain values that a world takes and gives. The structs have the layouts of their C twins.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Wits.Native;

namespace Wits
{
    /// <summary>A call that failed and changed nothing.</summary>
    public sealed class WitsException : Exception
    {
        public WitsException(int code, string message) : base(message) { Code = code; }

        /// <summary>One of C.WITS_ERROR_*.</summary>
        public int Code { get; }
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Vec3
    {
        public float X, Y, Z;

        public Vec3(float x, float y, float z) { X = x; Y = y; Z = z; }

        public static Vec3 operator +(Vec3 a, Vec3 b) => new Vec3(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
        public static Vec3 operator -(Vec3 a, Vec3 b) => new Vec3(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
        public static Vec3 operator *(Vec3 a, float scale) => new Vec3(a.X * scale, a.Y * scale, a.Z * scale);
        public static implicit operator wits_vec3(Vec3 v) => new wits_vec3 { x = v.X, y = v.Y, z = v.Z };
        public static implicit operator Vec3(wits_vec3 v) => new Vec3(v.x, v.y, v.z);

        public float Length => (float)Math.Sqrt(X * X + Y * Y + Z * Z);
        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    /// <summary>In degrees.</summary>
    public struct Rotation
    {
        public float Pitch, Yaw, Roll;
    }

    /// <summary>An id, which means something only in its own world and that world's saves. The default is none.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Entity : IEquatable<Entity>
    {
        public readonly ulong Id;

        public Entity(ulong id) { Id = id; }

        public static implicit operator wits_entity(Entity entity) => new wits_entity { id = entity.Id };
        public static implicit operator Entity(wits_entity entity) => new Entity(entity.id);
        public static bool operator ==(Entity a, Entity b) => a.Id == b.Id;
        public static bool operator !=(Entity a, Entity b) => a.Id != b.Id;

        public bool Equals(Entity other) => Id == other.Id;
        public override bool Equals(object other) => other is Entity && Equals((Entity)other);
        public override int GetHashCode() => Id.GetHashCode();
        public override string ToString() => Id.ToString();
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Transform
    {
        public Vec3 Position, Forward, Velocity;
    }

    /// <summary>A running task that may be waiting for World.FinishTask.</summary>
    public struct OwedTask
    {
        public Entity Agent;
        public ulong Token;
        public string Type;
    }

    /// <summary>What an agent wants of its body.</summary>
    public struct Steering
    {
        public Entity Agent;
        public Vec3 Velocity, Facing;

        /// <summary>Null unless it is to be passed to World.SetLook.</summary>
        public Vec3? Look;
    }

    /// <summary>An entity's properties. Each that is null keeps its default, or its agent definition's value.</summary>
    public sealed class Body
    {
        public string Name, Kind, Group;
        public string[] Tags;
        public Vec3? Position, Forward;
        public int? Team;
        public float? Radius, Height, EyeHeight;
        public bool? IsCharacter;
    }

    /// <summary>Its kind and the names of its fields are those that `wits run --events` writes.</summary>
    public sealed class Event
    {
        public ulong Id, Cause;
        public string Kind;
        public Entity Agent;

        /// <summary>Each value is null, or a bool, int, float, string, Vec3, Rotation or Entity.</summary>
        public readonly List<KeyValuePair<string, object>> Fields = new List<KeyValuePair<string, object>>();

        public object this[string field] => Fields.Find(pair => pair.Key == field).Value;
    }
}
