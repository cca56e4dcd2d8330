import { useEffect } from 'react';
import { post } from '../api/client';
import type { QueryRun } from '../api/protocol';
import { useAnswer } from '../api/useAnswer';
import { QuerySummary } from '../mind/QuerySummary';
import { drafts } from '../state/drafts';
import { playback, positionOf, select } from '../state/playback';
import { useStore } from '../state/store';
import { view } from '../state/view';
import { Section } from '../ui/parts';

const MAX_QUERIERS = 100;

/** Runs the query as it is being edited, from wherever its querier is dragged to. The scene is not disturbed. */
export function QueryPreview({ query }: { query: string }) {
  const agent = useStore(playback, (state) => state.selected);
  const entities = useStore(playback, (state) => state.entities);
  // While the scene plays, the preview keeps to the moment at which it was last asked for.
  const step = useStore(playback, ({ frame, playing }) => (playing ? undefined : frame?.step));
  const revision = useStore(drafts, (state) => state.revision);
  const querier = useStore(view, (state) => state.querier);

  useEffect(() => {
    view.set({ querier: positionOf(playback.state, agent) ?? [0, 0, 0] });
    return () => view.set({ querier: undefined });
  }, [agent]);

  const [x, y, z] = querier ?? [];
  const params = { query, agent, step, revision, x, y, z };
  const { value: run, error } = useAnswer(querier && JSON.stringify(params), () => post<QueryRun>('preview', params));
  useEffect(() => view.set({ preview: run }), [run]);

  return (
    <Section title="Preview">
      <p className="hint">Drag the querier in the world. It has the keys and the memory of:</p>
      <select aria-label="Querier" value={agent ?? ''} onChange={(event) => select(event.target.value || undefined)}>
        <option value="">nobody</option>
        {entities
          .filter(({ id }, index) => index < MAX_QUERIERS || id === agent)
          .map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
      </select>
      {error !== undefined && <p className="problem">{error}</p>}
      {run && <QuerySummary run={run} />}
    </Section>
  );
}
