// The open files as values, and the definitions in them.
import { useMemo } from 'react';
import type { OpenFile } from '../api/protocol';
import type { FormContext, PlacedProblem } from '../forms/context';
import { freeName } from '../forms/items';
import { applyEdit, drafts } from '../state/drafts';
import { useStore } from '../state/store';
import { openInEditor, view, type Opened } from '../state/view';
import { setValue } from '../yaml/edit';
import { parseSource, pathAt, type Source } from '../yaml/source';
import { asMap, asText, valueAt, type Value } from '../yaml/value';

export interface SectionInfo {
  name: string;
  title: string;
  /** The option table of one definition, which is also what one is called. */
  table: string;
  fresh: Value;
}

/** The sections that hold named definitions. */
export const SECTIONS: SectionInfo[] = [
  { name: 'trees', title: 'Trees', table: 'tree', fresh: { root: { selector: [] } } },
  { name: 'archetypes', title: 'Archetypes', table: 'archetype', fresh: {} },
  { name: 'behaviors', title: 'Behaviors', table: 'behavior', fresh: {} },
  { name: 'queries', title: 'Queries', table: 'query', fresh: { generator: 'grid' } },
  { name: 'schemas', title: 'Schemas', table: 'schema', fresh: {} },
  { name: 'agents', title: 'Agents', table: 'agent', fresh: {} },
  { name: 'routes', title: 'Routes', table: 'route', fresh: [[0, 0, 0]] },
  { name: 'declare', title: 'Declared nodes', table: 'declaration', fresh: { is: 'task' } },
];

const parsed = new Map<string, Source>();

export function sourceOf({ path, text }: OpenFile): Source {
  const known = parsed.get(path);
  const source = known?.text === text ? known : parseSource(text);
  parsed.set(path, source);
  return source;
}

export function definitionsIn(files: OpenFile[], section: string): Opened[] {
  return files.flatMap((file) =>
    Object.keys(asMap(valueAt(sourceOf(file).value, [section]))).map((name) => ({
      file: file.path,
      path: [section, name],
    })),
  );
}

/** Opens a section that has no named parts, in the file that has it or else in the scene's own. */
export function editSection(section: string): void {
  const { files } = drafts.state;
  const file = files.find((other) => valueAt(sourceOf(other).value, [section]) !== undefined) ?? files[0];
  openInEditor({ file: file?.path ?? '', path: [section] });
}

export function editDefinition(section: string, name: string): void {
  const opened = definitionsIn(drafts.state.files, section).find(({ path }) => path[1] === name);
  if (opened) {
    openInEditor(opened);
  }
}

/** Adds a definition beside the last of its section, or else to the scene's own file. */
export function addDefinition({ name: section, table, fresh }: SectionInfo): void {
  const { files } = drafts.state;
  const others = definitionsIn(files, section);
  const file = others.at(-1)?.file ?? files[0]?.path ?? '';
  const path = [
    section,
    freeName(
      table,
      others.map((other) => String(other.path[1])),
    ),
  ];
  const isBlank = files.some((other) => other.path === file && sourceOf(other).value === null);
  if (applyEdit(file, (text) => setValue(path, fresh)(isBlank ? setValue(['wits'], 1)(text) : text))) {
    openInEditor({ file, path });
  }
}

export function usePlacedProblems(): PlacedProblem[] {
  const files = useStore(drafts, (state) => state.files);
  const problems = useStore(drafts, (state) => state.problems);
  return useMemo(
    () =>
      problems.map((problem) => {
        const file = files.find(({ path }) => path === problem.file);
        return { ...problem, path: file ? pathAt(sourceOf(file), problem.line, problem.column) : [] };
      }),
    [files, problems],
  );
}

/** The open definition, with its file's value and what its forms need. Undefined if it is gone, as after an undo. */
export function useOpened() {
  const files = useStore(drafts, (state) => state.files);
  const catalogue = useStore(drafts, (state) => state.catalogue);
  const opened = useStore(view, (state) => state.opened);
  const problems = usePlacedProblems();
  return useMemo(() => {
    const file = files.find(({ path }) => path === opened?.file);
    const root = file && sourceOf(file).value;
    if (!opened || root === undefined || (opened.path.length > 1 && valueAt(root, opened.path) === undefined)) {
      return undefined;
    }
    const merged = (section: string) =>
      Object.assign({}, ...files.map((other) => asMap(valueAt(sourceOf(other).value, [section])))) as Value;
    const context: FormContext = {
      catalogue,
      definitions: Object.fromEntries(SECTIONS.map(({ name }) => [name, merged(name)])),
      schema: asText(valueAt(root, [...opened.path, 'schema'])),
      problems: problems.filter((problem) => problem.file === opened.file),
    };
    return { ...opened, root, context, section: String(opened.path[0]), name: asText(opened.path[1]) };
  }, [files, catalogue, opened, problems]);
}

export type OpenDefinition = NonNullable<ReturnType<typeof useOpened>>;

/** The slot of a form that edits the value at a path of the open file. */
export function slotAt({ file, root }: OpenDefinition, path: Opened['path']) {
  return {
    path,
    value: valueAt(root, path),
    onChange: (value: Value | undefined) => void applyEdit(file, setValue(path, value)),
  };
}
