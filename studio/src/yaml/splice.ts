// The smallest changes to a text: each replaces, adds or removes one entry and leaves every other byte alone.
import { afterIndicator, entryText, flowText, prefersBlock } from './emit';
import type { Collection, Entry, Source } from './source';
import type { Path, Value } from './value';

export function splice(text: string, start: number, end: number, inserted: string): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

function lineEnd(text: string, offset: number): number {
  const end = text.indexOf('\n', offset);
  return end < 0 ? text.length : end;
}

function columnOf(text: string, entry: Entry): number {
  return entry.start - lineStart(text, entry.start);
}

export function beginsLine(text: string, entry: Entry): boolean {
  return text.slice(lineStart(text, entry.start), entry.start).trim() === '';
}

/** The start of an entry's first line, counting the comments directly above it as its own. */
function startWithComments(text: string, entry: Entry): number {
  const comment = `${' '.repeat(columnOf(text, entry))}#`;
  let start = lineStart(text, entry.start);
  while (start > 0 && text.startsWith(comment, lineStart(text, start - 1))) {
    start = lineStart(text, start - 1);
  }
  return start;
}

export function replaceEntry(source: Source, parent: Collection, entry: Entry, path: Path, value: Value): string {
  const { text } = source;
  if (parent.flow || entry.indicatorEnd === undefined) {
    const isLoneKey = typeof entry.step === 'string' && entry.indicatorEnd === undefined;
    const gap = isLoneKey ? ': ' : entry.valueStart === entry.end ? ' ' : '';
    return splice(text, entry.valueStart, entry.end, gap + flowText(value, source.json));
  }
  const wasInline = entry.valueStart < entry.end && entry.collection?.flow !== false;
  if (wasInline && !prefersBlock(value, path)) {
    return splice(text, entry.valueStart, entry.end, flowText(value));
  }
  // A comment after the dash or colon stays on that line.
  const comment = /^[ \t]+#.*/.exec(text.slice(entry.indicatorEnd, entry.valueStart))?.[0] ?? '';
  const inserted = afterIndicator(value, path, columnOf(text, entry)).replace(/$/m, () => comment);
  return splice(text, entry.indicatorEnd, entry.end, inserted);
}

/** Adds an entry before `next`, or else after `last`. `path` is the new entry's. */
export function insertEntry(
  source: Source,
  flow: boolean,
  next: Entry | undefined,
  last: Entry,
  path: Path,
  value: Value,
) {
  const { text } = source;
  const neighbour = next ?? last;
  const column = columnOf(text, neighbour);
  const indent = ' '.repeat(column);
  if (flow) {
    const step = path.at(-1);
    const entry = (typeof step === 'string' ? `${flowText(step, source.json)}: ` : '') + flowText(value, source.json);
    const comma = beginsLine(text, neighbour) ? `,\n${indent}` : ', ';
    return next ? splice(text, next.start, next.start, entry + comma) : splice(text, last.end, last.end, comma + entry);
  }
  const entry = entryText(value, path, column);
  if (!next) {
    const end = lineEnd(text, last.end);
    const blankLine = path.length === 1 && prefersBlock(value, path) ? '\n' : '';
    return splice(text, end, end, `\n${blankLine}${indent}${entry}`);
  }
  if (!beginsLine(text, next)) {
    return splice(text, next.start, next.start, `${entry}\n${indent}`);
  }
  // The comments that open a file are about the file, not about its first entry.
  const start = startWithComments(text, next) || lineStart(text, next.start);
  return splice(text, start, start, `${indent}${entry}\n`);
}

/** Removes one of two or more entries. */
export function removeEntry({ text }: Source, parent: Collection, entry: Entry): string {
  const index = parent.entries.indexOf(entry);
  if (parent.flow) {
    const next = parent.entries[index + 1];
    const previous = parent.entries[index - 1];
    return next ? splice(text, entry.start, next.start, '') : splice(text, previous?.end ?? entry.start, entry.end, '');
  }
  const end = lineEnd(text, entry.end);
  if (!beginsLine(text, entry)) {
    return text.slice(0, entry.start) + text.slice(end).trimStart();
  }
  const start = typeof entry.step === 'number' ? startWithComments(text, entry) : lineStart(text, entry.start);
  return splice(text, start, end + 1, '');
}

/** Puts the lines of a block entry of another text, comments and all, in place of a block entry. */
export function transplantEntry(text: string, entry: Entry, donorText: string, donor: Entry): string {
  const lines = donorText.slice(startWithComments(donorText, donor), lineEnd(donorText, donor.end));
  const oldIndent = new RegExp(`^ {0,${columnOf(donorText, donor)}}(?=.)`, 'gm');
  const moved = lines.replace(oldIndent, ' '.repeat(columnOf(text, entry)));
  return splice(text, lineStart(text, entry.start), lineEnd(text, entry.end), moved);
}
