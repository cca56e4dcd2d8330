import { Trash2 } from 'lucide-react';
import { Forms } from '../forms/context';
import { Field } from '../forms/Field';
import { RecordForm } from '../forms/Form';
import { plainOption } from '../forms/tables';
import { applyEdit } from '../state/drafts';
import { view } from '../state/view';
import { baseName } from '../ui/format';
import { IconButton, Section } from '../ui/parts';
import { renameKey } from '../yaml/edit';
import { asText } from '../yaml/value';
import { SECTIONS, slotAt, useOpened, type OpenDefinition } from './files';
import { PartForm } from './PartForm';
import { QueryPreview } from './QueryPreview';

const NAME = plainOption('name', { type: 'name', required: true, help: 'What other definitions call it.' });

function Definition({ opened }: { opened: OpenDefinition }) {
  const { file, path, section, name, context } = opened;
  const table = SECTIONS.find((other) => other.name === section)?.table ?? section;
  const rename = (to: string) => {
    if (to !== '' && applyEdit(file, renameKey(path, to))) {
      view.set({ opened: { file, path: [section, to] }, picked: undefined });
    }
  };
  const remove = (
    <IconButton icon={Trash2} label={`Delete this ${table}`} onClick={() => slotAt(opened, path).onChange(undefined)} />
  );
  return (
    <Section title={table} actions={name !== '' && remove}>
      {name !== '' && <Field option={NAME} path={['unplaced']} value={name} onChange={(to) => rename(asText(to))} />}
      {section === 'trees' ? (
        <RecordForm {...slotAt(opened, path)} table="tree" hidden={['root']} />
      ) : (
        <p className="hint">{context.catalogue.table?.find((other) => other.name === table)?.help}</p>
      )}
      <p className="hint">In {baseName(file)}</p>
    </Section>
  );
}

export function EditorInspector() {
  const opened = useOpened();
  return (
    <aside className="inspector" aria-label="Inspector">
      {!opened && (
        <p className="hint padded">The options of the open definition and of its selected node appear here.</p>
      )}
      {opened && (
        <Forms.Provider value={opened.context}>
          <div className="scroll">
            <Definition opened={opened} />
            {opened.section === 'trees' && <PartForm opened={opened} />}
            {opened.section === 'queries' && <QueryPreview query={opened.name} />}
          </div>
        </Forms.Provider>
      )}
    </aside>
  );
}
