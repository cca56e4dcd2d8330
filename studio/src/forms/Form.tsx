// Forms made from option tables. An option may hold items or records, which have forms of their own.
import { Plus, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Option } from '../api/protocol';
import { summaryOf, typeOf } from '../tree/model';
import { IconButton, TextInput } from '../ui/parts';
import { Picker } from '../ui/Picker';
import { asMap, asText, entriesOf, isMap, samePath, valueAt, type Value, type ValueMap } from '../yaml/value';
import { useForms, type FieldProps, type Slot } from './context';
import { CurveEditor } from './CurveEditor';
import { Field, Problems } from './Field';
import { Entry, Group, List } from './Group';
import { expandOptions, freeName, shortenOptions, withEntry, withOptions, withRenamed } from './items';
import {
  isProminent,
  newItem,
  newRecord,
  optionsOfItem,
  optionsOfRecord,
  plainOption,
  STRUCTURED_TYPES,
  takesBareValue,
} from './tables';

/** A longer table shows only the options that are given or needed, until asked for the rest. */
const MAX_ALWAYS_SHOWN = 4;

interface OptionsProps extends Slot {
  options: Option[];
  /** Whether a lone first option is written as a bare value. */
  bare: boolean;
  /** Keys of the map that something else edits. */
  hidden?: string[];
  unfolded?: boolean;
}

export function OptionsForm({ options, bare, hidden = [], unfolded = false, path, value, onChange }: OptionsProps) {
  const [showsAll, setShowsAll] = useState(unfolded);
  const given = expandOptions(value, options);
  const strangers = Object.keys(given).filter((name) => !options.some((option) => option.name === name));
  const all = [...options, ...strangers.map((name) => plainOption(name))].filter(({ name }) => !hidden.includes(name));
  const matters = (option: Option, index: number) =>
    index === 0 || option.name in given || isProminent(option, options);
  const shown = showsAll || all.length <= MAX_ALWAYS_SHOWN ? all : all.filter(matters);
  const isPlain = ({ type }: Option) => !STRUCTURED_TYPES.includes(type);

  const field = (option: Option) => (
    <AnyField
      key={option.name}
      option={option}
      siblings={given}
      path={isMap(value) || option !== options[0] ? [...path, option.name] : path}
      value={given[option.name]}
      onChange={(edited) => {
        const changed = withEntry(given, option.name, edited);
        onChange(bare ? shortenOptions(changed, options, value) : changed);
      }}
    />
  );
  return (
    <div className="form">
      {(isMap(value) || all.length === 0) && <Problems isAt={(other) => samePath(other, path)} />}
      {shown.filter(isPlain).map(field)}
      {shown.length < all.length && (
        <button className="link more" onClick={() => setShowsAll(true)}>
          {all.length - shown.length} more {all.length - shown.length === 1 ? 'option' : 'options'}
        </button>
      )}
      {shown.filter((option) => !isPlain(option)).map(field)}
    </div>
  );
}

export function RecordForm({ table, ...rest }: Slot & Pick<OptionsProps, 'hidden' | 'unfolded'> & { table: string }) {
  return <OptionsForm {...rest} options={optionsOfRecord(useForms().catalogue, table)} bare={takesBareValue(table)} />;
}

/** The options of an item of a sort, but not its type. */
export function ItemForm({
  sort,
  path,
  value,
  onChange,
  ...rest
}: Slot & Pick<OptionsProps, 'hidden' | 'unfolded'> & { sort: string }) {
  const type = typeOf(value);
  return (
    <OptionsForm
      {...rest}
      key={type}
      bare
      options={optionsOfItem(useForms().catalogue, sort, type)}
      path={isMap(value) ? [...path, type] : path}
      value={valueAt(value, [type])}
      onChange={(options) => onChange(withOptions(value, type, options ?? {}))}
    />
  );
}

function ItemField({ option, siblings, ...slot }: FieldProps & { siblings: ValueMap }) {
  const sort = option.accepts[0] ?? '';
  const types = useForms().catalogue[sort] ?? [];
  const type = typeOf(slot.value);
  const initial = sort === 'curve' ? 'linear' : option.initial;
  return (
    <div className="item-field">
      <Field
        option={{ ...option, type: 'choice', initial, choices: types.map(({ name }) => name) }}
        path={[...slot.path, 'type']}
        value={type || undefined}
        onChange={(picked) => slot.onChange(picked === undefined ? undefined : newItem(sort, asText(picked)))}
      />
      {sort === 'curve' && <CurveEditor {...slot} invert={siblings.invert === true} />}
      {type !== '' && <ItemForm {...slot} sort={sort} />}
    </div>
  );
}

function AddButton({ option, onClick }: { option: Option; onClick: () => void }) {
  return (
    <button aria-label={`Add to ${option.name}`} onClick={onClick}>
      <Plus size={13} />
      Add
    </button>
  );
}

function ItemsField(props: FieldProps) {
  const sort = props.option.accepts[0] ?? '';
  const types = useForms().catalogue[sort] ?? [];
  return (
    <List
      {...props}
      titleOf={(item) => `${typeOf(item)} ${summaryOf(item).split(' · ')[0] ?? ''}`.trim()}
      form={(slot) => <ItemForm {...slot} sort={sort} />}
      adder={(add) => (
        <Picker
          label={`Add to ${props.option.name}`}
          text="Add"
          choices={types}
          onPick={(type) => add(newItem(sort, type))}
        />
      )}
    />
  );
}

/** A list of records. With a section as the option's second `accepts`, an entry may also name a definition there. */
function RecordsField(props: FieldProps) {
  const { option } = props;
  const [table = '', section] = option.accepts;
  const shared = Object.keys(asMap(useForms().definitions[section ?? '']));
  const isShared = (item: Value | undefined) => section !== undefined && typeof item === 'string';
  const fresh = `new ${table}`;
  const adder = (add: (item: Value) => void): ReactNode =>
    shared.length === 0 ? (
      <AddButton option={option} onClick={() => add(newRecord(table))} />
    ) : (
      <Picker
        label={`Add to ${option.name}`}
        text="Add"
        choices={[fresh, ...shared].map((name) => ({ name }))}
        onPick={(name) => add(name === fresh ? newRecord(table) : name)}
      />
    );
  return (
    <List
      {...props}
      titleOf={(item, index) =>
        asText(isShared(item) ? item : valueAt(item, ['name'])) || `${table.split('_').at(-1) ?? ''} ${index + 1}`
      }
      form={(slot) =>
        isShared(slot.value) ? (
          <Field {...slot} option={plainOption(table, { type: 'reference', accepts: [section ?? ''] })} />
        ) : (
          <RecordForm {...slot} table={table} />
        )
      }
      adder={adder}
    />
  );
}

function RecordField({ option, ...slot }: FieldProps) {
  const table = option.accepts[0] ?? '';
  const action =
    slot.value === undefined ? (
      <AddButton option={option} onClick={() => slot.onChange(newRecord(table))} />
    ) : (
      <IconButton icon={X} label={`Remove ${option.name}`} onClick={() => slot.onChange(undefined)} />
    );
  return (
    <Group option={option} path={[...slot.path, 'record']} action={action}>
      {slot.value !== undefined && <RecordForm {...slot} table={table} />}
    </Group>
  );
}

/** A map from names that the user chooses to records, or for `sense_map` from senses to their options. */
function NamedField({ option, path, value, onChange }: FieldProps) {
  const { catalogue } = useForms();
  const map = asMap(value);
  const table = option.accepts[0] ?? '';
  const holdsSenses = option.type === 'sense_map';
  const change = (name: string, entry: Value | undefined) => onChange(withEntry(map, name, entry));
  const adder = holdsSenses ? (
    <Picker
      label={`Add to ${option.name}`}
      text="Add"
      choices={catalogue.sense?.filter(({ name }) => !(name in map)) ?? []}
      onPick={(name) => change(name, {})}
    />
  ) : (
    <TextInput
      aria-label={`Add to ${option.name}`}
      placeholder="Add by name"
      value=""
      onCommit={(name) => change(freeName(name, Object.keys(map)), newRecord(table))}
    />
  );
  const rename = (from: string, to: Value | undefined) =>
    onChange(withRenamed(map, from, freeName(asText(to) || from, Object.keys(map))));
  return (
    <Group option={option} path={path} action={adder}>
      {entriesOf(map).map(([name, entry], _, all) => {
        const slot: Slot = { path: [...path, name], value: entry, onChange: (edited) => change(name, edited ?? {}) };
        return (
          <Entry key={name} title={name} among={all.length} onRemove={() => change(name, undefined)}>
            {holdsSenses ? (
              <OptionsForm {...slot} options={optionsOfItem(catalogue, 'sense', name)} bare={false} />
            ) : (
              <>
                <Field
                  option={plainOption('name', { type: 'name' })}
                  path={[...slot.path, 'name']}
                  value={name}
                  onChange={(to) => rename(name, to)}
                />
                <RecordForm {...slot} table={table} />
              </>
            )}
          </Entry>
        );
      })}
    </Group>
  );
}

export function AnyField({ siblings, ...props }: FieldProps & { siblings: ValueMap }) {
  switch (props.option.type) {
    case 'item':
      return <ItemField {...props} siblings={siblings} />;
    case 'items':
      return <ItemsField {...props} />;
    case 'record':
      return <RecordField {...props} />;
    case 'records':
      return <RecordsField {...props} />;
    case 'named':
    case 'sense_map':
      return <NamedField {...props} />;
    default:
      return <Field {...props} />;
  }
}
