import { useEffect, useRef, useState } from 'react';
import { messageOf } from '../state/notices';

const REST_FACTOR = 4;

export interface Answered<T> {
  value?: T;
  error?: string;
  /** It answers an earlier question. */
  isStale?: boolean;
}

/**
 * The latest answer to a question that may change faster than the server answers. `question` names what `ask` asks,
 * and is undefined for nothing. One request is out at a time, and the questions in between are skipped. With `restMs`
 * it waits between requests, and longer after a slow one, so as to leave the server to the scene.
 */
export function useAnswer<T>(question: string | undefined, ask: () => Promise<T>, restMs = 0): Answered<T> {
  const [answered, setAnswered] = useState<Answered<T> & { question?: string }>({});
  const busy = useRef(false);
  const [turn, setTurn] = useState(0);

  useEffect(() => {
    if (busy.current || question === undefined || question === answered.question) {
      return;
    }
    busy.current = true;
    const start = performance.now();
    const rest = () => {
      busy.current = false;
      setTurn(turn + 1);
    };
    void ask()
      .then((value) => setAnswered({ question, value }))
      .catch((error: unknown) => setAnswered({ question, error: messageOf(error) }))
      .finally(() => setTimeout(rest, restMs && Math.max(restMs, REST_FACTOR * (performance.now() - start))));
  }, [question, answered.question, ask, restMs, turn]);

  return question === undefined ? {} : { ...answered, isStale: question !== answered.question };
}
