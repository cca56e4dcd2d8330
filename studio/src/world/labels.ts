// Texts that stand at points of the world. They are elements of the page, so they stay sharp and stay text.
import type { Vec3 } from '../api/protocol';
import { css } from '../ui/colors';
import type { Label } from './sketch';

const MAX_LABELS = 80;
const LINE_HEIGHT = 19;
const CHARACTER_WIDTH = 6.2;
const MAX_STACK = 2;

export type Project = (position: Vec3) => { x: number; y: number } | undefined;

/** Names stand above their point and other labels below. One that would cover an earlier one moves on a line. */
export function showLabels(layer: HTMLElement, labels: Label[], project: Project): void {
  const placed: { x: number; y: number; width: number; label: Label }[] = [];
  for (const label of labels) {
    const point = placed.length < MAX_LABELS ? project(label.position) : undefined;
    const width = label.text.length * CHARACTER_WIDTH + 12;
    for (let line = 0; point && line < MAX_STACK; line++) {
      const y = point.y + (label.isName ? -1 : 1) * LINE_HEIGHT * (line + 0.8);
      const covers = (other: (typeof placed)[number]) =>
        Math.abs(other.y - y) < LINE_HEIGHT - 1 && Math.abs(other.x - point.x) < (other.width + width) / 2;
      if (!placed.some(covers)) {
        placed.push({ x: point.x, y, width, label });
        break;
      }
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
