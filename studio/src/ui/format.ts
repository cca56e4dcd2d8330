import { flowText } from '../yaml/emit';
import type { Value } from '../yaml/value';

export function rounded(number: number, decimals = 2): number {
  return Number(number.toFixed(decimals));
}

export function seconds(time: number): string {
  return `${time.toFixed(2)} s`;
}

/** A value as a person would write it, with numbers to two decimals. */
export function shown(value: Value | undefined): string {
  if (value === undefined || value === null) {
    return 'unset';
  }
  if (Array.isArray(value)) {
    return `[${value.map(shown).join(', ')}]`;
  }
  return typeof value === 'number' ? String(rounded(value)) : typeof value === 'string' ? value : flowText(value);
}

export function words(name: string): string {
  return name.replaceAll('_', ' ');
}

export function baseName(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? path;
}
