// The part that is selected in the open tree.
import { useMemo } from 'react';
import type { PlacedProblem } from '../forms/context';
import { applyEdit } from '../state/drafts';
import { useStore } from '../state/store';
import { view } from '../state/view';
import { allNodes, partsOf, writtenTree, type Part, type TreeNode } from '../tree/model';
import { startsWith, type Path } from '../yaml/value';
import type { OpenDefinition } from './files';
import type { TreeEdit } from './treeEdits';

/** The innermost part whose text holds a path. */
export function partAt(root: TreeNode | undefined, path: Path): Part | undefined {
  const around = allNodes(root)
    .flatMap(partsOf)
    .filter((part) => startsWith(path, part.path));
  return around.sort((a, b) => b.path.length - a.path.length)[0];
}

export function problemsOf(root: TreeNode | undefined, problems: PlacedProblem[]): Map<string | undefined, string> {
  const messages = new Map<string | undefined, string>();
  for (const { path, message } of problems) {
    const id = partAt(root, path)?.id;
    messages.set(id, [messages.get(id), message].filter(Boolean).join('\n'));
  }
  return messages;
}

export function useSelection({ file, root: value, name }: OpenDefinition) {
  const picked = useStore(view, (state) => state.picked);
  const root = useMemo(() => writtenTree(value, name), [value, name]);
  const part = picked && partAt(root, picked);
  const node = part && allNodes(root).find((other) => partsOf(other).includes(part));
  const apply = (change: TreeEdit | undefined) => {
    if (change && applyEdit(file, change.edit)) {
      view.set({ picked: change.picked });
    }
  };
  return { root, part, node, apply };
}
