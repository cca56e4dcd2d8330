// Short messages that go away by themselves.
import { Store } from './store';

export interface Notice {
  text: string;
  isError: boolean;
}

export const notices = new Store<{ shown: Notice[] }>({ shown: [] });

export function notify(text: string, isError = false): void {
  const notice = { text, isError };
  const without = (unwanted: (other: Notice) => boolean) => notices.state.shown.filter((other) => !unwanted(other));
  notices.set({ shown: [...without((other) => other.text === text).slice(-2), notice] });
  setTimeout(() => notices.set({ shown: without((other) => other === notice) }), isError ? 8000 : 4000);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function notifyError(error: unknown): void {
  notify(messageOf(error), true);
}
