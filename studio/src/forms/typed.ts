import { parseSource } from '../yaml/source';
import type { Value } from '../yaml/value';

/** What the user typed, read as YAML. A faulty text stays a text, and the server then says what it wanted. */
export function parseTyped(text: string): Value {
  const { value, error } = parseSource(text);
  return error === undefined && (value !== null || text === 'null') ? value : text;
}
