// The plain values that a file holds, and paths into them.

export type Scalar = string | number | boolean | null;
export type Value = Scalar | Value[] | ValueMap;
export interface ValueMap {
  [key: string]: Value | undefined;
}
export type Path = readonly (string | number)[];

export function isMap(value: Value | undefined): value is ValueMap {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function asMap(value: Value | undefined): ValueMap {
  return isMap(value) ? value : {};
}

export function asList(value: Value | undefined): Value[] {
  return Array.isArray(value) ? value : [];
}

/** A scalar as text, and anything else as the empty text. */
export function asText(value: Value | undefined): string {
  return value === undefined || typeof value === 'object' ? '' : String(value);
}

export function entriesOf(map: ValueMap): [string, Value][] {
  return Object.entries(map).filter((entry): entry is [string, Value] => entry[1] !== undefined);
}

export function valueAt(root: Value | undefined, path: Path): Value | undefined {
  return path.reduce<Value | undefined>((value, step) => {
    if (typeof step === 'number') {
      return asList(value)[step];
    }
    return Object.hasOwn(asMap(value), step) ? asMap(value)[step] : undefined;
  }, root);
}

/** A copy of `root` with `value` at `path`. An undefined value removes what is there. */
export function withValueAt(root: Value | undefined, path: Path, value: Value | undefined): Value | undefined {
  const [step, ...rest] = path;
  if (step === undefined) {
    return value;
  }
  const child = withValueAt(valueAt(root, [step]), rest, value);
  if (typeof step === 'string') {
    return Object.fromEntries(entriesOf({ ...asMap(root), [step]: child }));
  }
  const list = asList(root);
  return [...list.slice(0, step), ...(child === undefined ? [] : [child]), ...list.slice(step + 1)];
}

export function sameValue(a: Value | undefined, b: Value | undefined): boolean {
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => sameValue(item, b[index]));
  }
  if (isMap(a) && isMap(b)) {
    const entries = entriesOf(a);
    return entries.length === entriesOf(b).length && entries.every(([key, item]) => sameValue(item, valueAt(b, [key])));
  }
  return a === b || Object.is(a, b);
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.length <= path.length && prefix.every((step, index) => step === path[index]);
}

export function samePath(a: Path, b: Path): boolean {
  return a.length === b.length && startsWith(a, b);
}

export function pathId(path: Path): string {
  return JSON.stringify(path);
}
