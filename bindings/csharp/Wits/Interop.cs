// The ways that texts, values and callbacks cross into C.
using System;
using System.Collections.Generic;
using System.IO;
using System.Runtime.InteropServices;
using System.Text;
using Wits.Native;

namespace Wits
{
    // Ahead-of-time compilers, such as Unity's IL2CPP, look for an attribute of this name on each static callback.
    [AttributeUsage(AttributeTargets.Method)]
    sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type signature) { }
    }

    static unsafe class Interop
    {
        static readonly List<Delegate> kept = new List<Delegate>();

        public static readonly IntPtr WriteToStream = Pointer<wits_write_fn>(Write);

        /// <summary>A function pointer that is valid for good.</summary>
        public static IntPtr Pointer<T>(T callback)
        {
            lock (kept)
                kept.Add((Delegate)(object)callback);
            return Marshal.GetFunctionPointerForDelegate(callback);
        }

        public static T Target<T>(void* user) => (T)GCHandle.FromIntPtr((IntPtr)user).Target;

        public static byte[] Encode(string text)
        {
            if (text == null)
                throw new ArgumentNullException(nameof(text));
            if (text.IndexOf('\0') >= 0)
                throw new ArgumentException("A text for wits cannot hold a zero character.");
            return Encoding.UTF8.GetBytes(text + "\0");
        }

        public static string Decode(byte* text)
        {
            int length = 0;
            while (text != null && text[length] != 0)
                length++;
            return length == 0 ? "" : Encoding.UTF8.GetString(text, length);
        }

        public static object FromValue(World world, wits_value value)
        {
            switch (value.type)
            {
                case C.WITS_TYPE_NONE: return null;
                case C.WITS_TYPE_BOOL: return value.integer != 0;
                case C.WITS_TYPE_INT: return value.integer;
                case C.WITS_TYPE_FLOAT: return value.number;
                case C.WITS_TYPE_VECTOR: return (Vec3)value.vector;
                case C.WITS_TYPE_ROTATION:
                    return new Rotation { Pitch = value.vector.x, Yaw = value.vector.y, Roll = value.vector.z };
                case C.WITS_TYPE_ENTITY: return value.entity.id == 0 ? null : (object)(Entity)value.entity;
                default: return world.NameText(value.name);
            }
        }

        public static wits_value ToValue(World world, object value, uint wanted)
        {
            if (value == null)
                return new wits_value();
            if (value is bool)
                return C.wits_bool_value((bool)value);
            if (value is int && wanted != C.WITS_TYPE_FLOAT)
                return C.wits_int_value((int)value);
            if (value is int || value is float || value is double)
                return C.wits_float_value(Convert.ToSingle(value));
            if (value is string)
                return C.wits_name_value(world.Intern((string)value));
            if (value is Entity)
                return C.wits_entity_value((Entity)value);
            if (value is Vec3)
                return C.wits_vector_value((Vec3)value);
            if (!(value is Rotation))
                throw new ArgumentException($"wits has no value of the type {value.GetType().Name}.");
            var rotation = (Rotation)value;
            return C.wits_rotation_value(new Vec3(rotation.Pitch, rotation.Yaw, rotation.Roll));
        }

        [MonoPInvokeCallback(typeof(wits_write_fn))]
        static bool Write(void* user, void* bytes, UIntPtr size)
        {
            try
            {
                var chunk = new byte[checked((int)size)];
                if (chunk.Length > 0)
                    Marshal.Copy((IntPtr)bytes, chunk, 0, chunk.Length);
                Target<MemoryStream>(user).Write(chunk, 0, chunk.Length);
                return true;
            }
            catch (Exception)
            {
                return false;
            }
        }
    }

    /// <summary>Objects that C holds on to until this is disposed.</summary>
    sealed unsafe class Handles : IDisposable
    {
        readonly List<GCHandle> handles = new List<GCHandle>();

        public void* User(object target) => (void*)GCHandle.ToIntPtr(Add(target, GCHandleType.Normal));

        public byte* Text(string text) =>
            text == null ? null : (byte*)Add(Interop.Encode(text), GCHandleType.Pinned).AddrOfPinnedObject();

        public void Dispose()
        {
            handles.ForEach(handle => handle.Free());
            handles.Clear();
        }

        GCHandle Add(object target, GCHandleType type)
        {
            handles.Add(GCHandle.Alloc(target, type));
            return handles[handles.Count - 1];
        }
    }
}
