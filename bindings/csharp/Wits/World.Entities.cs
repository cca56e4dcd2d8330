// A world's entities, their blackboards, and what the host tells them.
using System;
using Wits.Native;

namespace Wits
{
    public sealed unsafe partial class World
    {
        /// <summary>Creates an entity from an agent definition, or a plain one if that is null.</summary>
        public Entity Spawn(string agent, Body body = null)
        {
            body = body ?? new Body();
            wits_entity_desc desc;
            C.wits_entity_defaults(&desc, (uint)sizeof(wits_entity_desc));
            if (agent != null)
                Check(C.wits_agent_properties(Pointer, Intern(agent), &desc));
            desc.name = body.Name == null ? desc.name : Transient(body.Name);
            desc.kind = body.Kind == null ? desc.kind : Transient(body.Kind);
            desc.group = body.Group == null ? desc.group : Transient(body.Group);
            desc.position = body.Position.GetValueOrDefault(desc.position);
            desc.forward = body.Forward.GetValueOrDefault(desc.forward);
            desc.team = body.Team ?? desc.team;
            desc.radius = body.Radius ?? desc.radius;
            desc.height = body.Height ?? desc.height;
            desc.eye_height = body.EyeHeight ?? desc.eye_height;
            desc.is_character = (body.IsCharacter ?? desc.is_character != 0) ? 1u : 0u;

            wits_entity entity;
            fixed (ulong* tags = Array.ConvertAll(body.Tags ?? new string[0], Transient))
            {
                if (body.Tags != null)
                    desc.tags = new wits_names { items = tags, count = (uint)body.Tags.Length };
                Check(agent == null ? C.wits_entity_create(Pointer, &desc, &entity)
                                    : C.wits_spawn(Pointer, Intern(agent), &desc, &entity));
            }
            return entity;
        }

        // A name whose text the world keeps only while an entity or a key uses it.
        ulong Transient(string text)
        {
            fixed (byte* bytes = Interop.Encode(text))
                return C.wits_intern_transient(Pointer, bytes);
        }

        public void Destroy(Entity entity) => Check(C.wits_entity_destroy(Pointer, entity));
        public bool IsAlive(Entity entity) => C.wits_entity_alive(Pointer, entity);
        public bool HasTag(Entity entity, string tag) => C.wits_entity_has_tag(Pointer, entity, Transient(tag));
        public void SetLook(Entity entity, Vec3 direction) => Check(C.wits_entity_set_look(Pointer, entity, direction));

        /// <summary>Moves the first `count` entities in one call, with no copy.</summary>
        public void SetTransforms(Entity[] entities, Transform[] transforms, int count)
        {
            CheckCount(entities, transforms, count);
            fixed (Entity* ids = entities)
            fixed (Transform* rows = transforms)
                Check(C.wits_set_transforms(Pointer, (wits_entity*)ids, (wits_transform*)rows, (uint)count));
        }

        public void GetTransforms(Entity[] entities, Transform[] transforms, int count)
        {
            CheckCount(entities, transforms, count);
            fixed (Entity* ids = entities)
            fixed (Transform* rows = transforms)
                Check(C.wits_get_transforms(Pointer, (wits_entity*)ids, (wits_transform*)rows, (uint)count));
        }

        public Transform GetTransform(Entity entity)
        {
            Transform transform;
            Check(C.wits_get_transforms(Pointer, (wits_entity*)&entity, (wits_transform*)&transform, 1));
            return transform;
        }

        /// <summary>Null, or a bool, int, float, string, Vec3, Rotation or Entity.</summary>
        public object GetKey(Entity agent, string key)
        {
            wits_value value;
            Check(C.wits_key_get(Pointer, agent, Intern(key), &value));
            return Interop.FromValue(this, value);
        }

        /// <summary>Null clears the key.</summary>
        public void SetKey(Entity agent, string key, object value)
        {
            ulong name = Intern(key);
            uint wanted = C.wits_key_type(Pointer, agent, name);
            wits_value held = value is string ? C.wits_name_value(Transient((string)value))
                                              : Interop.ToValue(this, value, wanted);
            Check(C.wits_key_set(Pointer, agent, name, held));
        }

        /// <summary>The key's vector, or where the agent takes its entity to be.</summary>
        public Vec3? KeyPosition(Entity agent, string key)
        {
            Vec3 position;
            return C.wits_key_position(Pointer, agent, Intern(key), false, (wits_vec3*)&position) ? position : (Vec3?)null;
        }

        public void SendMessage(Entity target, string type, object payload = null, bool success = true)
        {
            wits_message message;
            C.wits_message_defaults(&message, (uint)sizeof(wits_message));
            message.type = Intern(type);
            message.payload = Interop.ToValue(this, payload, C.WITS_TYPE_NONE);
            message.success = success ? 1u : 0u;
            Check(C.wits_send_message(Pointer, target, &message));
        }

        public void ReportNoise(Vec3 position, float loudness = 1, Entity instigator = default(Entity), string tag = "")
        {
            wits_noise_report noise;
            C.wits_noise_report_defaults(&noise, (uint)sizeof(wits_noise_report));
            noise.position = position;
            noise.loudness = loudness;
            noise.instigator = instigator;
            noise.tag = Intern(tag);
            Check(C.wits_report_noise(Pointer, &noise));
        }

        /// <summary>Ends a running task from anywhere. A stale token is ignored.</summary>
        public void FinishTask(Entity agent, ulong token, Status result) =>
            C.wits_finish_task(Pointer, new wits_token { agent = agent, id = token }, (uint)result);

        /// <summary>Emits a `log` event.</summary>
        public void Log(Entity agent, string text)
        {
            fixed (byte* bytes = Interop.Encode(text))
                Check(C.wits_log(Pointer, agent, bytes));
        }

        public void DebugText(Entity agent, string text, double seconds, uint slot = 0, uint color = C.WITS_WHITE)
        {
            fixed (byte* bytes = Interop.Encode(text))
                Check(C.wits_debug_text(Pointer, agent, slot, bytes, color, seconds));
        }

        static void CheckCount(Entity[] entities, Transform[] transforms, int count)
        {
            if (count < 0 || count > entities.Length || count > transforms.Length)
                throw new ArgumentOutOfRangeException(nameof(count));
        }
    }
}
