import { CircleAlert, Code, PencilRuler, TriangleAlert } from 'lucide-react';
import { useEffect } from 'react';
import { Forms, type PlacedProblem } from '../forms/context';
import { AnyField, RecordForm } from '../forms/Form';
import { ROUTE_POINTS } from '../forms/tables';
import { drafts } from '../state/drafts';
import { playback } from '../state/playback';
import { useStore } from '../state/store';
import { openInEditor, view } from '../state/view';
import { baseName } from '../ui/format';
import { EmptyState, IconButton } from '../ui/parts';
import { pathId } from '../yaml/value';
import { definitionsIn, SECTIONS, slotAt, sourceOf, useOpened, usePlacedProblems, type OpenDefinition } from './files';
import { TreeEditor } from './TreeEditor';
import { YamlView } from './YamlView';

function show({ file, path, line, column }: PlacedProblem): void {
  const isNamed = SECTIONS.some(({ name }) => name === path[0]) && path.length > 1;
  if (!view.state.yamlShown && (isNamed || path[0] === 'scene' || path[0] === 'world')) {
    openInEditor({ file, path: path.slice(0, isNamed ? 2 : 1) }, path);
  } else {
    view.set({
      yamlShown: true,
      caret: { line, column },
      opened: view.state.opened?.file === file ? view.state.opened : { file, path: ['scene'] },
    });
  }
}

function ProblemList({ problems }: { problems: PlacedProblem[] }) {
  return (
    <div className="problems" role="list" aria-label="Problems">
      {problems.map((problem, index) => (
        <button
          key={index}
          role="listitem"
          title={problem.message}
          data-warning={problem.warning}
          onClick={() => show(problem)}
        >
          {problem.warning ? (
            <TriangleAlert size={13} aria-label="Warning" />
          ) : (
            <CircleAlert size={13} aria-label="Error" />
          )}
          <span className="grow">{problem.message}</span>
          <span className="hint">
            {baseName(problem.file)}:{problem.line}
          </span>
        </button>
      ))}
    </div>
  );
}

function DefinitionEditor({ opened }: { opened: OpenDefinition }) {
  const { section, path } = opened;
  const table = SECTIONS.find(({ name }) => name === section)?.table ?? section;
  const slot = slotAt(opened, path);
  if (section === 'trees') {
    return <TreeEditor opened={opened} />;
  }
  return (
    <div className="scroll padded sheet">
      {section === 'routes' ? (
        <AnyField {...slot} option={ROUTE_POINTS} siblings={{}} />
      ) : (
        <RecordForm
          {...slot}
          table={table}
          hidden={section === 'behaviors' ? ['name'] : []}
          unfolded={section === 'world'}
        />
      )}
    </div>
  );
}

/** Opens the selected agent's brain, or else the first definition, unless something is open. */
function openSomething(): void {
  const all = SECTIONS.flatMap(({ name }) => definitionsIn(drafts.state.files, name));
  const first = all.find(({ path }) => path[1] === playback.state.frame?.mind?.definition) ?? all[0];
  if (first && !view.state.opened) {
    openInEditor(first);
  }
}

export function Editor() {
  const opened = useOpened();
  const problems = usePlacedProblems();
  const files = useStore(drafts, (state) => state.files);
  const openedFile = useStore(view, (state) => state.opened?.file);
  const yamlShown = useStore(view, (state) => state.yamlShown);
  const file = files.find(({ path }) => path === openedFile) ?? files[0];
  const isBroken = file !== undefined && sourceOf(file).error !== undefined;
  useEffect(openSomething, [files.length]);
  useEffect(() => {
    if (isBroken) {
      view.set({ yamlShown: true });
    }
  }, [isBroken]);

  return (
    <section className="pane" aria-label="Editor">
      <header className="bar-row">
        <h2>{yamlShown ? baseName(file?.path ?? '') : (opened?.path.at(-1) ?? 'Editor')}</h2>
        <span className="spacer" />
        <IconButton
          icon={Code}
          label="Show the YAML"
          pressed={yamlShown}
          disabled={isBroken}
          onClick={() => view.set({ yamlShown: !yamlShown, caret: undefined })}
        />
      </header>
      {yamlShown && file && <YamlView file={file} problems={problems} />}
      {!yamlShown && opened && (
        <Forms.Provider value={opened.context}>
          <DefinitionEditor key={pathId(opened.path)} opened={opened} />
        </Forms.Provider>
      )}
      {!yamlShown && !opened && (
        <EmptyState icon={PencilRuler} title="Nothing is open">
          <p>
            Pick a definition on the left, or press + to make one. A schema, a tree and an agent make a first brain.
          </p>
        </EmptyState>
      )}
      {problems.length > 0 && <ProblemList problems={problems} />}
    </section>
  );
}
