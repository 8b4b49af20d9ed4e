import { note } from "./output.js";

const REDRAW_MS = 100;

/** Lines on stderr. On a terminal, they scroll past above a block that is drawn again and again. */
export interface Footer {
  log: (line: string) => void;
  /** Takes the block off the screen and holds lines back while `body` runs. */
  alone: <T>(body: () => Promise<T>) => Promise<T>;
  close: () => void;
}

export function canRedraw(): boolean {
  return process.stderr.isTTY === true && process.env.TERM !== "dumb";
}

export async function openFooter(render: () => string): Promise<Footer> {
  // The cursor stays visible, since not every way of ending gives a chance to restore it.
  const draw = canRedraw()
    ? (await import("log-update")).createLogUpdate(process.stderr, { showCursor: true })
    : undefined;
  let held: string[] | undefined;
  const timer = draw && setInterval(() => held ?? draw(render()), REDRAW_MS);

  function log(line: string): void {
    if (held) return void held.push(line);
    draw?.clear();
    note(line);
  }

  return {
    log,
    async alone(body) {
      draw?.clear();
      const lines = (held = []);
      try {
        return await body();
      } finally {
        held = undefined;
        lines.forEach(log);
      }
    },
    close() {
      clearInterval(timer);
      draw?.clear();
    },
  };
}
