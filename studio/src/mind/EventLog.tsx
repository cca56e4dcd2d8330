import type { AgentEvent } from '../api/protocol';
import { playback, seek } from '../state/playback';
import { useStore } from '../state/store';
import { countThrough, describeEvent, styleOf } from '../time/events';
import { css } from '../ui/colors';
import { Section } from '../ui/parts';

interface Props {
  title: string;
  limit: number;
  includes: (event: AgentEvent) => boolean;
  whenEmpty: string;
}

/** The selected agent's events up to the moment on show, newest first. */
export function EventLog({ title, limit, includes, whenEmpty }: Props) {
  const events = useStore(playback, (state) => state.events);
  const count = useStore(playback, (state) => countThrough(state.events, state.frame?.step ?? 0));
  const latest = events.slice(0, count).filter(includes).slice(-limit).reverse();
  return (
    <Section title={title}>
      {latest.map((event, index) => (
        <button key={index} className="event-row" title={describeEvent(event)} onClick={() => seek(event)}>
          <time>{event.time.toFixed(2)}</time>
          <i style={{ background: css(styleOf(event).color) }} />
          <span>{describeEvent(event)}</span>
        </button>
      ))}
      {latest.length === 0 && <p className="hint">{whenEmpty}</p>}
    </Section>
  );
}
