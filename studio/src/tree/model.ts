// A tree as written in a file, read into nodes. The live view and the editor draw the same model.
import { COMPOSITES, flowText } from '../yaml/emit';
import { asList, asMap, asText, entriesOf, isMap, pathId, valueAt } from '../yaml/value';
import type { Path, Value, ValueMap } from '../yaml/value';

export { COMPOSITES };
/** What a node may hold beside its type. */
const NODE_FIELDS = ['name', 'icon', 'decorators', 'services', 'weight', 'interruptible', 'to', 'enter'];
/** A file may describe a tree far too large to draw, through subtrees that each use the next one twice. */
const MAX_ELEMENTS = 16384;

export type PartSort = 'composite' | 'task' | 'decorator' | 'service' | 'transition';

/** A node, or one of its decorators, services or transitions. */
export interface Part {
  id: string;
  path: Path;
  sort: PartSort;
  type: string;
  /** Its options on one line. */
  summary: string;
  /** Its execution index (B10). */
  index: number;
}

export interface TreeNode extends Part {
  /** Its name, or else its type. */
  label: string;
  decorators: Part[];
  services: Part[];
  transitions: Part[];
  /** A state's `enter` nodes come first. */
  children: TreeNode[];
  /** For a state, which is drawn as one with its node: its own execution index (S1). */
  stateIndex?: number;
  /** How many nodes under it are folded away. */
  folded?: number;
}

/** The type of an item or node: a bare name, or the key that stands for it. */
export function typeOf(value: Value | undefined): string {
  const keys = Object.keys(asMap(value));
  const key = keys.find((name) => COMPOSITES.includes(name)) ?? keys.find((name) => !NODE_FIELDS.includes(name));
  return key ?? (keys.includes('enter') ? 'enter' : asText(value));
}

export function summaryOf(item: Value | undefined): string {
  const options = valueAt(item, [typeOf(item)]);
  if (!isMap(options)) {
    return options === undefined || options === null ? '' : typeof options === 'string' ? options : flowText(options);
  }
  const words = entriesOf(options).map(([name, value], index) => {
    const text = typeof value === 'string' ? value : flowText(value);
    return value === true ? name : index === 0 || name === 'op' || name === 'value' ? text : `${name} ${text}`;
  });
  return words.join(' · ');
}

interface Walk {
  count: number;
  /** The definitions that `run_tree` is replaced from, or undefined to leave it a task. */
  definitions: ValueMap | undefined;
}

/**
 * A node's text, followed by the root of each tree that a `run_tree` puts in its place (B58). `inside` holds the trees
 * around the node, and gains those.
 */
function layersOf(walk: Walk, value: Value | undefined, path: Path, inside: Set<string>) {
  const layers = [{ value, path }];
  for (let top = value; walk.definitions && typeOf(top) === 'run_tree';) {
    const options = valueAt(top, ['run_tree']);
    const tree = asText(isMap(options) ? options.tree : options);
    top = valueAt(walk.definitions, ['trees', tree, 'root']);
    if (top === undefined || inside.has(tree)) {
      break;
    }
    inside.add(tree);
    layers.push({ value: top, path: [...path, ...inside] });
  }
  return layers;
}

function stateNames(list: Value | undefined): string[] {
  return asList(list).map((state) => asText(valueAt(state, ['name'])));
}

function transitionSummary(transition: Value | undefined): string {
  const words = entriesOf(asMap(transition)).map(([name, value]) => {
    const text = typeof value === 'string' ? value : flowText(value);
    return name === 'state' ? text : `${name} ${text}`;
  });
  return words.join(' · ');
}

/** `siblings` are the names of the states that the node is one of, if it is a state. */
function readNode(
  walk: Walk,
  written: Value | undefined,
  writtenPath: Path,
  around: Set<string>,
  siblings?: string[],
): TreeNode {
  const inside = new Set(around);
  const layers = layersOf(walk, written, writtenPath, inside);
  const { value, path } = layers.at(-1) ?? { value: written, path: writtenPath };
  const part = (sort: PartSort, item: Value | undefined, at: Path): Part => {
    const [type, summary] = sort === 'transition' ? ['to', transitionSummary(item)] : [typeOf(item), summaryOf(item)];
    return { id: pathId(at), path: at, sort, type, summary, index: walk.count++ };
  };
  const attached = (sort: PartSort, list: string, from: typeof layers, keeps: (item: Value) => boolean = () => true) =>
    from.flatMap((layer) =>
      asList(valueAt(layer.value, [list])).flatMap((item, index) =>
        keeps(item) ? [part(sort, item, [...layer.path, list, index])] : [],
      ),
    );
  const nodesIn = (list: Value | undefined, at: Path, outer: Set<string>, names?: string[]) =>
    walk.count < MAX_ELEMENTS
      ? asList(list).map((child, index) => readNode(walk, child, [...at, index], outer, names))
      : [];

  const type = typeOf(value);
  const isComposite = COMPOSITES.includes(type);
  const names = type === 'states' ? stateNames(valueAt(value, [type])) : undefined;
  // A state that is itself `states` shares its `to` with that composite (S13).
  const isShared = siblings !== undefined && layers.length === 1;
  const leadsInwards = (item: Value) => {
    const target = asText(valueAt(item, ['state']));
    return isShared && (names ?? []).includes(target) && !siblings.includes(target);
  };

  const ofState = siblings ? layers.slice(0, 1) : [];
  const stateIndex = siblings && { stateIndex: walk.count++ };
  const services = attached('service', 'services', ofState);
  const transitions = attached('transition', 'to', ofState, (item) => !leadsInwards(item));
  const entering = siblings ? nodesIn(valueAt(written, ['enter']), [...writtenPath, 'enter'], around) : [];

  const decorators = attached('decorator', 'decorators', layers);
  const own = part(isComposite ? 'composite' : 'task', isComposite ? type : value, path);
  services.push(...attached('service', 'services', layers.slice(ofState.length)));
  if (names) {
    transitions.push(...attached('transition', 'to', layers.slice(-1), (item) => !isShared || leadsInwards(item)));
  }
  const children = [
    ...entering.map((node) => ({ ...node, label: `enter: ${node.label}` })),
    ...(isComposite ? nodesIn(valueAt(value, [type]), [...path, type], inside, names) : []),
  ];
  const label = layers.map((layer) => asText(valueAt(layer.value, ['name']))).find(Boolean) ?? type;
  return { ...own, ...stateIndex, label, decorators, services, transitions, children };
}

function readTree(file: Value | undefined, name: string, definitions: ValueMap | undefined): TreeNode | undefined {
  const path = ['trees', name, 'root'];
  const root = valueAt(file, path);
  return root === undefined || root === null
    ? undefined
    : readNode({ count: 0, definitions }, root, path, new Set([name]));
}

/** A tree as its file has it. Its parts' paths lead into that file. */
export function writtenTree(file: Value | undefined, name: string): TreeNode | undefined {
  return readTree(file, name, undefined);
}

/** A tree as an agent runs it, with its subtrees in place. */
export function runningTree(definitions: ValueMap, name: string): TreeNode | undefined {
  return readTree(definitions, name, definitions);
}

export function allNodes(node: TreeNode | undefined): TreeNode[] {
  return node ? [node, ...node.children.flatMap(allNodes)] : [];
}

/** The tree without what lies under the nodes that are not open. The root always is. */
export function foldedTree(root: TreeNode, isOpen: (node: TreeNode) => boolean): TreeNode {
  const fold = (node: TreeNode): TreeNode =>
    isOpen(node) ? foldedTree(node, isOpen) : { ...node, children: [], folded: allNodes(node).length - 1 };
  return { ...root, children: root.children.map(fold) };
}

export function partsOf(node: TreeNode): Part[] {
  return [...node.decorators, node, ...node.services, ...node.transitions];
}
