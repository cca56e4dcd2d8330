// Turns debug shapes and query items into plain lines, triangles, dots and labels.
import type { QueryRun, Shape, Vec3 } from '../api/protocol';
import { blend, GREY, GROUND, safeColor, scoreColor, WHITE } from '../ui/colors';

export interface Label {
  position: Vec3;
  text: string;
  color: number;
  isName?: boolean;
}

const DEGREES_PER_SEGMENT = 5;
/** A larger circle is a range, and is drawn fainter than what happens inside it. */
const LARGEST_MARK = 3;
const REMOVED = blend(GREY, GROUND, 0.35);
const RADIANS = Math.PI / 180;

/** Points on a horizontal arc, `halfAngle` degrees to each side of a yaw in radians. */
function arc([x, y, z]: Vec3, radius: number, yaw: number, halfAngle: number): Vec3[] {
  const count = Math.max(Math.ceil((2 * halfAngle) / DEGREES_PER_SEGMENT), 1);
  return Array.from({ length: count + 1 }, (_, index) => {
    const angle = yaw + halfAngle * RADIANS * ((2 * index) / count - 1);
    return [x + radius * Math.sin(angle), y, z + radius * Math.cos(angle)];
  });
}

/** Each survivor's score as a fraction of the way from the worst to the best. */
export function scoreRange({ items }: QueryRun) {
  const scores = items.filter(({ fate }) => fate === 'survived').map(({ score }) => score);
  const low = scores.reduce((a, b) => Math.min(a, b), Infinity);
  const high = scores.reduce((a, b) => Math.max(a, b), -Infinity);
  return {
    low,
    high,
    count: scores.length,
    fraction: (score: number) => (high > low ? (score - low) / (high - low) : 1),
  };
}

export class Sketch {
  readonly lines: { from: Vec3; to: Vec3; color: number }[] = [];
  readonly triangles: { corners: Vec3[]; color: number }[] = [];
  readonly dots: { position: Vec3; radius: number; color: number }[] = [];
  readonly bubbles: { position: Vec3; radius: number; color: number }[] = [];
  readonly labels: Label[] = [];

  private path(points: Vec3[], color: number): void {
    points.slice(1).forEach((to, index) => this.lines.push({ from: points[index] ?? to, to, color }));
  }

  shape({ kind, position, to, radius, halfAngle, text, color: given }: Shape): void {
    const color = safeColor(given);
    if (kind === 'line') {
      this.path([position, to], color);
    } else if (kind === 'circle') {
      this.path(arc(position, radius, 0, 180), radius > LARGEST_MARK ? blend(color, GROUND, 0.5) : color);
    } else if (kind === 'sphere') {
      this.bubbles.push({ position, radius, color });
    } else if (kind === 'label') {
      this.labels.push({ position, text, color });
    } else {
      // A cone is drawn as its horizontal slice, which reads far better from above than its surface.
      const rim = arc(position, radius, Math.atan2(to[0], to[2]), halfAngle);
      this.path(halfAngle < 180 ? [position, ...rim, position] : rim, color);
      rim
        .slice(1)
        .forEach((next, index) => this.triangles.push({ corners: [position, rim[index] ?? next, next], color }));
    }
  }

  /** Survivors are dots that grow and brighten with their score. Removed items are crosses. */
  query(run: QueryRun): void {
    const { fraction } = scoreRange(run);
    run.items.forEach(({ position: [x, ground, z], score, fate }, index) => {
      const y = ground + 0.1;
      if (fate === 'survived') {
        this.dots.push({
          position: [x, y, z],
          radius: 0.15 + 0.12 * fraction(score),
          color: scoreColor(fraction(score)),
        });
      } else {
        for (const side of [-0.12, 0.12]) {
          this.lines.push({ from: [x - 0.12, y, z - side], to: [x + 0.12, y, z + side], color: REMOVED });
        }
      }
      if (index === run.winner) {
        this.path(arc([x, y, z], 0.55, 0, 180), WHITE);
        this.labels.push({ position: [x, y, z], text: `${run.query} ${score.toFixed(2)}`, color: scoreColor(1) });
      }
    });
  }
}
