import { GitBranch, Pause, Play, RotateCcw, SkipBack, SkipForward, StepBack, StepForward } from 'lucide-react';
import { useShortcuts } from '../shell/shortcuts';
import { changeSpeed, continueFromHere, isScene, playback, restart, seek, seekLast } from '../state/playback';
import { SPEEDS, stepBack, stepForward, togglePlaying } from '../state/playback';
import { useStore } from '../state/store';
import { seconds } from '../ui/format';
import { IconButton } from '../ui/parts';
import { countThrough } from './events';
import { Timeline } from './Timeline';

function seekEvent(direction: 'previous' | 'next'): void {
  const { events, frame } = playback.state;
  const step = frame?.step ?? 0;
  const event = events[direction === 'next' ? countThrough(events, step) : countThrough(events, step - 1) - 1];
  if (event) {
    seek(event);
  }
}

const seekFirst = () => seek({ step: 0 });

function Clock() {
  const frame = useStore(playback, (state) => state.frame);
  return (
    <output className="clock" aria-label="Time" data-step={frame?.step} data-last={frame?.last.step}>
      <b>{seconds(frame?.time ?? 0)}</b> step {frame?.step ?? 0}
    </output>
  );
}

export function Transport() {
  const playing = useStore(playback, (state) => state.playing);
  const speed = useStore(playback, (state) => state.speed);
  const stoppedAt = useStore(playback, (state) => state.stoppedAt);
  const keepsToEnd = useStore(playback, (state) => state.keepsToEnd);
  const canAct = useStore(playback, isScene);
  const isPast = useStore(playback, ({ frame }) => frame !== undefined && frame.step < frame.last.step);
  useShortcuts({
    Space: togglePlaying,
    ArrowLeft: stepBack,
    ArrowRight: stepForward,
    'Shift+ArrowLeft': () => seekEvent('previous'),
    'Shift+ArrowRight': () => seekEvent('next'),
    Home: seekFirst,
    End: seekLast,
    '[': () => changeSpeed(-1),
    ']': () => changeSpeed(1),
    c: canAct && isPast ? continueFromHere : undefined,
  });

  return (
    <footer className="time">
      <div className="transport">
        <IconButton icon={SkipBack} label="To the start" keys="Home" onClick={seekFirst} />
        <IconButton icon={StepBack} label="Step back" keys="←" onClick={stepBack} />
        <span className="play">
          <IconButton
            icon={playing ? Pause : Play}
            label={playing ? 'Pause' : 'Play'}
            keys="Space"
            onClick={togglePlaying}
          />
        </span>
        <IconButton icon={StepForward} label="Step forward" keys="→" onClick={stepForward} />
        <IconButton icon={SkipForward} label="To the latest step" keys="End" onClick={seekLast} />
        <select
          aria-label="Speed"
          value={speed}
          onChange={(event) => playback.set({ speed: Number(event.target.value) })}
        >
          {SPEEDS.map((choice) => (
            <option key={choice} value={choice}>
              {choice}×
            </option>
          ))}
        </select>
        <Clock />
        {stoppedAt && (
          <span className="badge stop" role="status">
            Breakpoint: {stoppedAt.agentName} {stoppedAt.node ? 'entered' : 'changed'} {stoppedAt.label}
          </span>
        )}
        {!canAct && playing && keepsToEnd && <span className="badge">Following the file</span>}
        <span className="spacer" />
        {canAct && isPast && (
          <button title="Drop what came after this moment, and simulate on from it (C)" onClick={continueFromHere}>
            <GitBranch size={13} />
            Continue from here
          </button>
        )}
        {canAct && <IconButton icon={RotateCcw} label="Start the scene again" onClick={restart} />}
      </div>
      <Timeline />
    </footer>
  );
}
