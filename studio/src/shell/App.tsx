import { useEffect, useState, type PointerEvent, type ReactNode } from 'react';
import { Editor } from '../editor/Editor';
import { EditorInspector } from '../editor/EditorInspector';
import { Outline } from '../editor/Outline';
import { EntityList } from '../mind/EntityList';
import { Inspector } from '../mind/Inspector';
import { MindView } from '../mind/MindView';
import { playback } from '../state/playback';
import { useStore } from '../state/store';
import { view } from '../state/view';
import { Transport } from '../time/Transport';
import { WorldView } from '../world/WorldView';
import { Banners, Notices } from './Banners';
import { Boundary } from './Boundary';
import { Help } from './Help';
import { TopBar } from './TopBar';

/** The world's share of the width, at first. A query is edited by looking at the world. */
const SHARES = { debug: 0.47, edit: 0.4, query: 0.6 };

/** Each mode remembers its own share. */
function Split({ mode, left, right }: { mode: keyof typeof SHARES; left: ReactNode; right: ReactNode }) {
  const [shares, setShares] = useState(SHARES);
  const drag = ({ currentTarget, pointerId, clientX }: PointerEvent<HTMLElement>) => {
    const box = currentTarget.parentElement?.getBoundingClientRect();
    if (box && currentTarget.hasPointerCapture(pointerId)) {
      setShares({ ...shares, [mode]: Math.min(Math.max((clientX - box.left) / box.width, 0.15), 0.85) });
    }
  };
  return (
    <main style={{ gridTemplateColumns: `${shares[mode] * 100}% 1px minmax(0, 1fr)` }}>
      {left}
      <div
        className="splitter"
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={drag}
      />
      {right}
    </main>
  );
}

export function App() {
  const mode = useStore(view, (state) => state.mode);
  const editsQuery = useStore(view, (state) => state.mode === 'edit' && state.opened?.path[0] === 'queries');
  const helpShown = useStore(view, (state) => state.helpShown);
  const name = useStore(playback, (state) => state.status?.name);
  useEffect(() => {
    document.title = name === undefined ? 'wits studio' : `${name} · wits studio`;
  }, [name]);

  const panel = (debugging: ReactNode, editing: ReactNode) => (
    <Boundary key={mode}>{mode === 'edit' ? editing : debugging}</Boundary>
  );
  return (
    <>
      <TopBar />
      <Banners />
      <div className="workspace">
        <div>{panel(<EntityList />, <Outline />)}</div>
        <Split mode={editsQuery ? 'query' : mode} left={<WorldView />} right={panel(<MindView />, <Editor />)} />
        <div>{panel(<Inspector />, <EditorInspector />)}</div>
      </div>
      <Transport />
      <Notices />
      {helpShown && <Help />}
    </>
  );
}
