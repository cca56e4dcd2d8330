import type { Candidate, Mind, Reading } from '../api/protocol';
import { playback } from '../state/playback';
import { useStore } from '../state/store';
import { typeOf } from '../tree/model';
import { CurvePlot, plotPoint } from '../ui/CurvePlot';
import { seconds, shown, words } from '../ui/format';
import { asList, asMap, valueAt, type Value, type ValueMap } from '../yaml/value';

function considerationsOf(definitions: ValueMap, archetype: string, index: number): Value[] {
  const listed = valueAt(definitions, ['archetypes', archetype, 'behaviors', index]);
  const behavior = typeof listed === 'string' ? valueAt(definitions, ['behaviors', listed]) : listed;
  return asList(valueAt(behavior, ['considerations']));
}

function ReadingTile({ reading, item }: { reading: Reading; item: Value | undefined }) {
  const { curve, invert } = asMap(valueAt(item, [typeOf(item)]));
  return (
    <figure>
      <CurvePlot curve={curve} invert={invert === true}>
        {!reading.missing && <circle {...plotPoint(reading.normalized, reading.value)} r={7} />}
      </CurvePlot>
      <figcaption>
        <b>{reading.name}</b>
        {reading.missing ? 'no input' : `${shown(reading.raw)} → ${reading.value.toFixed(2)}`}
      </figcaption>
    </figure>
  );
}

function isRunningNow({ running }: Mind, { behavior, target }: Candidate): boolean {
  return running?.behavior === behavior && running.target === target;
}

function CandidateCard({ candidate, mind, scale }: { candidate: Candidate; mind: Mind; scale: number }) {
  const definitions = useStore(playback, (state) => state.definitions);
  const { behavior, target, verdict, veto, score, priority, readings, index } = candidate;
  const items = considerationsOf(definitions, mind.definition, index);
  const toBeat = mind.evaluation?.scoreToBeat ?? 0;
  const isRunning = isRunningNow(mind, candidate);
  return (
    <article className="candidate" aria-label={behavior} data-running={isRunning}>
      <header>
        <b>{behavior}</b>
        {target !== null && <span>→ {target}</span>}
        {priority !== 0 && <span>priority {priority}</span>}
        <span className="spacer" />
        <span className="badge">{isRunning ? 'running' : veto ? `vetoed by ${veto}` : words(verdict)}</span>
        <output>{score.toFixed(2)}</output>
      </header>
      <div className="bar">
        <div style={{ width: `${(100 * score) / scale}%` }} />
        {toBeat > 0 && (
          <i title={`The score to beat: ${shown(toBeat)}`} style={{ left: `${(100 * toBeat) / scale}%` }} />
        )}
      </div>
      <div className="readings">
        {readings.map((reading, place) => (
          <ReadingTile key={place} reading={reading} item={items[place]} />
        ))}
      </div>
    </article>
  );
}

export function UtilityView({ mind }: { mind: Mind }) {
  const { evaluation, running } = mind;
  const candidates = [...(evaluation?.candidates ?? [])].sort(
    (a, b) => Number(isRunningNow(mind, b)) - Number(isRunningNow(mind, a)) || b.score - a.score,
  );
  const scale = Math.max(1, evaluation?.scoreToBeat ?? 0, ...candidates.map(({ score }) => score));
  return (
    <div className="scroll padded">
      <p className="hint">
        {running ? `Running ${running.behavior}, at its action ${running.action}. ` : 'No behavior is running. '}
        {evaluation ? `Scored at ${seconds(evaluation.time)}.` : 'Scores appear when the brain next thinks.'}
      </p>
      {candidates.map((candidate) => (
        <CandidateCard key={`${candidate.index} ${candidate.target}`} candidate={candidate} mind={mind} scale={scale} />
      ))}
    </div>
  );
}
