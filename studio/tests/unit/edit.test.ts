import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parse } from 'yaml';
import { check } from '../check';
import { afterRemoval, insertValue, moveValue, renameKey, setValue } from '../../src/yaml/edit';
import { parseSource, pathAt } from '../../src/yaml/source';
import { asList, entriesOf, isMap, startsWith, valueAt, withValueAt } from '../../src/yaml/value';
import type { Path, Value } from '../../src/yaml/value';

const FILE = `# About the file.
wits: 1

trees:
  guard:   # the only one
    root:
      selector:
        # Fights first.
        - name: engage
          decorators:
            - blackboard: {key: target,   aborts: both}  # spaced oddly
          sequence:
            - wait: 1.50
            - {name: 'shout', log: "hey"}
        # Otherwise strolls.
        - name: patrol
          sequence:
          - move_to: goal # slowly
          - wait:
routes:
  wall: [[0, 0, 0], {point: [9, 0, 0], wait: 2}, yaw: 3]
  note: |
    two
    lines
`;
const BRANCHES = ['trees', 'guard', 'root', 'selector'];
const ENGAGE = [...BRANCHES, 0];

test('changing an option changes only its own characters', () => {
  const edit = setValue([...ENGAGE, 'decorators', 0], { blackboard: { key: 'target', aborts: 'self' } });
  assert.equal(edit(FILE), FILE.replace('both', 'self'));
});

test('setting what is already there keeps its spelling', () => {
  assert.equal(setValue([...ENGAGE, 'sequence', 0, 'wait'], 1.5)(FILE), FILE);
});

test('a new item adds one line, after the comment of the line above', () => {
  const edit = insertValue([...ENGAGE, 'decorators'], 1, { cooldown: 2 });
  assert.equal(edit(FILE), FILE.replace('oddly\n', 'oddly\n            - cooldown: 2\n'));
});

test('a new key goes where the value has it', () => {
  const patrol = { name: 'patrol', services: ['scan'], sequence: [{ move_to: 'goal' }, { wait: null }] };
  const expected = FILE.replace('patrol\n', 'patrol\n          services:\n            - scan\n');
  assert.equal(setValue([...BRANCHES, 1], patrol)(FILE), expected);
});

test('a moved node takes its comments and its spelling along', () => {
  const engage = FILE.slice(FILE.indexOf('        # Fights'), FILE.indexOf('        # Otherwise'));
  const expected = FILE.replace(engage, '').replace('routes:', `${engage}routes:`);
  assert.equal(moveValue(ENGAGE, BRANCHES, 2)(FILE), expected);
});

test('a node moved to another depth is indented to fit', () => {
  const moved = moveValue([...BRANCHES, 1, 'sequence', 0], [...ENGAGE, 'sequence'], 0)(FILE);
  assert.match(moved, /sequence:\n {12}- move_to: goal # slowly\n {12}- wait: 1.50\n/);
});

test('a node cannot move into itself', () => {
  assert.throws(() => moveValue(ENGAGE, [...ENGAGE, 'sequence'], 0)(FILE), /into itself/);
});

test('renaming keeps the comment, and refuses a name that is taken', () => {
  assert.equal(renameKey(['trees', 'guard'], 'sentry')(FILE), FILE.replace('guard:', 'sentry:'));
  assert.throws(() => renameKey(['routes', 'wall'], 'note')(FILE), /taken/);
});

test('a file with only a comment grows from there', () => {
  const text = setValue(['trees', 'a'], { root: { selector: [{ wait: 1 }] } })('# Mine');
  assert.equal(text, '# Mine\ntrees:\n  a:\n    root:\n      selector:\n        - wait: 1\n');
});

test('Windows line ends stay, and JSON stays JSON', () => {
  assert.equal(setValue(['b'], 2)('a: 1\r\n'), 'a: 1\r\nb: 2\r\n');
  assert.equal(setValue(['b'], { c: 'd' })('{\n  "a": 1\n}\n'), '{\n  "a": 1,\n  "b": {"c": "d"}\n}\n');
});

test('editing through an alias leaves the anchor alone', () => {
  assert.equal(setValue(['b', 'x'], 2)('a: &one {x: 1}\nb: *one\n'), 'a: &one {x: 1}\nb:\n  x: 2\n');
});

test('a text with a syntax error is not edited', () => {
  assert.throws(() => setValue(['a'], 1)('a: [1'), /YAML view/);
});

test('a line and column lead to their node', () => {
  assert.deepEqual(pathAt(parseSource(FILE), 11, 33), [...ENGAGE, 'decorators', 0, 'blackboard', 'key']);
});

function pathsOf(value: Value | undefined, path: Path = []): Path[] {
  const children = Array.isArray(value) ? [...value.entries()] : isMap(value) ? entriesOf(value) : [];
  return children.flatMap(([step, child]) => [[...path, step], ...pathsOf(child, [...path, step])]);
}

function inserted(root: Value | undefined, list: Path, index: number, value: Value) {
  const items = asList(valueAt(root, list));
  return withValueAt(root, list, [...items.slice(0, index), value, ...items.slice(index)]);
}

test('random edits give the values that the same edits give on plain data', () => {
  const texts = ['a: b', '>=', '$ammo', 'true', '# no', 'x\ny', '$&', ''];
  const values: Value[] = [1, null, ...texts, [], {}, [1, 2, 3], { wait: { time: 2 } }, { sequence: ['a', { b: 1 }] }];
  let seed = 1;
  const below = (limit: number) => (seed = (seed * 48271) % 2147483647) % limit;
  const pick = <T>(items: T[]) => items[below(items.length)] as T;

  for (let run = 0; run < 60; run++) {
    let text = FILE;
    let model = parse(FILE) as Value | undefined;
    for (let turn = 0; turn < 12; turn++) {
      const paths = pathsOf(model).filter((path) => path.length > 1);
      const path = pick(paths.length > 0 ? paths : [['routes', 'new']]);
      const value = pick(values);
      const lists = paths.filter((list) => Array.isArray(valueAt(model, list)) && !startsWith(list, path));
      const list = lists.length > 0 ? pick(lists) : undefined;
      const index = list ? below(asList(valueAt(model, list)).length + 1) : 0;
      const before = text;
      const choice = below(5);
      if (choice === 0 && list) {
        text = insertValue(list, index, value)(text);
        model = inserted(model, list, index, value);
      } else if (choice <= 2 && list && typeof path.at(-1) === 'number') {
        const to = afterRemoval([...list, index], path);
        text = moveValue(path, list, index)(text);
        model = inserted(
          withValueAt(model, path, undefined),
          to.slice(0, -1),
          Number(to.at(-1)),
          valueAt(model, path) ?? null,
        );
      } else {
        const wanted = choice === 3 && paths.length > 0 ? undefined : value;
        text = setValue(path, wanted)(text);
        model = withValueAt(model, path, wanted);
      }
      assert.deepEqual(parse(text), model, `${before}\nbecame\n${text}`);
      check(text.startsWith('# About the file.\nwits: 1\n'));
    }
  }
});
