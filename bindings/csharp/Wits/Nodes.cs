// Tasks, conditions and services written in C#.
using System;
using System.Runtime.InteropServices;
using Wits.Native;

namespace Wits
{
    public enum Status : uint
    {
        Running = C.WITS_RUNNING,
        Success = C.WITS_SUCCESS,
        Failure = C.WITS_FAILURE,
        Aborted = C.WITS_ABORTED,
        BadContext = C.WITS_BAD_CONTEXT,
    }

    /// <summary>An option that files may give. Its type is its default's: bool, int, float, string or Vec3.</summary>
    public sealed class Option
    {
        public Option(string name, object initial, string help = "") { Name = name; Default = initial; Help = help; }

        /// <summary>A required option that names a blackboard key.</summary>
        public static Option Key(string name, string help = "") => new Option(name, "", help) { IsKey = true };

        public string Name { get; }
        public object Default { get; }
        public string Help { get; }
        public bool IsKey { get; private set; }
    }

    /// <summary>
    /// One object serves every agent, so what differs between agents belongs in the call's memory, which saves hold.
    /// </summary>
    public abstract class Node
    {
        internal Node() { }

        public virtual Option[] Options => new Option[0];

        /// <summary>A struct of numbers, bools, Vec3s and Entities that each agent keeps. It starts as zeros.</summary>
        public virtual Type Memory => null;
    }

    /// <summary>A tree's task or a utility brain's action. An exception fails it. One with no Tick sleeps.</summary>
    public abstract class TaskNode : Node
    {
        public virtual Status Start(Call call) => Status.Success;
        public virtual Status Tick(Call call) => Status.Running;
        public virtual Status Timer(Call call) => Status.Success;

        /// <summary>Runs once for each start, however the task ended. A restore that replaces it aborts it.</summary>
        public virtual void Finished(Call call, Status result) { }

        /// <summary>Runs in World.Restore if it was running in the save: ask again for what it waits for.</summary>
        public virtual Status Restored(Call call) => Status.Running;
    }

    /// <summary>A decorator, which only reads. An exception counts as false.</summary>
    public abstract class ConditionNode : Node
    {
        public abstract bool Condition(Call call);
    }

    public abstract class ServiceNode : Node
    {
        public virtual void Activate(Call call) { }
        public virtual void Tick(Call call) { }
        public virtual void Deactivate(Call call) { }

        /// <summary>Runs in World.Restore if it was active in the save.</summary>
        public virtual void Restored(Call call) { }
    }

    /// <summary>What a node's method works with. It must not be kept: it is valid only until that returns.</summary>
    public unsafe struct Call
    {
        readonly NodeType type;
        readonly wits_call* pointer;
        readonly long serial;

        internal Call(NodeType type, wits_call* pointer, long serial)
        {
            this.type = type;
            this.pointer = pointer;
            this.serial = serial;
        }

        public wits_call* Pointer
        {
            get
            {
                if (type == null || !type.IsOpen(serial))
                    throw new InvalidOperationException("This call has returned.");
                return pointer;
            }
        }

        public World World => type.World;
        public Entity Agent => Pointer->agent;
        public double Now => Pointer->now;
        public double Dt => Pointer->dt;

        /// <summary>Identifies this run of a task, for World.FinishTask.</summary>
        public ulong Token => Pointer->token.id;

        public void SetTimer(double seconds) => C.wits_call_set_timer(Pointer, seconds);

        /// <summary>The next number from the agent's own stream, from 0 up to 1.</summary>
        public float Random() => C.wits_call_random(Pointer);

        public bool Bool(string option) => *(uint*)Find<bool>(option) != 0;
        public int Int(string option) => *(int*)Find<int>(option);
        public float Float(string option) => *(float*)Find<float>(option);
        public Vec3 Vector(string option) => *(Vec3*)Find<Vec3>(option);

        /// <summary>A text, or the name of a key.</summary>
        public string Text(string option) => World.NameText(*(ulong*)Find<string>(option));

        /// <summary>A copy of this agent's memory. Store changes with Remember.</summary>
        public T Recall<T>() where T : struct => Marshal.PtrToStructure<T>(MemoryOf<T>());
        public void Remember<T>(T memory) where T : struct => Marshal.StructureToPtr(memory, MemoryOf<T>(), false);

        byte* Find<T>(string option) => (byte*)Pointer->options + type.OffsetOf(option, typeof(T));

        IntPtr MemoryOf<T>()
        {
            if (typeof(T) != type.Memory)
                throw new InvalidOperationException($"The node's Memory is not {typeof(T).Name}.");
            return (IntPtr)Pointer->memory;
        }
    }
}
