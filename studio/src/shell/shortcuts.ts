import { useEffect } from 'react';

/** Such as "f", "Space", "Shift+ArrowLeft" or "Ctrl+s". Command counts as Ctrl. */
function chordOf({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  const isSymbol = /^[^a-z ]$/i.test(key);
  const name = key === ' ' ? 'Space' : key.length === 1 ? key.toLowerCase() : key;
  const modifiers = [(ctrlKey || metaKey) && 'Ctrl', altKey && 'Alt', shiftKey && !isSymbol && 'Shift'];
  return [...modifiers.filter(Boolean), name].join('+');
}

/** Whether the focused element has its own use for the key. */
function isTaken(target: EventTarget | null, chord: string): boolean {
  if (!(target instanceof HTMLElement) || chord === 'Ctrl+s') {
    return false;
  }
  if (target.matches('input[type=checkbox], input[type=range], select, textarea')) {
    return !/^Ctrl\+(Shift\+)?[zy]$/.test(chord);
  }
  return target.matches('input') || (chord === 'Space' && target.dataset.tabbedTo === 'true');
}

/** Space presses a button that was reached with Tab, but not one that still has the focus from a click. */
export function trackKeyboardFocus(): void {
  window.addEventListener('focusin', ({ target }) => {
    if (target instanceof HTMLElement) {
      target.dataset.tabbedTo = String(target.matches(':focus-visible'));
    }
  });
}

/** Binds keys for as long as the component is shown. */
export function useShortcuts(actions: Record<string, (() => void) | undefined>): void {
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      const chord = chordOf(event);
      const action = actions[chord];
      if (action && !isTaken(event.target, chord)) {
        event.preventDefault();
        action();
      }
    };
    window.addEventListener('keydown', onKeyDown);
    return () => window.removeEventListener('keydown', onKeyDown);
  }, [actions]);
}
