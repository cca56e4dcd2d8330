// The option tables come from the runtime. This adds what they leave to their readers: how the parts of a file nest.
import type { Catalogue, Option } from '../api/protocol';
import type { Value } from '../yaml/value';

/** The option types that hold more than a plain value. The last four exist only in this file. */
export const STRUCTURED_TYPES = ['item', 'items', 'record', 'records', 'named', 'sense_map'];

const KEY_TYPES = ['bool', 'int', 'float', 'enum', 'string', 'name', 'vector', 'rotation', 'entity', 'kind'];
const DECLARED_SORTS = [
  'task',
  'decorator',
  'service',
  'consideration',
  'targets',
  'generator',
  'test',
  'context',
  'sense',
];

type Refinement = Partial<Option>;

const holds = (type: string, ...accepts: string[]): Refinement => ({ type, accepts });
const oneOf = (choices: string[]): Refinement => ({ type: 'choice', choices });
const TEXT: Refinement = { type: 'name' };
const QUERY_OPTION = { generator: holds('item', 'generator'), tests: holds('items', 'test') };

/** For each table, the options whose type is more exact than the runtime says, or that it reads by hand. */
const REFINEMENTS: Record<string, Record<string, Refinement> | undefined> = {
  schema: { keys: holds('named', 'key'), parent: holds('reference', 'schemas') },
  key: { type: oneOf(KEY_TYPES) },
  archetype: { behaviors: holds('records', 'behavior', 'behaviors'), fallback: holds('record', 'behavior') },
  query: { ...QUERY_OPTION, options: holds('records', 'query_option') },
  query_option: QUERY_OPTION,
  agent: {
    senses: holds('sense_map'),
    trackers: holds('records', 'tracker'),
    inbox: holds('records', 'inbox'),
    mover: holds('record', 'mover'),
  },
  declaration: {
    is: oneOf(DECLARED_SORTS),
    options: holds('named', 'declared_option'),
    stand_in: holds('record', 'stand_in'),
  },
  declared_option: { type: oneOf([...KEY_TYPES, 'key']), default: {} },
  scene_scene: {
    level: holds('record', 'scene_level'),
    entities: holds('records', 'scene_entity'),
    boxes: holds('records', 'scene_box'),
    obstacles: holds('records', 'scene_obstacle'),
    areas: holds('records', 'scene_area'),
    links: holds('records', 'scene_link'),
    navmesh: holds('record', 'scene_navmesh'),
    timeline: holds('records', 'scene_cue'),
    expect: holds('records', 'scene_expectation'),
  },
  scene_level: { file: TEXT },
  scene_entity: { name: TEXT, agent: holds('reference', 'agents'), route: holds('record', 'scene_route') },
  scene_route: { points: holds('records', 'route_point') },
  scene_cue: { at: { type: 'seconds', unit: 's' } },
};

/** Records that take the options of more than one table. */
const JOINED_TABLES: Record<string, string[] | undefined> = {
  scene: ['scene_scene'],
  agent: ['agent', 'listener', 'entity'],
  scene_entity: ['scene_entity', 'entity'],
};

/** Records that a file may shorten to the value of their first option. */
const BARE_TABLES = ['key', 'declared_option', 'scene_level', 'route_point'];

const NEW_RECORDS: Record<string, Value | undefined> = {
  key: 'bool',
  declared_option: 'float',
  behavior: { name: 'new' },
  query_option: { generator: 'grid' },
  route_point: [0, 0, 0],
  scene_entity: { name: 'new' },
  scene_box: { min: [-10, -1, -10], max: [10, 0, 10] },
  scene_cue: { at: 0 },
  scene_route: { points: [[0, 0, 0]] },
};

const PROMINENT_OPTIONS = ['key', 'position', 'team', 'purpose', 'weight', 'context', 'input_min', 'input_max'];

/** Whether a folded form shows the option even when it is left out. */
export function isProminent({ name, type, required }: Option, table: Option[]): boolean {
  const isConsiderationsCurve = name === 'curve' && table.some((other) => other.name === 'input_min');
  const isPart = type === 'reference' || (type !== 'item' && STRUCTURED_TYPES.includes(type));
  return required || isPart || isConsiderationsCurve || PROMINENT_OPTIONS.includes(name);
}

/** An option that no table lists. Unless it is given a type, its field takes any YAML. */
export function plainOption(name: string, refinement: Refinement = {}): Option {
  const blank = { help: '', unit: '', required: false, bindable: false, initial: null, min: null, max: null };
  return { name, type: 'element', choices: [], accepts: [], ...blank, ...refinement };
}

export const ROUTE_POINTS = plainOption('points', holds('records', 'route_point'));

function listed(catalogue: Catalogue, sort: string, name: string): Option[] {
  return catalogue[sort]?.find((type) => type.name === name)?.options ?? [];
}

function withoutRepeats(options: Option[]): Option[] {
  return options.filter(({ name }, index) => options.findIndex((other) => other.name === name) === index);
}

export function optionsOfRecord(catalogue: Catalogue, record: string): Option[] {
  const options = (JOINED_TABLES[record] ?? [record]).flatMap((table) => {
    const refinements = REFINEMENTS[table] ?? {};
    const own = listed(catalogue, 'table', table).map((option) => ({
      ...option,
      bindable: false,
      ...refinements[option.name],
    }));
    return [...own, ...Object.entries(refinements).map(([name, refinement]) => plainOption(name, refinement))];
  });
  return withoutRepeats(options);
}

/** A type's own options, then those that all of its sort share. */
export function optionsOfItem(catalogue: Catalogue, sort: string, type: string): Option[] {
  return withoutRepeats([...listed(catalogue, sort, type), ...listed(catalogue, 'table', sort)]);
}

export function takesBareValue(record: string): boolean {
  return BARE_TABLES.includes(record);
}

export function newRecord(record: string): Value {
  return NEW_RECORDS[record] ?? {};
}

export function newItem(sort: string, type: string): Value {
  const line = [0, 0.5, 1].map((at) => [at, at]);
  return sort === 'curve' && type === 'points' ? { points: line } : type;
}
