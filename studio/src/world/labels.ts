// Texts that stand at points of the world. They are elements of the page, so they stay sharp and stay text.
import type { Vec3 } from '../api/protocol';
import { css } from '../ui/colors';
import type { Label } from './sketch';

const MAX_LABELS = 80;
const LINE_HEIGHT = 19;
const CHARACTER_WIDTH = 6.2;
/** Any further from its point, a label would seem to be another's, and is left out. */
const MAX_LINES_AWAY = 3;

export type Project = (position: Vec3) => { x: number; y: number } | undefined;

/** Names stand above their point and other labels below. One that would cover an earlier one moves past it. */
export function showLabels(layer: HTMLElement, labels: Label[], project: Project): void {
  const placed: { x: number; y: number; width: number; label: Label }[] = [];
  for (const label of labels) {
    const point = placed.length < MAX_LABELS ? project(label.position) : undefined;
    const width = label.text.length * CHARACTER_WIDTH + 12;
    if (!point) {
      continue;
    }
    const away = label.isName ? -LINE_HEIGHT : LINE_HEIGHT;
    const column = placed.filter((other) => Math.abs(other.x - point.x) < (other.width + width) / 2);
    const y = [point.y + 0.8 * away, ...column.map((other) => other.y + away)]
      .filter((at) => (at - point.y) / away > 0.79 && (at - point.y) / away < MAX_LINES_AWAY)
      .sort((a, b) => (a - b) / away)
      .find((at) => column.every((other) => Math.abs(other.y - at) > LINE_HEIGHT - 1));
    if (y !== undefined) {
      placed.push({ x: point.x, y, width, label });
    }
  }

  while (layer.children.length > placed.length) {
    layer.lastChild?.remove();
  }
  placed.forEach(({ x, y, label }, index) => {
    const element =
      (layer.children[index] as HTMLElement | undefined) ?? layer.appendChild(document.createElement('div'));
    if (element.textContent !== label.text) {
      element.textContent = label.text;
    }
    element.className = label.isName ? 'name' : '';
    element.style.color = css(label.color);
    element.style.transform = `translate(${x.toFixed()}px, ${y.toFixed()}px) translate(-50%, -50%)`;
  });
}
