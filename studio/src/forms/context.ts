import { createContext, useContext } from 'react';
import type { Catalogue, Option, Problem } from '../api/protocol';
import { asMap, asText, entriesOf, isMap, valueAt, type Path, type Value, type ValueMap } from '../yaml/value';

export interface PlacedProblem extends Problem {
  path: Path;
}

/** What every field of a form may need to know. */
export interface FormContext {
  catalogue: Catalogue;
  /** The sections of all files, merged. */
  definitions: ValueMap;
  /** The schema whose keys to offer. With none, those of all schemas are offered. */
  schema: string;
  /** Those of the file being edited. */
  problems: PlacedProblem[];
}

export const Forms = createContext<FormContext>({ catalogue: {}, definitions: {}, schema: '', problems: [] });

export const useForms = () => useContext(Forms);

/** A value in a file. Undefined is a value that is left out. */
export interface Slot {
  path: Path;
  value: Value | undefined;
  onChange: (value: Value | undefined) => void;
}

export interface FieldProps extends Slot {
  option: Option;
}

/** The keys of a schema and of its ancestors that have one of the types, or any type if none is given. */
export function keysOf({ definitions, schema }: FormContext, types: string[]): string[] {
  const schemas = asMap(definitions.schemas);
  const names = new Set(schema === '' ? Object.keys(schemas) : [schema]);
  for (const name of names) {
    names.add(asText(valueAt(schemas, [name, 'parent'])));
  }
  const keys = [...names].flatMap((name) => entriesOf(asMap(valueAt(schemas, [name, 'keys']))));
  const fits = ([, key]: [string, Value]) => types.length === 0 || types.includes(asText(isMap(key) ? key.type : key));
  return [...new Set([...keys, ['self', 'entity'] as [string, Value]].filter(fits).map(([name]) => name))];
}
