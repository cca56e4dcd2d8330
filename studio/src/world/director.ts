// Keeps the stage in step with the state, and turns clicks and drags on it into selections and commands.
import type { Entity, Vec3 } from '../api/protocol';
import { command, isScene, playback, select } from '../state/playback';
import { view } from '../state/view';
import { teamColor, WHITE } from '../ui/colors';
import { rounded } from '../ui/format';
import { pawnSize, type Pawn } from './crowd';
import { Sketch } from './sketch';
import type { Stage } from './Stage';

/** With more entities than this, only the selected one is named. */
const MAX_NAMED = 24;
const DRAG_PIXELS = 4;
const QUERIER: Entity = { id: 'querier', name: 'querier', team: 5, radius: 0.42, height: 1.85, hasBrain: false };

interface Press {
  x: number;
  y: number;
  pawn: Pawn | undefined;
  moved: boolean;
  /** Where the pawn has been dragged to. */
  position?: Vec3;
}

function pawnsOnShow(press: Press | undefined): Pawn[] {
  const { entities, frame } = playback.state;
  const { querier } = view.state;
  const pawns = entities.map((entity, index): Pawn => {
    const [x = 0, y = 0, z = 0, yaw = 0] = frame?.bodies.slice(index * 4, index * 4 + 4) ?? [];
    return { entity, yaw, position: (press?.pawn?.entity.id === entity.id ? press.position : undefined) ?? [x, y, z] };
  });
  const yaw = pawns.find(({ entity }) => entity.id === playback.state.selected)?.yaw ?? 0;
  return querier ? [...pawns, { entity: QUERIER, position: querier, yaw }] : pawns;
}

function sketchOf(pawns: Pawn[], selected: Pawn | undefined): Sketch {
  const { frame } = playback.state;
  const { layers, querier, preview } = view.state;
  const sketch = new Sketch();
  const named = pawns.length <= MAX_NAMED ? pawns : selected ? [selected] : [];
  // Where labels crowd, the earlier ones win.
  const rank = (pawn: Pawn) => (pawn === selected ? 0 : pawn.entity.team >= 0 || pawn.entity.hasBrain ? 1 : 2);
  for (const pawn of layers.labels ? [...named].sort((a, b) => rank(a) - rank(b)) : []) {
    const [x, y, z] = pawn.position;
    const color = pawn === selected ? WHITE : teamColor(pawn.entity.team);
    sketch.labels.push({
      position: [x, y + pawnSize(pawn.entity).height, z],
      text: pawn.entity.name,
      color,
      isName: true,
    });
  }

  const others = frame?.otherShapes.filter(({ kind }) => kind !== 'label') ?? [];
  for (const shape of querier ? [] : [...(frame?.mind?.shapes ?? []), ...others]) {
    if (
      layers[shape.category === 'movement' ? 'movement' : 'perception'] &&
      (layers.labels || shape.kind !== 'label')
    ) {
      sketch.shape(shape);
    }
  }
  const run = querier ? preview : layers.queries && frame?.mind?.query;
  if (run) {
    sketch.query(run);
  }
  return sketch;
}

function tidy(position: Vec3): Vec3 {
  return position.map((value) => rounded(value, 3)) as Vec3;
}

export class Director {
  private press: Press | undefined;
  private shown: unknown[] = [];
  private isFramed = false;
  private readonly listening = new AbortController();

  constructor(
    private readonly stage: Stage,
    private readonly canvas: HTMLCanvasElement,
  ) {
    const { signal } = this.listening;
    signal.addEventListener('abort', playback.subscribe(this.update));
    signal.addEventListener('abort', view.subscribe(this.update));
    // Capturing, so that a press on a pawn is taken before the camera's controls see it.
    canvas.addEventListener('pointerdown', this.onDown, { signal, capture: true });
    canvas.addEventListener('pointermove', this.onMove, { signal });
    canvas.addEventListener('pointerup', this.onUp, { signal });
    canvas.addEventListener('pointercancel', () => this.release(), { signal });
    this.update();
  }

  dispose(): void {
    this.listening.abort();
  }

  private readonly update = (): void => {
    const { frame, scenery, selected } = playback.state;
    const { layers, following, querier, preview } = view.state;
    const inputs = [scenery, layers, frame, selected, following, querier, preview, this.press?.position];
    if (inputs.every((input, index) => input === this.shown[index])) {
      return;
    }
    if (scenery !== this.shown[0] || layers !== this.shown[1]) {
      this.stage.redrawLevel();
    }
    this.shown = inputs;

    const pawns = pawnsOnShow(this.press);
    const chosen = pawns.find(({ entity }) => entity.id === (querier ? QUERIER.id : selected));
    this.stage.level.solid.visible = this.stage.level.obstacles.visible = layers.level;
    this.stage.level.navmesh.visible = layers.navmesh;
    this.stage.show(pawns, chosen, sketchOf(pawns, chosen));
    if (this.stage.level.load(scenery) || !this.isFramed) {
      this.isFramed = pawns.length > 0;
      this.stage.frameAll();
    }
    if (following && chosen && !this.press) {
      this.stage.centreOn(chosen.position);
    }
  };

  private readonly onDown = (event: PointerEvent): void => {
    if (event.button === 0) {
      const pawn = view.state.tool === 'select' ? this.stage.pawnAt(event) : undefined;
      this.press = { x: event.offsetX, y: event.offsetY, pawn, moved: false };
      if (pawn && isScene(playback.state)) {
        this.stage.controls.enabled = false;
        this.canvas.setPointerCapture(event.pointerId);
      }
    }
  };

  private readonly onMove = (event: PointerEvent): void => {
    const { press } = this;
    if (!press) {
      this.canvas.dataset.overPawn = String(this.stage.pawnAt(event) !== undefined);
      return;
    }
    press.moved ||= Math.hypot(event.offsetX - press.x, event.offsetY - press.y) > DRAG_PIXELS;
    const position = press.pawn && this.stage.groundAt(event, press.pawn.position[1]);
    if (!press.moved || !position || !isScene(playback.state)) {
      return;
    }
    if (press.pawn?.entity === QUERIER) {
      view.set({ querier: tidy(position) });
      return;
    }
    press.position = tidy(position);
    this.update();
    // Each command takes a step, so a paused scene hears of the drag only at its end.
    if (playback.state.playing) {
      this.place(press);
    }
  };

  private readonly onUp = (event: PointerEvent): void => {
    const { press } = this;
    this.release();
    if (press?.moved) {
      this.place(press);
    } else if (press && view.state.tool === 'noise') {
      const position = this.stage.groundAt(event, 0);
      if (position) {
        command('report_noise', { position: tidy(position) });
      }
      view.set({ tool: 'select' });
    } else if (press?.pawn && press.pawn.entity !== QUERIER) {
      select(press.pawn.entity.id);
    }
  };

  private place({ pawn, position }: Press): void {
    if (pawn && position) {
      command('set', { entity: pawn.entity.name, position });
    }
  }

  private release(): void {
    this.press = undefined;
    this.stage.controls.enabled = true;
  }
}
