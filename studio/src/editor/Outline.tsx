import { CircleAlert, Plus } from 'lucide-react';
import { drafts } from '../state/drafts';
import { useStore } from '../state/store';
import { openInEditor, view } from '../state/view';
import { baseName } from '../ui/format';
import { IconButton } from '../ui/parts';
import { samePath, startsWith, type Path } from '../yaml/value';
import { addDefinition, definitionsIn, editSection, SECTIONS, usePlacedProblems } from './files';

export function Outline() {
  const files = useStore(drafts, (state) => state.files);
  const opened = useStore(view, (state) => state.opened);
  const errors = usePlacedProblems().filter(({ warning }) => !warning);
  const row = (title: string, path: Path, open: () => void) => (
    <button key={title} className="list-row" aria-current={opened && samePath(opened.path, path)} onClick={open}>
      <span className="grow">{title}</span>
      {errors.some((error) => startsWith(error.path, path)) && <CircleAlert size={12} className="problem-mark" />}
    </button>
  );
  return (
    <nav className="sidebar outline" aria-label="Definitions">
      <div className="scroll list">
        {row('Scene', ['scene'], () => editSection('scene'))}
        {row('World options', ['world'], () => editSection('world'))}
        {SECTIONS.map((section) => (
          <div key={section.name} role="group" aria-label={section.title}>
            <header>
              <h2>{section.title}</h2>
              <IconButton icon={Plus} label={`New ${section.table}`} onClick={() => addDefinition(section)} />
            </header>
            {definitionsIn(files, section.name).map((found) =>
              row(String(found.path[1]), found.path, () => openInEditor(found)),
            )}
          </div>
        ))}
        <header>
          <h2>Files</h2>
        </header>
        {files.map(({ path, unsaved }) => (
          <button
            key={path}
            className="list-row"
            title={path}
            onClick={() => view.set({ opened: { file: path, path: ['scene'] }, yamlShown: true, caret: undefined })}
          >
            <span className="grow">{baseName(path)}</span>
            {unsaved && <span className="hint">edited</span>}
          </button>
        ))}
      </div>
    </nav>
  );
}
