import { Handle, Position, type Node, type NodeProps } from '@xyflow/react';
import {
  ArrowDownWideNarrow,
  ArrowRight,
  CircleAlert,
  Columns2,
  Diamond,
  Dices,
  Play,
  RefreshCw,
  Split,
  Workflow,
  Zap,
} from 'lucide-react';
import { createContext, useContext } from 'react';
import type { Drop } from './layout';
import { partsOf, type Part, type TreeNode } from './model';

/** How one part looks at the moment. */
export interface Mark {
  state?: 'active' | 'running' | 'aborting' | 'relevant';
  /** An observing decorator's last result. */
  observed?: boolean;
  abort?: 'asked' | 'ended';
  picked?: boolean;
  breakpoint?: boolean;
  problem?: string;
}

export interface CardContext {
  marks: Record<string, Mark | undefined>;
  drop?: Drop | undefined;
  onPick?: ((part: Part) => void) | undefined;
  onUnfold?: ((node: TreeNode) => void) | undefined;
  onBreakpoint?: ((node: TreeNode) => void) | undefined;
}

export const Cards = createContext<CardContext>({ marks: {} });

export type CardNode = Node<{ node: TreeNode }, 'card'>;

const COMPOSITE_ICONS = new Map([
  ['selector', Split],
  ['sequence', ArrowDownWideNarrow],
  ['random_selector', Dices],
  ['random_sequence', Dices],
  ['states', Workflow],
]);
const SORT_ICONS = { composite: Columns2, task: Play, decorator: Diamond, service: RefreshCw, transition: ArrowRight };

function Row({ part, node }: { part: Part; node: TreeNode }) {
  const { marks, onPick, onBreakpoint } = useContext(Cards);
  const mark = marks[part.id] ?? {};
  const isNode = part === node;
  const Icon = (isNode ? COMPOSITE_ICONS.get(part.type) : undefined) ?? SORT_ICONS[part.sort];
  const label = isNode ? node.label : part.type;
  const detail = label === part.type ? part.summary : `${part.type} ${part.summary}`;
  return (
    <div
      className={`part ${part.sort}`}
      title={mark.problem ?? `${label} ${detail}`}
      data-label={label}
      data-state={mark.state}
      data-abort={mark.abort}
      data-picked={mark.picked}
      data-problem={mark.problem}
      onClick={() => onPick?.(part)}
    >
      <Icon size={isNode ? 13 : 11} />
      <b>{label}</b>
      <span>{detail}</span>
      {mark.abort && <Zap size={12} className="abort-mark" aria-label={`last abort: ${mark.abort}`} />}
      {mark.observed !== undefined && <i data-true={mark.observed}>{String(mark.observed)}</i>}
      {mark.problem !== undefined && <CircleAlert size={13} className="problem-mark" />}
      {isNode && onBreakpoint && (
        <button
          className="breakpoint"
          aria-label={`Break on ${label}`}
          title="Stop when this node is entered"
          aria-pressed={mark.breakpoint ?? false}
          onClick={() => onBreakpoint(node)}
        />
      )}
    </div>
  );
}

export function NodeCard({ data: { node } }: NodeProps<CardNode>) {
  const { marks, drop, onUnfold } = useContext(Cards);
  return (
    <>
      <div
        className="card"
        data-state={marks[node.id]?.state}
        data-drop={drop?.target === node ? drop.where : undefined}
      >
        <Handle type="target" position={Position.Left} isConnectable={false} />
        {partsOf(node).map((part) => (
          <Row key={part.id} part={part} node={node} />
        ))}
        <Handle type="source" position={Position.Right} isConnectable={false} />
      </div>
      {Boolean(node.folded) && (
        <button
          className="unfold"
          aria-label={`Unfold ${node.label}`}
          title="Show the nodes under it"
          onClick={() => onUnfold?.(node)}
        >
          +{node.folded}
        </button>
      )}
    </>
  );
}
