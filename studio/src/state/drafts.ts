// The files being edited. Each edit goes to the server at once, which checks it and keeps it if this tab closes.
import { get, post } from '../api/client';
import type { Catalogue, OpenFile, Problem, Project, Saved } from '../api/protocol';
import type { Edit } from '../yaml/edit';
import { notify, notifyError } from './notices';
import { catchUp, keepUp, playback } from './playback';
import { Store } from './store';

const MAX_UNDO = 500;
/** Edits of one gesture, such as typing or a drag, undo together while they come within this many milliseconds. */
const GESTURE_MS = 1000;

interface Version {
  path: string;
  text: string;
}

interface Drafts {
  revision: number;
  files: OpenFile[];
  problems: Problem[];
  catalogue: Catalogue;
  undoable: Version[];
  redoable: Version[];
}

export const drafts = new Store<Drafts>({
  revision: -1,
  files: [],
  problems: [],
  catalogue: {},
  undoable: [],
  redoable: [],
});

const unsent = new Set<string>();
let exchanges = Promise.resolve();
let gesture = { name: '', at: 0 };
let gestureName = '';

function inTurn(exchange: () => Promise<void>): void {
  exchanges = exchanges.then(exchange).catch(notifyError);
}

function textOf(path: string): string {
  return drafts.state.files.find((file) => file.path === path)?.text ?? '';
}

/** Takes the server's view. A text that it replaces, from the disk or another tab, can be had back with undo. */
async function adopt({ revision, files, problems }: Project): Promise<void> {
  const catalogue = await get<Catalogue>('catalogue');
  const mine = (path: string) => drafts.state.files.find((file) => file.path === path);
  const merged = files.map((file) => (unsent.has(file.path) ? (mine(file.path) ?? file) : file));
  const replaced = drafts.state.files.filter((old) =>
    merged.some((file) => file.path === old.path && file.text !== old.text),
  );
  drafts.set({ revision, files: merged, problems, catalogue, undoable: [...drafts.state.undoable, ...replaced] });
}

async function sendUnsent(): Promise<void> {
  for (const path of [...unsent]) {
    const text = textOf(path);
    const project = await post<Project>('draft', { path }, text);
    if (text === textOf(path)) {
      unsent.delete(path);
    }
    await adopt(project);
  }
}

function put({ path, text }: Version, history: Pick<Drafts, 'undoable' | 'redoable'>): void {
  const files = drafts.state.files.map((file) => (file.path === path ? { ...file, text, unsaved: true } : file));
  drafts.set({ files, ...history });
  unsent.add(path);
  inTurn(sendUnsent);
}

/** Returns whether the edit could be made. If not, the user is told why. */
export function applyEdit(path: string, edit: Edit): boolean {
  const before = { path, text: textOf(path) };
  try {
    const text = edit(before.text);
    if (text !== before.text) {
      const continues = gestureName !== '' && gesture.name === gestureName && Date.now() - gesture.at < GESTURE_MS;
      const { undoable } = drafts.state;
      gesture = { name: gestureName, at: Date.now() };
      put({ path, text }, { undoable: continues ? undoable : [...undoable.slice(-MAX_UNDO), before], redoable: [] });
    }
    return true;
  } catch (error) {
    notifyError(error);
    return false;
  }
}

/** Marks the edits that `act` makes as part of a gesture. */
export function inGesture(name: string, act: () => void): void {
  gestureName = name;
  act();
  gestureName = '';
}

function travel(from: 'undoable' | 'redoable', to: 'undoable' | 'redoable'): void {
  const { undoable, redoable } = drafts.state;
  const history = { undoable, redoable };
  const version = history[from].at(-1);
  if (version) {
    gesture.name = '';
    history[from] = history[from].slice(0, -1);
    history[to] = [...history[to], { path: version.path, text: textOf(version.path) }];
    put(version, history);
  }
}

export const undo = () => travel('undoable', 'redoable');
export const redo = () => travel('redoable', 'undoable');

function describeSave({ reloaded, restartedBrains, restartedScene }: Saved): string {
  if (!reloaded) {
    return 'Saved with errors. The scene keeps its old definitions until they are fixed.';
  }
  if (restartedScene) {
    return 'Saved. The scene changed, so it starts again.';
  }
  const { frame } = playback.state;
  if (frame && frame.step < frame.last.step) {
    return 'Saved. This moment is in the past: continue from here to see the change.';
  }
  return `Saved and reloaded. ${restartedBrains} ${restartedBrains === 1 ? 'brain' : 'brains'} restarted.`;
}

export function save(): void {
  inTurn(async () => {
    await sendUnsent();
    const saved = await post<Saved>('save');
    await adopt(saved);
    notify(describeSave(saved), !saved.reloaded);
    (saved.restartedScene ? catchUp : keepUp)();
  });
}

export function loadFromDisk(path: string): void {
  inTurn(async () => {
    await sendUnsent();
    await adopt(await post<Project>('revert', { path }));
    keepUp();
  });
}

/** Sends what an outage held back, and fetches what the disk or another tab changed. */
export function syncDrafts(serverRevision: number): void {
  inTurn(async () => {
    await sendUnsent();
    if (serverRevision > drafts.state.revision) {
      await adopt(await get<Project>('project'));
    }
  });
}

export function hasUnsentEdits(): boolean {
  return unsent.size > 0;
}
