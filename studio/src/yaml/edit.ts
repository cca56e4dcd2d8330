// Edits by path. Each takes a text and returns one that differs only where the values do.
import { spliced } from '../lists';
import { blockText, flowText } from './emit';
import { collectionAt, findEntry, parseSource, type Source } from './source';
import { beginsLine, insertEntry, removeEntry, replaceEntry, splice, transplantEntry } from './splice';
import { asList, entriesOf, isMap, sameValue, startsWith, valueAt, withValueAt } from './value';
import type { Path, Value, ValueMap } from './value';

export type Edit = (text: string) => string;

function parseValid(text: string): Source {
  const source = parseSource(text);
  if (source.error !== undefined) {
    throw new Error(`Make this change in the YAML view. ${source.error}`);
  }
  return source;
}

function replaceRoot(source: Source, value: Value): Source {
  const first = source.root?.entries[0];
  const last = source.root?.entries.at(-1);
  const text = blockText(value, [], 0);
  if (source.root?.flow) {
    return parseValid(`${flowText(value, source.json)}\n`);
  }
  if (first && last) {
    return parseValid(splice(source.text, first.start, last.end, text));
  }
  return parseValid(`${source.text}${/[^\n]$/.test(source.text) ? '\n' : ''}${text}\n`);
}

function replace(source: Source, path: Path, value: Value): Source {
  const found = findEntry(source, path);
  return found ? parseValid(replaceEntry(source, found.parent, found.entry, path, value)) : replaceRoot(source, value);
}

function insert(source: Source, path: Path, index: number, step: string | number, value: Value): Source {
  const collection = collectionAt(source, path);
  const last = collection?.entries.at(-1);
  if (collection && last) {
    return parseValid(insertEntry(source, collection.flow, collection.entries[index], last, [...path, step], value));
  }
  const items = asList(valueAt(source.value, path));
  const grown = typeof step === 'string' ? { [step]: value } : [...items.slice(0, index), value, ...items.slice(index)];
  return update(source, path, grown);
}

function remove(source: Source, path: Path): Source {
  const found = findEntry(source, path);
  if (found && found.parent.entries.length > 1) {
    return parseValid(removeEntry(source, found.parent, found.entry));
  }
  const parent = path.slice(0, -1);
  return update(source, parent, withValueAt(valueAt(source.value, parent), path.slice(-1), undefined) ?? null);
}

function updateMap(start: Source, path: Path, old: ValueMap, wanted: ValueMap): Source {
  let source = start;
  let index = 0;
  // A new key goes after the key that precedes it in `wanted`. Old keys go last, so the map is never empty.
  for (const [key, value] of entriesOf(wanted)) {
    const isNew = valueAt(old, [key]) === undefined;
    source = isNew ? insert(source, path, index, key, value) : update(source, [...path, key], value);
    index = (collectionAt(source, path)?.entries.findIndex(({ step }) => step === key) ?? 0) + 1;
  }
  const dropped = Object.keys(old).filter((key) => valueAt(wanted, [key]) === undefined);
  return dropped.reduce((current, key) => remove(current, [...path, key]), source);
}

function updateList(start: Source, path: Path, old: Value[], wanted: Value[]): Source {
  let tail = 0;
  while (tail < Math.min(old.length, wanted.length) && sameValue(old.at(-1 - tail), wanted.at(-1 - tail))) {
    tail++;
  }
  let source = start;
  const oldCount = old.length - tail;
  for (const [index, value] of wanted.slice(0, wanted.length - tail).entries()) {
    source = index < oldCount ? update(source, [...path, index], value) : insert(source, path, index, index, value);
  }
  for (let index = oldCount - 1; index >= wanted.length - tail; index--) {
    source = remove(source, [...path, index]);
  }
  return source;
}

/** Makes the text hold `wanted` at a path, by changing the fewest entries. */
function update(source: Source, path: Path, wanted: Value): Source {
  const old = valueAt(source.value, path);
  if (sameValue(old, wanted)) {
    return source;
  }
  if (path.length > 0 && !findEntry(source, path)) {
    const parent = path.slice(0, -1);
    return update(source, parent, withValueAt(valueAt(source.value, parent), path.slice(-1), wanted) ?? null);
  }
  if (collectionAt(source, path)?.entries.length) {
    if (isMap(old) && isMap(wanted) && entriesOf(wanted).length > 0) {
      return updateMap(source, path, old, wanted);
    }
    if (Array.isArray(old) && Array.isArray(wanted) && wanted.length > 0) {
      return updateList(source, path, old, wanted);
    }
  }
  return replace(source, path, wanted);
}

/** Runs an edit on plain newlines, and gives a file with Windows line ends its own back. */
function editing(change: (source: Source) => Source): Edit {
  return (text) => {
    const windows = text.includes('\r\n') && !/(?<!\r)\n/.test(text);
    const edited = change(parseValid(windows ? text.replaceAll('\r\n', '\n') : text)).text;
    return windows ? edited.replaceAll('\n', '\r\n') : edited;
  };
}

/** Sets the value at a path, with any maps that lead to it. An undefined value removes it. */
export function setValue(path: Path, value: Value | undefined): Edit {
  return editing((source) => {
    if (value === undefined) {
      return valueAt(source.value, path) === undefined ? source : remove(source, path);
    }
    const edited = update(source, path, value);
    if (!sameValue(valueAt(edited.value, path), value)) {
      throw new Error('Make this change in the YAML view.');
    }
    return edited;
  });
}

export function insertValue(list: Path, index: number, value: Value): Edit {
  return editing((source) => insert(source, list, index, index, value));
}

export function renameKey(path: Path, name: string): Edit {
  return editing((source) => {
    const entry = findEntry(source, path)?.entry;
    if (!entry || valueAt(source.value, [...path.slice(0, -1), name]) !== undefined) {
      throw new Error(`The name "${name}" is taken.`);
    }
    return parseValid(splice(source.text, entry.start, entry.keyEnd, flowText(name, source.json)));
  });
}

/** Where a path points once the list item at `removed` is gone. */
export function afterRemoval(path: Path, removed: Path): Path {
  const depth = removed.length - 1;
  const step = path[depth];
  const shifts = startsWith(path, removed.slice(0, -1)) && typeof step === 'number' && step > Number(removed[depth]);
  return shifts ? spliced(path, depth, 1, step - 1) : path;
}

/** Moves a list item, with its comments, to just before the item that is now at `index` of a list. */
export function moveValue(from: Path, list: Path, index: number): Edit {
  return editing((source) => {
    const value = valueAt(source.value, from);
    if (value === undefined || startsWith(list, from)) {
      throw new Error('A node cannot move into itself.');
    }
    const to = afterRemoval([...list, index], from);
    const toIndex = Number(to.at(-1));
    const moved = insert(remove(source, from), to.slice(0, -1), toIndex, toIndex, value);
    const donor = findEntry(source, from);
    const target = findEntry(moved, to);
    if (donor?.parent.flow !== false || target?.parent.flow !== false) {
      return moved;
    }
    const ownLines = beginsLine(source.text, donor.entry) && beginsLine(moved.text, target.entry);
    return ownLines ? parseValid(transplantEntry(moved.text, target.entry, source.text, donor.entry)) : moved;
  });
}

export function inOrder(...edits: Edit[]): Edit {
  return (text) => edits.reduce((current, edit) => edit(current), text);
}
