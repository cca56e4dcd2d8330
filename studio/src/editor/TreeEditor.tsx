import { ArrowDown, ArrowUp, Network, Trash2 } from 'lucide-react';
import { useShortcuts } from '../shell/shortcuts';
import { view } from '../state/view';
import { allNodes, partsOf } from '../tree/model';
import type { Mark } from '../tree/NodeCard';
import { TreeGraph } from '../tree/TreeGraph';
import { EmptyState, IconButton } from '../ui/parts';
import { Picker } from '../ui/Picker';
import { slotAt, type OpenDefinition } from './files';
import { problemsOf, useSelection } from './selection';
import { addNode, attach, moveNode, newNode, removePart, shiftPart } from './treeEdits';

export function TreeEditor({ opened }: { opened: OpenDefinition }) {
  const { catalogue, problems } = opened.context;
  const { root, part, node, apply } = useSelection(opened);
  const movable = part === root ? undefined : part;
  const remove = () => apply(movable && removePart(opened.root, movable));
  const shift = (by: 1 | -1) => apply(movable && shiftPart(opened.root, movable, by));
  const parts = allNodes(root).flatMap(partsOf);
  const pickNext = (by: number) =>
    view.set({ picked: parts.at(((part ? parts.indexOf(part) : -1) + by) % parts.length)?.path });
  useShortcuts({
    Delete: remove,
    Backspace: remove,
    'Alt+ArrowUp': () => shift(-1),
    'Alt+ArrowDown': () => shift(1),
    ArrowUp: () => pickNext(-1),
    ArrowDown: () => pickNext(1),
  });

  if (!root) {
    return (
      <EmptyState icon={Network} title="This tree has no root">
        <button onClick={() => slotAt(opened, [...opened.path, 'root']).onChange({ selector: [] })}>
          Add a selector
        </button>
      </EmptyState>
    );
  }
  const messages = problemsOf(root, problems);
  const marks = parts.map(({ id }): [string, Mark] => [id, { picked: id === part?.id, problem: messages.get(id) }]);
  const near = node ?? root;
  const machine = near.stateIndex === undefined ? near : allNodes(root).find(({ children }) => children.includes(near));
  const firstState = machine?.children.find(({ stateIndex }) => stateIndex !== undefined)?.label ?? '';
  const nodeTypes = [...(catalogue.composite ?? []), ...(catalogue.task ?? [])];
  return (
    <>
      <div className="bar-row toolbar">
        <Picker label="Add node" text="Node" choices={nodeTypes} onPick={(type) => apply(addNode(near, type))} />
        <Picker
          label="Add decorator"
          text="Decorator"
          choices={catalogue.decorator ?? []}
          onPick={(type) => apply(attach(opened.root, near, 'decorators', type))}
        />
        <Picker
          label="Add service"
          text="Service"
          choices={catalogue.service ?? []}
          onPick={(type) => apply(attach(opened.root, near, 'services', type))}
        />
        {near.stateIndex !== undefined && (
          <Picker
            label="Add enter node"
            text="Enter"
            choices={nodeTypes}
            onPick={(type) => apply(attach(opened.root, near, 'enter', newNode(type)))}
          />
        )}
        {(near.stateIndex !== undefined || near.type === 'states') && (
          <button onClick={() => apply(attach(opened.root, near, 'to', { state: firstState, result: 'any' }))}>
            Add transition
          </button>
        )}
        <span className="spacer" />
        <IconButton icon={ArrowUp} label="Move up" keys="Alt+↑" disabled={!movable} onClick={() => shift(-1)} />
        <IconButton icon={ArrowDown} label="Move down" keys="Alt+↓" disabled={!movable} onClick={() => shift(1)} />
        <IconButton icon={Trash2} label="Delete the selection" keys="Delete" disabled={!movable} onClick={remove} />
      </div>
      <TreeGraph
        root={root}
        marks={Object.fromEntries(marks)}
        onPick={({ path }) => view.set({ picked: path })}
        onMove={(moved, drop) => apply(moveNode(moved, drop))}
      />
    </>
  );
}
