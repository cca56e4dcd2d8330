/** In place of assert.ok, which takes minutes to word a failure in code that tsx has compiled. */
export function check(holds: unknown, message = 'A check failed.'): asserts holds {
  if (!holds) {
    throw new Error(message);
  }
}
