/** Array's own `toSpliced`, which Node 18 lacks, and the tests run there too. */
export function spliced<T>(list: readonly T[], start: number, count: number, ...added: T[]): T[] {
  return [...list.slice(0, start), ...added, ...list.slice(start + count)];
}
