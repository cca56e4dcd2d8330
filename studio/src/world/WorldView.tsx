import { Box, CircleAlert, Crosshair, Eye, Grid3x3, Map, Maximize, MonitorX, Radar, Route } from 'lucide-react';
import { Tag, Users, Volume2, Waypoints, type LucideIcon } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { useShortcuts } from '../shell/shortcuts';
import { drafts } from '../state/drafts';
import { isScene, playback, refresh } from '../state/playback';
import { useStore } from '../state/store';
import { toggleLayer, view, type Layer } from '../state/view';
import { EmptyState, IconButton } from '../ui/parts';
import { Director } from './director';
import { Stage } from './Stage';

/** The digit keys toggle these in order. */
const LAYERS: [Layer, string, LucideIcon][] = [
  ['perception', 'Perception: cones, ranges and stimuli', Eye],
  ['movement', 'Movement: paths and goals', Route],
  ['queries', 'Queries: items by score', Radar],
  ['labels', 'Labels', Tag],
  ['level', 'Level', Box],
  ['navmesh', 'Navmesh', Waypoints],
  ['others', 'Shapes of all watched agents', Users],
];

function toggle(layer: Layer): void {
  toggleLayer(layer);
  refresh();
}

function Toolbar({ stage }: { stage: Stage }) {
  const { layers, tool, following } = useStore(view, (state) => state);
  const canAct = useStore(playback, isScene);
  const toggleNoise = () => view.set({ tool: canAct && tool === 'select' ? 'noise' : 'select' });
  const toggleFollowing = () => view.set({ following: !following });
  useShortcuts({
    n: toggleNoise,
    Escape: tool === 'noise' ? toggleNoise : undefined,
    f: toggleFollowing,
    a: () => stage.frameAll(),
    t: () => stage.frameAll(true),
    ...Object.fromEntries(LAYERS.map(([layer], index) => [String(index + 1), () => toggle(layer)])),
  });
  return (
    <>
      <div className="floating layers">
        {LAYERS.map(([layer, label, icon], index) => (
          <IconButton
            key={layer}
            icon={icon}
            label={label}
            keys={String(index + 1)}
            pressed={layers[layer]}
            onClick={() => toggle(layer)}
          />
        ))}
      </div>
      <div className="floating tools">
        {canAct && (
          <IconButton icon={Volume2} label="Drop a noise" keys="N" pressed={tool === 'noise'} onClick={toggleNoise} />
        )}
        <IconButton
          icon={Crosshair}
          label="Follow the selection"
          keys="F"
          pressed={following}
          onClick={toggleFollowing}
        />
        <IconButton icon={Maximize} label="Show all" keys="A" onClick={() => stage.frameAll()} />
        <IconButton icon={Grid3x3} label="Top view" keys="T" onClick={() => stage.frameAll(true)} />
        <input
          type="range"
          aria-label="Cut the level at a height"
          title="Cut the level at a height, to look under roofs"
          defaultValue={100}
          onChange={(event) => {
            stage.level.cutAt(event.target.valueAsNumber / 100);
            stage.redrawLevel();
          }}
        />
      </div>
      {tool === 'noise' && <p className="floating prompt">Click the ground to drop a noise.</p>}
    </>
  );
}

function EmptyScene() {
  const isBroken = useStore(
    drafts,
    ({ files, problems }) => problems.some(({ warning }) => !warning) && !files.some(({ unsaved }) => unsaved),
  );
  return isBroken ? (
    <EmptyState icon={CircleAlert} title="The files have errors">
      <p>The editor shows where. The scene runs once they are fixed and saved.</p>
    </EmptyState>
  ) : (
    <EmptyState icon={Map} title="Nobody is here yet">
      <p>In the editor, open Scene, add an entity and save.</p>
    </EmptyState>
  );
}

export function WorldView() {
  const canvas = useRef<HTMLCanvasElement>(null);
  const labels = useRef<HTMLDivElement>(null);
  const [stage, setStage] = useState<Stage | 'unavailable'>();
  const tool = useStore(view, (state) => state.tool);
  const hasQuerier = useStore(view, (state) => state.querier !== undefined);
  const isEmptyScene = useStore(playback, (state) => isScene(state) && state.frame?.bodies.length === 0);

  useEffect(() => {
    if (!canvas.current || !labels.current) {
      return;
    }
    try {
      const made = new Stage(canvas.current, labels.current);
      const director = new Director(made, canvas.current);
      setStage(made);
      return () => {
        director.dispose();
        made.dispose();
      };
    } catch {
      setStage('unavailable');
    }
  }, []);

  return (
    <section className="world" aria-label="World">
      <canvas ref={canvas} data-tool={tool} />
      <div ref={labels} className="labels" />
      {stage instanceof Stage && <Toolbar stage={stage} />}
      {stage === 'unavailable' && (
        <EmptyState icon={MonitorX} title="This browser has no WebGL">
          <p>Turn on hardware acceleration to see the world. Everything else works without it.</p>
        </EmptyState>
      )}
      {stage instanceof Stage && isEmptyScene && !hasQuerier && <EmptyScene />}
    </section>
  );
}
