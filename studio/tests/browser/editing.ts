import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import type { Page } from 'playwright-core';
import { parse } from 'yaml';
import { check } from '../check';
import { button, centreOf, drag, eventually, fillIn, openPage, openScene, part, pawnOf, pick } from './harness';
import { playUntil, region, save, selectEntity, startServer, wits, workFolder } from './harness';

const inspector = (page: Page) => page.getByRole('complementary', { name: 'Inspector' });
const tab = (page: Page, name: string) => page.getByRole('tab', { name, exact: true });
const group = (page: Page, name: string) => region(page, 'Editor').getByRole('group', { name, exact: true });
const read = (file: string) => readFileSync(file, 'utf8');

test('a decorator is added and saved: the file gains one line, and the running guard obeys it', async (t) => {
  const { page, file, original } = await openScene(t, 'yard.yaml');
  await selectEntity(page, 'guard');
  await page.getByLabel('Speed').selectOption('4');
  await playUntil(page, page.getByText('engage ended patrol'));

  await tab(page, 'Edit').click();
  await part(page, 'engage').click();
  await pick(page, 'Add decorator', 'blackboard');
  await fillIn(region(page, 'decorator'), { key: 'aslep' });
  await page.locator('.part[data-picked=true][data-problem*="asleep"]').waitFor();
  await fillIn(region(page, 'decorator'), { key: 'asleep' });
  await save(page);
  const above = '            - blackboard: {key: target, aborts: both}\n';
  assert.equal(read(file), original.replace(above, `${above}            - blackboard: asleep\n`));

  await tab(page, 'Debug').click();
  await page.locator('.part[data-label=patrol][data-state]').waitFor();
  assert.equal(await region(page, 'Blackboard').getByLabel('target', { exact: true }).inputValue(), 'intruder');
});

test('nodes are dragged and deleted, and undo and redo retrace it', async (t) => {
  const { page, file, original } = await openScene(t, 'yard.yaml');
  await tab(page, 'Edit').click();
  const first = await centreOf(part(page, 'rotate_to_face'));
  await drag(page, await centreOf(part(page, 'log')), { x: first.x, y: first.y - 8 });
  await save(page);
  const moved = original.replace(/( +- rotate_to_face.*\n)(.*\n)/, '$2$1');
  assert.equal(read(file), moved);

  await part(page, 'clear_key').click();
  await page.keyboard.press('Delete');
  await save(page);
  assert.equal(read(file), moved.replace(/ +- clear_key.*\n/, ''));

  await page.keyboard.press('Control+z');
  await page.keyboard.press('Control+z');
  await save(page);
  assert.equal(read(file), original);
  await page.keyboard.press('Control+y');
  await save(page);
  assert.equal(read(file), moved);
});

test('a curve is dragged, and the villager changes his mind', async (t) => {
  const { page, file, original } = await openScene(t, 'villager.yaml');
  const running = (name: string) => page.locator(`.candidate[aria-label=${name}][data-running=true]`);
  await selectEntity(page, 'odo');
  await button(page, 'Step forward').click();
  await running('eat').waitFor();
  await page.getByText('0.5 → 0.25').waitFor();

  await button(page, 'Edit this brain').click();
  const plot = await group(page, 'drink').locator('.curve-editor rect').boundingBox();
  check(plot);
  await drag(page, await centreOf(group(page, 'drink').locator('.handle')), {
    x: plot.x + plot.width / 2,
    y: plot.y + plot.height * 0.2,
  });
  await save(page);
  const exponent = Number(/exponent: ([\d.]+)/.exec(read(file))?.[1]);
  check(Math.abs(0.5 ** exponent - 0.8) < 0.02);
  assert.equal(read(file), original.replace('exponent: 2', `exponent: ${exponent}`));

  await tab(page, 'Debug').click();
  await running('drink').waitFor();
});

test('a query previews its unsaved edits as its querier is dragged', async (t) => {
  const { page, file, original } = await openScene(t, 'yard.yaml');
  await selectEntity(page, 'guard');
  await tab(page, 'Edit').click();
  await button(page, 'find_view').click();
  await region(page, 'Preview')
    .getByText(/last_known.* is empty/)
    .waitFor();

  await button(page, 'Remove trace {last_known: last_target}').click();
  await fillIn(group(page, 'tests'), { context: 'querier' });
  await fillIn(region(page, 'Editor'), { half_size: '1' });
  await region(page, 'Preview')
    .getByText(/9 of 9 items pass, and \[0, [\d.]+, 5\] wins/)
    .waitFor();
  const querier = await pawnOf(page, 'guard');
  await drag(page, querier, { x: querier.x - 40, y: querier.y - 40 });
  await region(page, 'Preview')
    .getByText(/and \[-\d.*\] wins/)
    .waitFor();
  assert.equal(read(file), original);
});

test('a closed tab, a faulty edit and a file changed on disk lose no work', async (t) => {
  const { page: first, file, address, original } = await openScene(t, 'yard.yaml');
  await tab(first, 'Edit').click();
  await button(first, 'Show the YAML').click();
  const faulty = `${original}oops: [`;
  await first.getByLabel('YAML', { exact: true }).fill(faulty);
  await button(first, '1 error').waitFor();
  await first.close();

  const page = await openPage(t, address);
  const yaml = page.getByLabel('YAML', { exact: true });
  await tab(page, 'Edit').click();
  assert.equal(await yaml.inputValue(), faulty);

  const theirs = `# Theirs.\n${original}`;
  writeFileSync(file, theirs);
  await button(page, 'Save').click();
  await page.getByText('nothing was saved').waitFor();
  assert.equal(read(file), theirs);
  await button(page, 'Load from disk').click();
  await eventually(async () => assert.equal(await yaml.inputValue(), theirs));
  await button(page, 'Undo').click();
  await save(page);
  assert.equal(read(file), faulty);

  await tab(page, 'Debug').click();
  await selectEntity(page, 'guard');
  await button(page, 'Step forward').click();
  await page.locator('.part[data-label=patrol][data-state]').waitFor();
});

/** The reference guard's tree (B63). */
const GUARD = `
schema: guard
root:
  selector:
    - name: engage
      decorators: [blackboard: {key: target, aborts: both}, loop: {infinite: true}]
      services: [trace_distance: target]
      sequence: [rotate_to_face: target, jump_n_times: 3, wait: 1]
    - name: search
      decorators: [blackboard: must_search]
      sequence: [clear_key: must_search, run_query: {query: find_view, key: goal}, move_to: goal]
    - name: alert
      decorators: [within_distance: {key: last_target, radius: 3, aborts: lower_priority}]
      sequence: [{name: startle, jump_n_times: 3}]
    - name: patrol
      sequence: [run_query: {query: patrol_point, key: goal}, move_to: goal, wait: 1]
`;

test("the guard's tree is built from an empty file with the editor alone", async (t) => {
  const file = workFolder(t)('empty.yaml');
  writeFileSync(file, '');
  const page = await openPage(t, (await startServer(t, file)).address);
  const editor = region(page, 'Editor');
  const define = async (what: string, name: string) => {
    await button(page, `New ${what}`).click();
    await fillIn(region(page, what), { name });
  };
  const addNamed = async (list: string, name: string, type: string) => {
    await fillIn(editor, { [`Add to ${list}`]: name });
    await fillIn(group(page, name), { type });
  };
  const add = async (what: string, type: string, options: Record<string, string>) => {
    await pick(page, `Add ${what}`, type);
    await fillIn(inspector(page).getByRole('region').last(), options);
  };
  const addBranch = async (name: string) => {
    await part(page, 'selector').click();
    await add('node', 'sequence', { name });
  };

  await tab(page, 'Edit').click();
  await define('declaration', 'jump_n_times');
  await addNamed('options', 'count', 'int');
  await define('declaration', 'trace_distance');
  await fillIn(editor, { is: 'service' });
  await addNamed('options', 'key', 'key');
  await define('schema', 'guard');
  const keys = { target: 'entity', last_target: 'entity', home: 'vector', goal: 'vector', must_search: 'bool' };
  for (const [name, type] of Object.entries(keys)) {
    await addNamed('keys', name, type);
  }
  await define('query', 'patrol_point');
  await define('query', 'find_view');

  await define('tree', 'guard');
  await fillIn(region(page, 'tree'), { schema: 'guard' });
  await addBranch('engage');
  await add('decorator', 'blackboard', { key: 'target', aborts: 'both' });
  await add('decorator', 'loop', { infinite: 'true' });
  await add('service', 'trace_distance', { key: 'target' });
  await add('node', 'rotate_to_face', { key: 'target' });
  await add('node', 'jump_n_times', { count: '3' });
  await add('node', 'wait', { time: '1' });
  await addBranch('search');
  await add('decorator', 'blackboard', { key: 'must_search' });
  await add('node', 'clear_key', { key: 'must_search' });
  await add('node', 'run_query', { query: 'find_view', key: 'goal' });
  await add('node', 'move_to', { key: 'goal' });
  await addBranch('alert');
  await add('decorator', 'within_distance', { key: 'last_target', radius: '3', aborts: 'lower_priority' });
  await add('node', 'jump_n_times', { name: 'startle', count: '3' });
  await addBranch('patrol');
  await add('node', 'run_query', { query: 'patrol_point', key: 'goal' });
  await add('node', 'move_to', { key: 'goal' });
  await add('node', 'wait', { time: '1' });

  await define('agent', 'guard');
  await fillIn(editor, { tree: 'guard' });
  await pick(editor, 'Add to senses', 'sight');
  await button(page, 'Scene').click();
  await button(editor, 'Add to entities').click();
  await fillIn(group(page, 'entities'), { name: 'sentry', agent: 'guard' });
  await save(page);

  const built = parse(read(file)) as { trees: object };
  assert.deepEqual(built.trees, { guard: parse(GUARD) as object });
  wits('check', file);
  await tab(page, 'Debug').click();
  await selectEntity(page, 'sentry');
  await playUntil(page, page.locator('.part[data-label=patrol][data-state]'));
});
