// Breakpoints stop playback in the step in which an agent enters a node or one of its keys changes.
import type { EntityId } from '../api/protocol';
import { allNodes, runningTree } from '../tree/model';
import type { ValueMap } from '../yaml/value';
import { Store } from './store';

export interface Breakpoint {
  agent: EntityId;
  agentName: string;
  /** The key's name, or the node's label. */
  label: string;
  node?: { tree: string; id: string };
}

export const breakpoints = new Store<{ list: Breakpoint[] }>({ list: [] });

export function sameBreakpoint(a: Breakpoint, b: Breakpoint): boolean {
  return a.agent === b.agent && a.label === b.label && a.node?.tree === b.node?.tree && a.node?.id === b.node?.id;
}

export function toggleBreakpoint(breakpoint: Breakpoint): void {
  const { list } = breakpoints.state;
  const others = list.filter((other) => !sameBreakpoint(other, breakpoint));
  breakpoints.set({ list: others.length < list.length ? others : [...list, breakpoint] });
}

/** The breakpoint's node. An edit may have moved it, and then its label finds it. */
export function nodeOf({ node, label }: Breakpoint, definitions: ValueMap) {
  const namesakes = allNodes(node && runningTree(definitions, node.tree)).filter((other) => other.label === label);
  return namesakes.find(({ id }) => id === node?.id) ?? namesakes[0];
}

/** Keeps each breakpoint on its node through a change of definitions, and drops those whose node is gone. */
export function followNodes(definitions: ValueMap): void {
  const list = breakpoints.state.list.flatMap((breakpoint) => {
    const id = nodeOf(breakpoint, definitions)?.id;
    return !breakpoint.node ? [breakpoint] : id ? [{ ...breakpoint, node: { ...breakpoint.node, id } }] : [];
  });
  breakpoints.set({ list });
}

export function breakpointForServer(breakpoint: Breakpoint, definitions: ValueMap) {
  const { agent, label, node } = breakpoint;
  return node ? { agent, tree: node.tree, index: nodeOf(breakpoint, definitions)?.index ?? -1 } : { agent, key: label };
}
