// The structural edits of a tree. Each also says where the part that it added or moved ends up.
import { spliced } from '../lists';
import { withRenamed } from '../forms/items';
import type { Drop } from '../tree/layout';
import { COMPOSITES, typeOf, type Part, type TreeNode } from '../tree/model';
import { afterRemoval, inOrder, insertValue, moveValue, setValue, type Edit } from '../yaml/edit';
import { asList, entriesOf, isMap, valueAt, type Path, type Value, type ValueMap } from '../yaml/value';

export interface TreeEdit {
  edit: Edit;
  picked: Path | undefined;
}

/** The fields that lead a node, in the order in which people write them. */
const LEADING = ['name', 'weight', 'interruptible', 'decorators', 'services', 'enter', 'to'];

function spelledOut(node: Value | undefined): ValueMap {
  return isMap(node) ? node : { [typeOf(node)]: {} };
}

/** A node with one of those fields set. A new one goes before the node's type. */
export function withNodeField(node: Value | undefined, field: string, value: Value | undefined): ValueMap {
  const entries = entriesOf(spelledOut(node));
  const present = entries.findIndex(([name]) => name === field);
  const place =
    present >= 0
      ? present
      : entries.findLastIndex(([name]) => LEADING.slice(0, LEADING.indexOf(field)).includes(name)) + 1;
  const added: [string, Value][] = value === undefined ? [] : [[field, value]];
  return Object.fromEntries(spliced(entries, place, present >= 0 ? 1 : 0, ...added));
}

/** A composite keeps its children when its type changes. Anything else starts from the new type's defaults. */
export function withType(item: Value | undefined, type: string): Value {
  const old = typeOf(item);
  const whole = withRenamed(spelledOut(item), old, type, COMPOSITES.includes(type) ? asList(valueAt(item, [old])) : {});
  return Object.keys(whole).length > 1 || COMPOSITES.includes(type) ? whole : type;
}

function placeOf({ target, where }: Drop): { list: Path; index: number } {
  if (where === 'inside') {
    return {
      list: [...target.path, target.type],
      index: target.children.filter(({ path }) => path.at(-2) === target.type).length,
    };
  }
  return { list: target.path.slice(0, -1), index: Number(target.path.at(-1)) + (where === 'after' ? 1 : 0) };
}

export function newNode(type: string): Value {
  return COMPOSITES.includes(type) ? { [type]: [] } : type;
}

/** Adds a node as the last child of a composite, or after a task. */
export function addNode(near: TreeNode, type: string): TreeEdit {
  const { list, index } = placeOf({ target: near, where: near.sort === 'composite' ? 'inside' : 'after' });
  const node = newNode(type);
  return {
    edit: insertValue(list, index, list.at(-1) === 'states' ? withNodeField(node, 'name', `state_${index + 1}`) : node),
    picked: [...list, index],
  };
}

export function moveNode(node: Part, drop: Drop): TreeEdit {
  const { list, index } = placeOf(drop);
  return { edit: moveValue(node.path, list, index), picked: afterRemoval([...list, index], node.path) };
}

/** Adds a decorator, a service, a transition or an `enter` node to the end of a node's list. */
export function attach(file: Value, node: TreeNode, list: string, item: Value): TreeEdit {
  const items = asList(valueAt(file, [...node.path, list]));
  const edit = setValue(node.path, withNodeField(valueAt(file, node.path), list, [...items, item]));
  return { edit, picked: [...node.path, list, items.length] };
}

/** Removes a part. The last decorator or service takes its list along. */
export function removePart(file: Value, { path, sort }: Part): TreeEdit {
  const list = path.slice(0, -1);
  const isLast =
    ((sort !== 'task' && sort !== 'composite') || list.at(-1) === 'enter') && asList(valueAt(file, list)).length === 1;
  return { edit: setValue(isLast ? list : path, undefined), picked: path.slice(0, -2) };
}

/** Moves a node into a composite, or a decorator or service onto another node. */
export function movePartTo(file: Value, part: Part, target: TreeNode): TreeEdit {
  if (part.sort === 'task' || part.sort === 'composite') {
    return moveNode(part, { target, where: 'inside' });
  }
  const attached = attach(file, target, String(part.path.at(-2)), valueAt(file, part.path) ?? null);
  return { edit: inOrder(attached.edit, removePart(file, part).edit), picked: attached.picked };
}

/** Swaps a part with its neighbour, if it has one on that side. */
export function shiftPart(file: Value, { path }: Part, by: 1 | -1): TreeEdit | undefined {
  const list = path.slice(0, -1);
  const index = Number(path.at(-1)) + by;
  const hasNeighbour = index >= 0 && index < asList(valueAt(file, list)).length;
  return hasNeighbour
    ? { edit: moveValue(path, list, by > 0 ? index + 1 : index), picked: [...list, index] }
    : undefined;
}
