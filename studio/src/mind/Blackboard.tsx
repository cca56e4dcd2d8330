import type { Entity, Key } from '../api/protocol';
import { parseTyped } from '../forms/typed';
import { breakpoints, sameBreakpoint, toggleBreakpoint } from '../state/breakpoints';
import { command, isScene, playback } from '../state/playback';
import { useStore } from '../state/store';
import { shown } from '../ui/format';
import { Section, TextInput } from '../ui/parts';

const TEXT_TYPES = ['string', 'name', 'kind', 'enum', 'entity'];

function KeyRow({ agent, entry: { name, type, value, shared } }: { agent: Entity; entry: Key }) {
  const canAct = useStore(playback, isScene);
  const breakpoint = { agent: agent.id, agentName: agent.name, label: name };
  const breaks = useStore(breakpoints, ({ list }) => list.some((other) => sameBreakpoint(other, breakpoint)));
  const set = (text: string) => {
    const key = { agent: agent.name, key: name };
    if (text === '') {
      command('clear_key', key);
    } else {
      command('set_key', { ...key, value: TEXT_TYPES.includes(type) ? text : parseTyped(text) });
    }
  };
  return (
    <div className="key-row">
      <button
        className="breakpoint"
        aria-label={`Break on ${name}`}
        title="Stop when this key changes"
        aria-pressed={breaks}
        onClick={() => toggleBreakpoint(breakpoint)}
      />
      <span title={`${shared ? 'shared ' : ''}${type}`}>{name}</span>
      <TextInput
        aria-label={name}
        value={value === null ? '' : shown(value)}
        placeholder="unset"
        readOnly={!canAct}
        onCommit={set}
      />
    </div>
  );
}

export function Blackboard({ agent, keys }: { agent: Entity; keys: Key[] }) {
  const own = keys.filter(({ name }) => name !== 'self');
  return (
    <Section title="Blackboard">
      {own.map((entry) => (
        <KeyRow key={entry.name} agent={agent} entry={entry} />
      ))}
      {own.length === 0 && <p className="hint">It has no keys. A schema gives it some.</p>}
    </Section>
  );
}
