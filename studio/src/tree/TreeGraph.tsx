import { Background, Controls, ReactFlow, ReactFlowProvider, useReactFlow, useStore } from '@xyflow/react';
import { Position, type Edge, type NodeHandle, type XYPosition } from '@xyflow/react';
import { useEffect, useMemo, useState } from 'react';
import { dropAt, layOut, type Card, type Drop } from './layout';
import type { TreeNode } from './model';
import { Cards, NodeCard, type CardContext, type CardNode } from './NodeCard';

interface Props extends Omit<CardContext, 'drop'> {
  root: TreeNode;
  /** Makes the nodes draggable. */
  onMove?: (node: TreeNode, drop: Drop) => void;
}

const NODE_TYPES = { card: NodeCard };
const FIT = { padding: 0.04, maxZoom: 1.1 };

/** Sizes and handles are given, so that React Flow has nothing to measure before it draws. */
function flowNode({ node, x, y, width, height }: Card): CardNode {
  const handles: NodeHandle[] = [
    { type: 'target', position: Position.Left, x: 0, y: height / 2, width: 1, height: 1 },
    { type: 'source', position: Position.Right, x: width, y: height / 2, width: 1, height: 1 },
  ];
  const size = { width, height };
  return { id: node.id, type: 'card', position: { x, y }, data: { node }, handles, measured: size, ...size };
}

function Graph({ root, marks, onPick, onUnfold, onBreakpoint, onMove }: Props) {
  const flow = useReactFlow();
  const cards = useMemo(() => layOut(root), [root]);
  const placed = useMemo(() => cards.map(flowNode), [cards]);
  const [drag, setDrag] = useState<{ id: string; position: XYPosition; drop: Drop | undefined }>();

  const nodes = useMemo(
    () => placed.map((node) => (node.id === drag?.id ? { ...node, position: drag.position, zIndex: 1 } : node)),
    [placed, drag],
  );
  const edges = useMemo(() => {
    const edge = (parent: TreeNode, { id }: TreeNode): Edge => {
      return { id, source: parent.id, target: id, className: marks[id]?.state ? 'active' : '' };
    };
    return cards.flatMap(({ node }) => node.children.map((child) => edge(node, child)));
  }, [cards, marks]);
  const context = useMemo(
    () => ({ marks, onPick, onUnfold, onBreakpoint, drop: drag?.drop }),
    [marks, onPick, onUnfold, onBreakpoint, drag],
  );

  const paneSize = useStore(({ width, height }) => `${width} ${height}`);
  // The whole tree stays in view as it changes, until the user pans or zooms.
  const [steeredIn, setSteeredIn] = useState<string>();
  const fits = steeredIn !== root.id;
  const outline = cards.map(({ x, y }) => `${x} ${y}`).join();
  useEffect(() => {
    if (fits) {
      void flow.fitView(FIT);
    }
  }, [flow, fits, paneSize, outline]);
  const steer = () => setSteeredIn(root.id);

  const dropFor = (event: MouseEvent | TouchEvent, { data }: CardNode) => {
    const pointer = 'changedTouches' in event ? event.changedTouches[0] : event;
    return pointer && dropAt(cards, data.node, flow.screenToFlowPosition({ x: pointer.clientX, y: pointer.clientY }));
  };

  return (
    <Cards.Provider value={context}>
      <ReactFlow<CardNode>
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        colorMode="dark"
        minZoom={0.1}
        nodeDragThreshold={4}
        nodesDraggable={onMove !== undefined}
        nodesConnectable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        zoomOnDoubleClick={false}
        deleteKeyCode={null}
        panActivationKeyCode={null}
        attributionPosition="bottom-left"
        onMove={(event) => event && steer()}
        onNodeDrag={(event, node) => setDrag({ id: node.id, position: node.position, drop: dropFor(event, node) })}
        onNodeDragStop={(event, node) => {
          const drop = dropFor(event, node);
          setDrag(undefined);
          if (drop) {
            onMove?.(node.data.node, drop);
          }
        }}
      >
        <Background gap={20} size={1} />
        <Controls
          showInteractive={false}
          position="top-left"
          orientation="horizontal"
          fitViewOptions={FIT}
          onZoomIn={steer}
          onZoomOut={steer}
          onFitView={() => setSteeredIn(undefined)}
        />
      </ReactFlow>
    </Cards.Provider>
  );
}

export function TreeGraph(props: Props) {
  return (
    <div className="graph">
      <ReactFlowProvider>
        <Graph {...props} />
      </ReactFlowProvider>
    </div>
  );
}
