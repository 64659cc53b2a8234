import { createContext, Script } from "node:vm";
import { codeOf } from "../model/errors.ts";

const GENEROUS_MS = 1000;
const STRICT_MS = 25;
// A pattern that has run away this often will do it again; a second for each sample would stall a large run.
const GENEROUS_TRIES = 3;

/** Interrupts steps that run away, as a backtracking regular expression can. */
export class TimeLimit {
  private readonly script = new Script("work()");
  private readonly context = createContext({ work: null });
  private overruns = 0;

  /** Runs `step` for each index below `count`, and `overran` for each step that had to be stopped. */
  run(count: number, step: (index: number) => void, overran: (index: number) => void): void {
    let index = 0;
    // Arming the timer costs more than most steps, so one timer covers as many of them as fit.
    this.context.work = (): void => {
      for (; index < count; index += 1) step(index);
    };
    while (index < count) {
      const first = index;
      try {
        this.script.runInContext(this.context, { timeout: this.overruns < GENEROUS_TRIES ? GENEROUS_MS : STRICT_MS });
      } catch (error) {
        if (codeOf(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
        // Only a step that had the whole limit to itself has overrun; any other starts again.
        if (index === first) {
          this.overruns += 1;
          overran(index++);
        }
      }
    }
  }
}
