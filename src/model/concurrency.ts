/** Runs `work` for each index below `count`, at most `limit` at a time. */
export async function inParallel(count: number, limit: number, work: (index: number) => Promise<void>): Promise<void> {
  let next = 0;
  const worker = async (): Promise<void> => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: Math.min(limit, count) }, worker));
}

/** Waits for a user's function. One that never answers would otherwise hang the run, or let Node exit as if all were well. */
export async function within<Value>(seconds: number, answer: Value | PromiseLike<Value>): Promise<Value> {
  if (typeof (answer as PromiseLike<Value> | null)?.then !== "function") return answer;
  let timer: NodeJS.Timeout | undefined;
  const expiry = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`no answer within the timeout of ${seconds} s`)), seconds * 1000);
  });
  try {
    return await Promise.race([answer, expiry]);
  } finally {
    clearTimeout(timer);
  }
}
