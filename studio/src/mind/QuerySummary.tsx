import type { QueryRun } from '../api/protocol';
import { css, scoreColor } from '../ui/colors';
import { shown, words } from '../ui/format';
import { scoreRange } from '../world/sketch';

const RAMP = `linear-gradient(to right, ${[0, 0.25, 0.5, 0.75, 1].map((at) => css(scoreColor(at))).join(', ')})`;

/** How many items each test removed, and what each made of the winner. */
export function QuerySummary({ run }: { run: QueryRun }) {
  const { low, high, count } = scoreRange(run);
  const otherFates = run.items.map(({ fate }) => fate).filter((fate) => fate !== 'survived' && fate !== 'filtered');
  const winner = run.items[run.winner];
  return (
    <div className="query-summary">
      <p>
        <b>{run.query}</b>: {count} of {run.items.length} items pass
        {winner ? `, and ${shown(winner.position)} wins.` : '.'}
      </p>
      {run.emptyContext !== null && <p className="hint">There are no items, because {run.emptyContext} is empty.</p>}
      {count > 0 && (
        <div className="row">
          {shown(low)}
          <span className="ramp" style={{ background: RAMP }} />
          {shown(high)}
        </div>
      )}
      <table>
        <thead>
          <tr>
            <th>Test</th>
            <th>Removed</th>
            <th>Winner</th>
            <th>Adds</th>
          </tr>
        </thead>
        <tbody>
          {[...new Set(otherFates)].map((fate) => (
            <tr key={fate}>
              <td>{words(fate)}</td>
              <td>{otherFates.filter((other) => other === fate).length}</td>
            </tr>
          ))}
          {run.tests.map((test, index) => (
            <tr key={index}>
              <td>{test}</td>
              <td>{run.items.filter(({ removedBy }) => removedBy === index).length}</td>
              <td>{shown(run.winnerValues[index]?.raw ?? '')}</td>
              <td>{shown(run.winnerValues[index]?.contribution ?? '')}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
