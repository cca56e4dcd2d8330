import type { ReactNode } from 'react';
import { post } from '../api/client';
import { useAnswer } from '../api/useAnswer';
import type { Value } from '../yaml/value';

/** The plot's own units. Its children draw in them, with `plotPoint`. */
export const PLOT = { width: 200, height: 100 };

export function plotPoint(x: number, y: number) {
  return { cx: x * PLOT.width, cy: (1 - y) * PLOT.height };
}

interface Props {
  curve: Value | undefined;
  invert: boolean;
  children?: ReactNode;
}

/** A response curve, sampled by the runtime itself so that the picture cannot differ from the game. */
export function CurvePlot({ curve = 'linear', invert, children }: Props) {
  const { value: samples = [], error } = useAnswer(JSON.stringify(curve), () => post<number[]>('curve', {}, { curve }));
  const points = samples.map((y, index) => plotPoint(index / (samples.length - 1), invert ? 1 - y : y));
  const line = points.map(({ cx, cy }) => `${cx.toFixed(1)},${cy.toFixed(1)}`).join(' ');
  return (
    <svg
      className="curve"
      role="img"
      aria-label={error ?? 'Curve'}
      viewBox={`-6 -6 ${PLOT.width + 12} ${PLOT.height + 12}`}
    >
      <path className="grid" d="M0 0H200V100H0zM0 50H200M50 0V100M100 0V100M150 0V100" />
      <polygon points={`0,${PLOT.height} ${line} ${PLOT.width},${PLOT.height}`} />
      <polyline points={line} />
      {children}
    </svg>
  );
}
