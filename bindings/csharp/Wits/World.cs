using System;
using System.Collections.Generic;
using System.IO;
using Wits.Native;

namespace Wits
{
    /// <summary>Everything that wits knows. Use it from one thread at a time, and dispose of it.</summary>
    public sealed unsafe partial class World : IDisposable
    {
        static readonly IntPtr warn = Interop.Pointer<wits_world_desc_log_fn>(Warn);
        static readonly IntPtr occluded = Interop.Pointer<wits_physics_occluded_fn>(Occluded);

        readonly Handles handles = new Handles();
        readonly void* user;
        wits_world* pointer;
        Func<Vec3, Vec3, bool> occluder;
        internal int CallbackDepth;

        /// <summary>With standIns, a declared type that is not registered runs as its stand-in.</summary>
        public World(ulong seed = 0, bool standIns = false)
        {
            wits_world_desc desc;
            C.wits_world_defaults(&desc, (uint)sizeof(wits_world_desc));
            desc.rng_key = seed;
            desc.stand_ins = standIns ? 1u : 0u;
            desc.log = warn;
            desc.log_user = user = handles.User(this);
            wits_world* created;
            int result = C.wits_world_create(&desc, &created);
            if (result != C.WITS_OK)
            {
                handles.Dispose();
                throw new WitsException(result, "cannot create a world");
            }
            pointer = created;
        }

        public Action<string> OnWarning { get; set; } = text => Console.Error.WriteLine($"wits: {text}");

        /// <summary>Gets each exception of a callback, with the name of the node that it failed.</summary>
        public Action<Exception, string> OnError { get; set; } =
            (error, where) => Console.Error.WriteLine($"wits: {where} failed: {error}");

        /// <summary>Stops every brain and frees the world.</summary>
        public void Dispose()
        {
            if (CallbackDepth > 0)
                throw new WitsException(C.WITS_ERROR_NOT_NOW, "a world cannot be disposed of from a callback");
            if (pointer != null)
                C.wits_world_destroy(pointer);
            pointer = null;
            handles.Dispose();
        }

        // For calls through Wits.Native.C.

        public wits_world* Pointer
        {
            get
            {
                if (pointer == null)
                    throw new ObjectDisposedException(nameof(World));
                return pointer;
            }
        }

        /// <summary>Throws a failed call's error.</summary>
        public void Check(int result)
        {
            if (result != C.WITS_OK)
                throw new WitsException(result, Interop.Decode(C.wits_last_error(Pointer)));
        }

        public ulong Intern(string text)
        {
            fixed (byte* bytes = Interop.Encode(text))
                return C.wits_intern(Pointer, bytes);
        }

        public string NameText(ulong name) => Interop.Decode(C.wits_name_text(Pointer, name));

        // Definitions.

        /// <summary>Adds a type that files can use. Register before loading them.</summary>
        public void Register(string name, Node node)
        {
            var type = new NodeType(this, name, node);
            Check(type.Register(handles.User(type)));
        }

        /// <summary>Loads what `wits bake` wrote.</summary>
        public void LoadBaked(byte[] baked)
        {
            fixed (byte* bytes = baked)
                Check(C.wits_load_baked(Pointer, bytes, (UIntPtr)baked.Length));
        }

        /// <summary>Sets what says whether anything lies between two points. An exception counts as yes.</summary>
        public void SetOccluder(Func<Vec3, Vec3, bool> blocked)
        {
            var physics = new wits_physics { struct_size = (uint)sizeof(wits_physics), occluded = occluded, user = user };
            Check(C.wits_set_physics(Pointer, blocked == null ? null : &physics));
            occluder = blocked;
        }

        // The step.

        public void Step(double dt) => Check(C.wits_step(Pointer, dt));

        public double Now => C.wits_now(Pointer);

        /// <summary>Refills the list for each agent that moved, turned or stopped in the latest step.</summary>
        public void GetSteering(List<Steering> steering)
        {
            uint count;
            wits_steering* rows = C.wits_active_steering(Pointer, &count);
            steering.Clear();
            for (wits_steering* row = rows; row < rows + count; row++)
            {
                var wish = new Steering { Agent = row->agent, Velocity = row->desired_velocity };
                wish.Facing = row->desired_facing;
                if (row->sets_look != 0)
                    wish.Look = (Vec3)row->desired_look;
                steering.Add(wish);
            }
        }

        /// <summary>Chooses the kinds that GetEvents gives, such as "target_updated". With none, all of them.</summary>
        public void Subscribe(params string[] kinds)
        {
            var known = new List<string>();
            for (uint kind = 0; kind < C.WITS_EVENT_KIND_COUNT; kind++)
                known.Add(Interop.Decode(C.wits_event_kind_name(kind)));
            ulong bits = kinds.Length == 0 ? C.WITS_ALL_EVENTS : 0;
            foreach (string kind in kinds)
            {
                if (!known.Contains(kind))
                    throw new ArgumentException($"Unknown event \"{kind}\". The kinds are {string.Join(", ", known)}.");
                bits |= 1UL << known.IndexOf(kind);
            }
            C.wits_events_subscribe(Pointer, bits);
        }

        /// <summary>Those of the latest step.</summary>
        public Event[] GetEvents()
        {
            uint count;
            wits_event* source = C.wits_events(Pointer, &count);
            var events = new Event[count];
            for (int i = 0; i < count; i++, source++)
            {
                string kind = Interop.Decode(C.wits_event_kind_name(source->kind));
                events[i] = new Event { Id = source->id, Cause = source->cause, Kind = kind, Agent = source->agent };
                wits_event_field field;
                for (uint index = 0; C.wits_event_get_field(source, index, &field); index++)
                {
                    object value = field.text != null ? Interop.Decode(field.text) : Interop.FromValue(this, field.value);
                    events[i].Fields.Add(new KeyValuePair<string, object>(Interop.Decode(field.name), value));
                }
            }
            return events;
        }

        // Saves.

        public byte[] Save()
        {
            var stream = new MemoryStream();
            using (var held = new Handles())
                Check(C.wits_save(Pointer, null, UIntPtr.Zero, Interop.WriteToStream, held.User(stream)));
            return stream.ToArray();
        }

        /// <summary>Replaces the state. Register the same types and load the definitions first.</summary>
        public void Restore(byte[] saved)
        {
            fixed (byte* bytes = saved)
                Check(C.wits_restore(Pointer, bytes, (UIntPtr)saved.Length));
        }

        /// <summary>The running tasks of the game's own types, and the animations that tasks wait for.</summary>
        public OwedTask[] OwedTasks()
        {
            var owed = new wits_owed[C.wits_list_owed(Pointer, null, 0)];
            fixed (wits_owed* rows = owed)
                C.wits_list_owed(Pointer, rows, (uint)owed.Length);
            return Array.ConvertAll(Array.FindAll(owed, row => row.kind == C.WITS_OWED_TASK),
                row => new OwedTask { Agent = row.agent, Token = row.token.id, Type = NameText(row.type) });
        }

        public ulong StateHash() => C.wits_world_hash(Pointer);

        // Callbacks. No exception may leave one.

        internal void Report(Exception error, string where)
        {
            try
            {
                OnError?.Invoke(error, where);
            }
            catch (Exception)
            {
                // There is nobody left to tell.
            }
        }

        [MonoPInvokeCallback(typeof(wits_world_desc_log_fn))]
        static void Warn(void* user, wits_entity agent, byte* text)
        {
            var world = Interop.Target<World>(user);
            world.CallbackDepth++;
            try
            {
                world.OnWarning?.Invoke(Interop.Decode(text));
            }
            catch (Exception error)
            {
                world.Report(error, nameof(OnWarning));
            }
            world.CallbackDepth--;
        }

        [MonoPInvokeCallback(typeof(wits_physics_occluded_fn))]
        static void Occluded(void* user, uint worker, wits_ray* rays, uint count, byte* blocked)
        {
            var world = Interop.Target<World>(user);
            world.CallbackDepth++;
            for (uint i = 0; i < count; i++)
            {
                try
                {
                    blocked[i] = (byte)(world.occluder(rays[i].from, rays[i].to) ? 1 : 0);
                }
                catch (Exception error)
                {
                    blocked[i] = 1;
                    world.Report(error, "the occluder");
                }
            }
            world.CallbackDepth--;
        }
    }
}
