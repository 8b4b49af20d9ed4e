export const SHORTCUTS: [keys: string[], action: string][] = [
  [["1 to 5"], "Runs, leaderboard, compare, specs, chat"],
  [["j", "k"], "Next or previous row, or trial"],
  [["Enter"], "Open the row"],
  [["u"], "Up to the list"],
  [["/"], "Search"],
  [["t"], "Change the theme"],
  [["Ctrl S"], "Save"],
  [["F8"], "Next problem in the editor"],
  [["Esc", "Tab"], "Leave the editor"],
  [["?"], "This list"],
];

const STEPS: Record<string, number> = { j: 1, k: -1 };
const ARROWS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

function moveAmongRows(step: number): void {
  const rows = [...document.querySelectorAll<HTMLElement>("[data-row]")];
  const current = rows.findIndex((row) => row === document.activeElement);
  const inView = (row: HTMLElement): boolean =>
    row.getBoundingClientRect().top >= Math.max(0, row.closest(".scroll")?.getBoundingClientRect().top ?? 0);
  const next = current < 0 ? rows.find(inView) : rows[current + step];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

/** A control takes a key by naming it in `aria-keyshortcuts`, and a link joins the rows with `data-row`. */
export function onShortcut(event: KeyboardEvent): void {
  const [target] = event.composedPath();
  if (!(target instanceof HTMLElement) || event.altKey || document.querySelector("dialog[open]")) return;
  const isCommand = event.ctrlKey || event.metaKey;
  if (!isCommand && (target.isContentEditable || target.matches("input:not([type=checkbox]), textarea, select"))) {
    if (event.key === "Escape" && !target.isContentEditable) target.blur();
    return;
  }
  const key = isCommand ? `Control+${event.key}` : event.key;
  const control = document.querySelector<HTMLElement>(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
  const step = STEPS[key] ?? (target.matches("[data-row]") ? ARROWS[key] : undefined);
  if (control instanceof HTMLInputElement) control.focus();
  else if (control) control.click();
  else if (step) moveAmongRows(step);
  else return;
  event.preventDefault();
}
