import type { ComponentChildren, VNode } from "preact";
import type { Asked } from "../source.ts";

interface EmptyProps {
  title: string;
  /** What to run next. */
  command?: string;
  children?: ComponentChildren;
}

export function Empty({ title, command, children }: EmptyProps): VNode {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
      {command && <pre>{command}</pre>}
    </div>
  );
}

interface LoadedProps<Answer> {
  asked: Asked<Answer>;
  children(answer: Answer): ComponentChildren;
}

export function Loaded<Answer>({ asked: { answer, error, busy }, children }: LoadedProps<Answer>): VNode {
  return (
    <div class="loaded" aria-busy={busy}>
      {answer !== undefined && children(answer)}
      {answer === undefined && busy && <p class="loading">Loading…</p>}
      {error !== undefined && !busy && (
        <div role="alert">
          <Empty title="This cannot be shown">{error}</Empty>
        </div>
      )}
    </div>
  );
}
