import { Field } from '../forms/Field';
import { ItemForm, OptionsForm } from '../forms/Form';
import { optionsOfItem, optionsOfRecord, plainOption } from '../forms/tables';
import { allNodes } from '../tree/model';
import { Section } from '../ui/parts';
import { asText, startsWith, valueAt } from '../yaml/value';
import { slotAt, type OpenDefinition } from './files';
import { problemsOf, useSelection } from './selection';
import { movePartTo, withNodeField, withType } from './treeEdits';

const NAME = plainOption('name', { type: 'name', help: 'What events and debug views call this node.' });
/** What the graph edits, or what has a field of its own. */
const NOT_IN_FORM = ['name', 'decorators', 'services', 'enter', 'to', 'weight', 'interruptible'];

/** The form of the selected node, decorator or service. */
export function PartForm({ opened }: { opened: OpenDefinition }) {
  const { catalogue, problems } = opened.context;
  const { root, part, node, apply } = useSelection(opened);
  if (!part || !node) {
    return <p className="hint padded">Select a node, decorator or service to edit it. Drag a node to move it.</p>;
  }
  const slot = slotAt(opened, part.path);
  const types = catalogue[part.sort] ?? [];
  const isNode = part === node;
  const targets = allNodes(root).filter((other) =>
    isNode ? other.sort === 'composite' && !startsWith(other.path, part.path) : other !== node,
  );
  // The fields show the problems that lie inside the type's options.
  const outside = problems.filter(({ path }) => path[part.path.length] !== part.type || part.sort === 'composite');
  const problem = problemsOf(root, outside).get(part.id);
  const unplaced = [...part.path, 'unplaced'];

  const isDrawn = String(part.path.at(-2)).startsWith('random_');
  const nodeOptions = optionsOfRecord(catalogue, 'node').filter(({ name }) =>
    valueAt(slot.value, [name]) !== undefined
      ? name === 'weight' || name === 'interruptible'
      : (name === 'weight' && isDrawn) ||
        (name === 'interruptible' && (part.sort === 'composite' || node.stateIndex !== undefined)),
  );

  if (part.sort === 'transition') {
    return (
      <Section key={part.id} title={part.sort}>
        <OptionsForm {...slot} options={optionsOfRecord(catalogue, 'transition')} bare={false} unfolded />
      </Section>
    );
  }
  return (
    <Section key={part.id} title={part.sort}>
      {problem !== undefined && <p className="problem">{problem}</p>}
      <Field
        option={plainOption('type', { type: 'choice', required: true, choices: types.map(({ name }) => name) })}
        path={unplaced}
        value={part.type}
        onChange={(type) => type !== undefined && slot.onChange(withType(slot.value, asText(type)))}
      />
      <p className="hint help">{types.find(({ name }) => name === part.type)?.help}</p>
      {isNode && (
        <Field
          option={NAME}
          path={unplaced}
          value={valueAt(slot.value, ['name'])}
          onChange={(name) => slot.onChange(withNodeField(slot.value, 'name', name))}
        />
      )}
      {isNode &&
        nodeOptions.map((option) => (
          <Field
            key={option.name}
            option={option}
            path={[...part.path, option.name]}
            value={valueAt(slot.value, [option.name])}
            onChange={(value) => slot.onChange(withNodeField(slot.value, option.name, value))}
          />
        ))}
      {part.sort === 'composite' ? (
        <OptionsForm
          {...slot}
          path={unplaced}
          options={optionsOfItem(catalogue, part.sort, part.type)}
          bare={false}
          hidden={[part.type, ...NOT_IN_FORM]}
          unfolded
        />
      ) : (
        <ItemForm {...slot} path={typeof slot.value === 'string' ? unplaced : slot.path} sort={part.sort} unfolded />
      )}
      {targets.length > 0 && (
        <select
          className="move-to"
          aria-label="Move to"
          value=""
          onChange={(event) => {
            const target = targets.find(({ id }) => id === event.target.value);
            apply(target && movePartTo(opened.root, part, target));
          }}
        >
          <option value="">Move to…</option>
          {targets.map(({ id, label, summary }) => (
            <option key={id} value={id}>
              {label} {summary}
            </option>
          ))}
        </select>
      )}
    </Section>
  );
}
