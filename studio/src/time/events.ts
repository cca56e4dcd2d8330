// How an agent's events read, and which lane of the timeline each belongs to.
import type { AgentEvent } from '../api/protocol';
import { BLUE, GREY, PURPLE, SKY, TEAL, VERMILION, YELLOW } from '../ui/colors';
import { shown, words } from '../ui/format';
import { entriesOf } from '../yaml/value';

export const LANES = ['Senses', 'Keys', 'Brain', 'Actions'] as const;

export function styleOf({ kind }: AgentEvent): { lane: (typeof LANES)[number]; color: number } {
  if (kind.startsWith('target_')) {
    return { lane: 'Senses', color: TEAL };
  }
  if (kind === 'key_changed' || kind === 'message_delivered') {
    return { lane: 'Keys', color: kind === 'key_changed' ? YELLOW : PURPLE };
  }
  if (/^(node|task|tree|behavior|brain|action|state|transition)_/.test(kind)) {
    return { lane: 'Brain', color: kind === 'node_aborted' ? VERMILION : SKY };
  }
  return { lane: 'Actions', color: kind === 'log' ? GREY : BLUE };
}

export function describeEvent({ kind, fields }: AgentEvent): string {
  const field = (name: string) => shown(fields[name]);
  switch (kind) {
    case 'target_updated': {
      const change = fields.expired ? 'expired' : fields.sensed ? 'sensed' : 'lost';
      return `${field('sense')}: ${change} ${fields.target ? field('target') : 'a stimulus'}`;
    }
    case 'key_changed':
      return `${field('key')} = ${field('value')}`;
    case 'node_aborted':
      return `${field('node')} aborted${fields.decorator ? ` by ${field('decorator')}` : ''}`;
    case 'transition_taken':
      return `${field('from')} to ${fields.to ? field('to') : 'an exit'}: ${field('because')}`;
    case 'task_started':
      return `${field('node')} started`;
    case 'task_finished':
      return `${field('node')}: ${field('result')}`;
    case 'behavior_started':
      return `${field('behavior')} started, scoring ${field('score')}`;
    case 'message_delivered':
      return `message ${field('type')}${fields.sender ? ` from ${field('sender')}` : ''}`;
    case 'log':
      return `log: ${field('text')}`;
    default: {
      const texts = entriesOf(fields).flatMap(([, value]) => (typeof value === 'string' && value ? [value] : []));
      return [words(kind), texts.join(', ')].filter(Boolean).join(': ');
    }
  }
}

/** The number of events up to and including a step. */
export function countThrough(events: AgentEvent[], step: number): number {
  return events.findLastIndex((event) => event.step <= step) + 1;
}
