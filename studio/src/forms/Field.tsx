// One option that holds a plain value: its name, a control that suits its type, and its errors.
import { useId } from 'react';
import type { Option } from '../api/protocol';
import { shown } from '../ui/format';
import { TextInput } from '../ui/parts';
import { flowText } from '../yaml/emit';
import { asList, asMap, asText, startsWith, type Path, type Value } from '../yaml/value';
import { keysOf, useForms, type FieldProps, type FormContext } from './context';
import { parseTyped } from './typed';

/** The types whose text is never read as YAML. */
const TEXT_TYPES = ['name', 'key', 'entity', 'reference', 'color'];

export function Problems({ isAt }: { isAt: (path: Path) => boolean }) {
  return useForms()
    .problems.filter(({ path }) => isAt(path))
    .map(({ message, warning }, index) => (
      <p key={index} className="problem" data-warning={warning}>
        {message}
      </p>
    ));
}

/** The whole list to choose from, for the types that have one. */
function choicesOf(context: FormContext, { type, choices, accepts }: Option): string[] | undefined {
  switch (type) {
    case 'bool':
      return ['true', 'false'];
    case 'choice':
    case 'flags':
      return choices;
    case 'sense':
    case 'senses':
      return context.catalogue.sense?.map(({ name }) => name);
    case 'reference':
      return Object.keys(asMap(context.definitions[accepts[0] ?? '']));
    default:
      return undefined;
  }
}

const NUMBER_KEYS = ['int', 'float'];
const NAMED_KEYS = ['enum', 'string', 'name', 'kind'];

/** The types of key that each type of option can be bound to. The others take a name. */
const BINDS_TO: Record<string, string[] | undefined> = {
  bool: ['bool'],
  int: NUMBER_KEYS,
  float: NUMBER_KEYS,
  seconds: NUMBER_KEYS,
  team: NUMBER_KEYS,
  vector: ['vector'],
  entity: ['entity'],
  value: [],
};

/** The keys that the option may name, or be bound to. */
function suggestionsOf(context: FormContext, { type, accepts, bindable }: Option): string[] {
  if (type === 'key') {
    return keysOf(context, accepts);
  }
  return bindable ? keysOf(context, BINDS_TO[type] ?? NAMED_KEYS).map((key) => `$${key}`) : [];
}

function placeholderOf({ initial, required }: Option): string {
  return required ? 'required' : initial === null ? '' : shown(initial);
}

function Toggles({ option, value, onChange, choices }: FieldProps & { choices: string[] }) {
  const current = value ?? option.initial;
  const set = Array.isArray(current) ? current.map(asText) : [asText(current)];
  const toggled = (choice: string) => choices.filter((other) => set.includes(other) !== (other === choice));
  return (
    <div className="toggles" role="group" aria-label={option.name}>
      {choices.map((choice) => (
        <button
          key={choice}
          aria-pressed={set.includes(choice)}
          onClick={() => onChange(toggled(choice).length ? toggled(choice) : undefined)}
        >
          {choice}
        </button>
      ))}
    </div>
  );
}

function textOf(value: Value | undefined, { type }: Option): string {
  if (type === 'names' && Array.isArray(value)) {
    return asList(value).map(asText).join(', ');
  }
  const isPlain =
    typeof value === 'string' &&
    (TEXT_TYPES.includes(type) || type === 'expression' || value.startsWith('$') || parseTyped(value) === value);
  return value === undefined ? '' : isPlain ? value : flowText(value);
}

function valueOf(text: string, { type }: Option): Value | undefined {
  if (text.trim() === '') {
    return undefined;
  }
  if (type === 'expression' || /^\$[(A-Za-z_]/.test(text)) {
    return text;
  }
  if (type === 'names' || (type === 'vector' && !text.includes('['))) {
    const pieces = text.split(/[\s,]+/).filter(Boolean);
    return type === 'names' ? pieces : pieces.map(parseTyped);
  }
  return TEXT_TYPES.includes(type) ? text : parseTyped(text);
}

function Control(props: FieldProps & { id: string }) {
  const { id, option, value, onChange } = props;
  const context = useForms();
  const choices = choicesOf(context, option);
  const suggestions = suggestionsOf(context, option);
  if (choices && (option.type === 'flags' || option.type === 'senses') && !asText(value).startsWith('$')) {
    return <Toggles {...props} choices={choices} />;
  }
  if (choices) {
    const pick = (text: string) => onChange(text === '' ? undefined : option.type === 'bool' ? parseTyped(text) : text);
    return (
      <select
        id={id}
        value={asText(value)}
        data-given={value !== undefined}
        onChange={(event) => pick(event.target.value)}
      >
        <option value="">{placeholderOf(option)}</option>
        {[...new Set([...choices, ...suggestions, asText(value)])].filter(Boolean).map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </select>
    );
  }
  return (
    <>
      <TextInput
        id={id}
        list={`${id}-list`}
        value={textOf(value, option)}
        placeholder={placeholderOf(option)}
        onCommit={(text) => onChange(valueOf(text, option))}
      />
      <datalist id={`${id}-list`}>
        {suggestions.map((suggestion) => (
          <option key={suggestion} value={suggestion} />
        ))}
      </datalist>
      {option.unit && <span className="unit">{option.unit}</span>}
    </>
  );
}

export function Field(props: FieldProps) {
  const id = useId();
  const { name, help, min, max } = props.option;
  const range = min !== null && max !== null ? ` From ${min} to ${max}.` : '';
  return (
    <div className="field" title={help + range}>
      <label htmlFor={id}>{name}</label>
      <div className="control">
        <Control {...props} id={id} />
      </div>
      <Problems isAt={(path) => startsWith(path, props.path)} />
    </div>
  );
}
