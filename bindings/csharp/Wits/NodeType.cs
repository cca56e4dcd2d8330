using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using Wits.Native;
using Plain = Wits.Native.wits_service_callbacks_tick_fn;

namespace Wits
{
    /// <summary>A registered node: its C description, and the callbacks that keep its exceptions out of C.</summary>
    sealed unsafe class NodeType
    {
        static readonly Dictionary<Type, uint> optionTypes = new Dictionary<Type, uint>
        {
            [typeof(bool)] = C.WITS_OPTION_BOOL,
            [typeof(int)] = C.WITS_OPTION_INT,
            [typeof(float)] = C.WITS_OPTION_FLOAT,
            [typeof(string)] = C.WITS_OPTION_NAME,
            [typeof(Vec3)] = C.WITS_OPTION_VECTOR,
        };

        static readonly wits_task_callbacks taskCallbacks = new wits_task_callbacks
        {
            struct_size = (uint)sizeof(wits_task_callbacks),
            start = Interop.Pointer<wits_task_callbacks_start_fn>(Start),
            tick = Interop.Pointer<wits_task_callbacks_tick_fn>(Tick),
            timer = Interop.Pointer<wits_task_callbacks_timer_fn>(Timer),
            finished = Interop.Pointer<wits_task_callbacks_finished_fn>(Finished),
            restored = Interop.Pointer<wits_task_callbacks_restored_fn>(TaskRestored),
        };

        static readonly wits_decorator_callbacks conditionCallbacks = new wits_decorator_callbacks
        {
            struct_size = (uint)sizeof(wits_decorator_callbacks),
            condition = Interop.Pointer<wits_decorator_callbacks_condition_fn>(Condition),
        };

        static readonly wits_service_callbacks serviceCallbacks = new wits_service_callbacks
        {
            struct_size = (uint)sizeof(wits_service_callbacks),
            activate = Interop.Pointer<Plain>(Activate),
            tick = Interop.Pointer<Plain>(Serve),
            deactivate = Interop.Pointer<Plain>(Deactivate),
            restored = Interop.Pointer<Plain>(ServiceRestored),
        };

        public readonly World World;
        public readonly Type Memory;
        readonly string name;
        readonly Node node;
        readonly Option[] options;
        readonly wits_option[] table;
        readonly List<long> openCalls = new List<long>();
        long callCount;

        public NodeType(World world, string name, Node node)
        {
            World = world;
            Memory = node.Memory;
            this.name = name;
            this.node = node;
            options = node.Options;
            table = new wits_option[options.Length];
            if (Memory != null && !IsPlain(Memory))
                throw new ArgumentException($"{Memory.Name} is not a struct of plain data.");
        }

        public int Register(void* user)
        {
            using (var texts = new Handles())
                fixed (wits_option* rows = table)
                {
                    for (int i = 0; i < table.Length; i++)
                        table[i] = Describe(options[i], texts);
                    var desc = new wits_type_desc
                    {
                        struct_size = (uint)sizeof(wits_type_desc),
                        name = texts.Text(name),
                        options = rows,
                        option_count = (uint)table.Length,
                        options_size = C.wits_options_lay_out(rows, (uint)table.Length),
                        memory_size = Memory == null ? 0 : (uint)Marshal.SizeOf(Memory),
                        user = user,
                    };
                    return Register(&desc);
                }
        }

        public bool IsOpen(long call) => openCalls.Contains(call);

        public uint OffsetOf(string option, Type type)
        {
            for (int i = 0; i < options.Length; i++)
                if (options[i].Name == option && options[i].Default.GetType() == type)
                    return table[i].offset;
            throw new ArgumentException($"{name} has no {type.Name} option \"{option}\".");
        }

        int Register(wits_type_desc* desc)
        {
            var condition = conditionCallbacks;
            var service = serviceCallbacks;
            var task = taskCallbacks;
            if (node is ConditionNode)
                return C.wits_register_decorator(World.Pointer, desc, &condition);
            if (node is ServiceNode)
                return C.wits_register_service(World.Pointer, desc, &service);
            if (new Func<Call, Status>(((TaskNode)node).Tick).Method.DeclaringType == typeof(TaskNode))
                task.tick = IntPtr.Zero;
            return C.wits_register_task(World.Pointer, desc, &task);
        }

        static bool IsPlain(Type type)
        {
            if (type.IsPrimitive || type.IsEnum)
                return type != typeof(IntPtr) && type != typeof(UIntPtr);
            var fields = type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic);
            return type.IsValueType && fields.All(field => IsPlain(field.FieldType));
        }

        static wits_option Describe(Option option, Handles texts)
        {
            var row = new wits_option { name = texts.Text(option.Name), help = texts.Text(option.Help) };
            if (option.Default == null || !optionTypes.TryGetValue(option.Default.GetType(), out row.type))
                throw new ArgumentException($"The default of \"{option.Name}\" is no bool, int, float, string or Vec3.");
            if (option.IsKey)
            {
                row.type = C.WITS_OPTION_KEY;
                row.flags = C.WITS_OPTION_REQUIRED;
            }
            else if (option.Default is string)
                row.initial_text = texts.Text((string)option.Default);
            else if (option.Default is Vec3)
                row.initial_vector = (Vec3)option.Default;
            else
                row.initial = Convert.ToDouble(option.Default);
            return row;
        }

        static uint Run<T>(wits_call* pointer, Func<T, Call, Status, Status> method, uint result = 0) where T : Node
        {
            var type = Interop.Target<NodeType>(pointer->user);
            long serial = ++type.callCount;
            type.World.CallbackDepth++;
            try
            {
                type.openCalls.Add(serial);
                return (uint)method((T)type.node, new Call(type, pointer, serial), (Status)result);
            }
            catch (Exception error)
            {
                type.World.Report(error, type.name);
                return C.WITS_FAILURE;
            }
            finally
            {
                type.openCalls.Remove(serial);
                type.World.CallbackDepth--;
            }
        }

        [MonoPInvokeCallback(typeof(wits_task_callbacks_start_fn))]
        static uint Start(wits_call* pointer) => Run<TaskNode>(pointer, (task, call, none) => task.Start(call));

        [MonoPInvokeCallback(typeof(wits_task_callbacks_tick_fn))]
        static uint Tick(wits_call* pointer) => Run<TaskNode>(pointer, (task, call, none) => task.Tick(call));

        [MonoPInvokeCallback(typeof(wits_task_callbacks_timer_fn))]
        static uint Timer(wits_call* pointer) => Run<TaskNode>(pointer, (task, call, none) => task.Timer(call));

        [MonoPInvokeCallback(typeof(wits_task_callbacks_finished_fn))]
        static void Finished(wits_call* pointer, uint result) =>
            Run<TaskNode>(pointer, (task, call, status) => { task.Finished(call, status); return status; }, result);

        [MonoPInvokeCallback(typeof(wits_task_callbacks_restored_fn))]
        static uint TaskRestored(wits_call* pointer) =>
            Run<TaskNode>(pointer, (task, call, none) => task.Restored(call));

        [MonoPInvokeCallback(typeof(wits_decorator_callbacks_condition_fn))]
        static bool Condition(wits_call* pointer) => C.WITS_SUCCESS ==
            Run<ConditionNode>(pointer, (node, call, none) => node.Condition(call) ? Status.Success : Status.Failure);

        [MonoPInvokeCallback(typeof(Plain))]
        static void Activate(wits_call* pointer) =>
            Run<ServiceNode>(pointer, (service, call, none) => { service.Activate(call); return none; });

        [MonoPInvokeCallback(typeof(Plain))]
        static void Serve(wits_call* pointer) =>
            Run<ServiceNode>(pointer, (service, call, none) => { service.Tick(call); return none; });

        [MonoPInvokeCallback(typeof(Plain))]
        static void Deactivate(wits_call* pointer) =>
            Run<ServiceNode>(pointer, (service, call, none) => { service.Deactivate(call); return none; });

        [MonoPInvokeCallback(typeof(Plain))]
        static void ServiceRestored(wits_call* pointer) =>
            Run<ServiceNode>(pointer, (service, call, none) => { service.Restored(call); return none; });
    }
}
