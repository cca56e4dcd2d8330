// A file's text with the place of each list item and map entry in it.
import { isMap, isNode, isScalar, isSeq, parseDocument, type CST, type ParsedNode } from 'yaml';
import type { Path, Value } from './value';

/** A list item from its dash on, or a map entry from its key on. All numbers are offsets into the text. */
export interface Entry {
  step: string | number;
  start: number;
  keyEnd: number;
  /** Just past the dash or colon. Undefined in a flow list, and for a lone key. */
  indicatorEnd: number | undefined;
  valueStart: number;
  /** Just past the value, before any comment. */
  end: number;
  collection: Collection | undefined;
}

export interface Collection {
  flow: boolean;
  entries: Entry[];
}

export interface Source {
  text: string;
  value: Value;
  /** The first syntax error. A text that has one cannot be edited. */
  error: string | undefined;
  root: Collection | undefined;
  json: boolean;
}

function indicatorEnd(tokens: CST.SourceToken[] | undefined): number | undefined {
  const token = tokens?.find(({ type }) => type === 'seq-item-ind' || type === 'map-value-ind');
  return token && token.offset + 1;
}

function valueSpan(text: string, node: ParsedNode | null, from: number) {
  if (!node || node.range[0] === node.range[1]) {
    return { valueStart: from, end: from, collection: undefined };
  }
  const collection = collectionOf(text, node);
  const [valueStart, valueEnd] = node.range;
  const lastEnd = collection?.flow === false ? collection.entries.at(-1)?.end : undefined;
  return { valueStart, end: lastEnd ?? valueStart + text.slice(valueStart, valueEnd).trimEnd().length, collection };
}

function collectionOf(text: string, node: ParsedNode): Collection | undefined {
  const token = node.srcToken;
  if (isSeq<ParsedNode>(node)) {
    const dashes = token?.type === 'block-seq' ? token.items.flatMap((item) => indicatorEnd(item.start) ?? []) : [];
    const entries = node.items.map((item, step): Entry => {
      const dash = dashes[step];
      const start = dash === undefined ? item.range[0] : dash - 1;
      return { step, start, keyEnd: start, indicatorEnd: dash, ...valueSpan(text, item, dash ?? start) };
    });
    return { flow: token?.type !== 'block-seq', entries };
  }
  // The map in `[a: 1]` has no braces and no token, so it can only be replaced whole.
  if (isMap<ParsedNode, ParsedNode | null>(node) && token) {
    const entries = node.items.map(({ key, value, srcToken }): Entry => {
      const [start, keyEnd] = key.range;
      const colon = indicatorEnd(srcToken?.sep);
      const step = isScalar(key) ? String(key.value) : '';
      return { step, start, keyEnd, indicatorEnd: colon, ...valueSpan(text, value, colon ?? keyEnd) };
    });
    return { flow: token.type !== 'block-map', entries };
  }
  return undefined;
}

export function parseSource(text: string): Source {
  try {
    const document = parseDocument(text, { keepSourceTokens: true, logLevel: 'error' });
    const [error] = document.errors;
    if (error) {
      throw error;
    }
    const root = isNode(document.contents) ? collectionOf(text, document.contents) : undefined;
    return { text, value: document.toJS() as Value, error: undefined, root, json: /^\s*\{\s*"/.test(text) };
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    return { text, value: null, error: message.split('\n')[0], root: undefined, json: false };
  }
}

/** The entry at a path, and the collection that holds it. */
export function findEntry(source: Source, path: Path): { entry: Entry; parent: Collection } | undefined {
  let found: { entry: Entry; parent: Collection } | undefined;
  let parent = source.root;
  for (const step of path) {
    const entry = parent?.entries.find((candidate) => candidate.step === step);
    if (!parent || !entry) {
      return undefined;
    }
    found = { entry, parent };
    parent = entry.collection;
  }
  return found;
}

export function collectionAt(source: Source, path: Path): Collection | undefined {
  return path.length === 0 ? source.root : findEntry(source, path)?.entry.collection;
}

/** The path of the innermost entry at a line and column. Both count from 1, and columns count characters. */
export function pathAt(source: Source, line: number, column: number): Path {
  const lines = source.text.split('\n');
  const lineOffset = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
  const before = Array.from(lines[line - 1] ?? '').slice(0, Math.max(column - 1, 0));
  const offset = lineOffset + before.join('').length;

  const descend = (collection: Collection | undefined): Path => {
    const entry = collection?.entries.find(({ start, end }) => start <= offset && offset <= end);
    return entry ? [entry.step, ...descend(entry.collection)] : [];
  };
  return descend(source.root);
}
