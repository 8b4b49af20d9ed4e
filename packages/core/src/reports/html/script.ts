export const PAGE_SIZE = 50;

/**
 * Filters and pages the trials. Those beyond the first page arrive as inert script blocks, which cost a browser
 * little, and hold markup that was escaped when the report was written.
 */
export const SCRIPT = `
const byId = (id) => document.getElementById(id);
const list = byId("trials");
const form = byId("filters");
const trials = [...list.children].map((node) => ({ node, source: node.matches("script") ? node.text : node.outerHTML }));
const entities = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"' };
const textOf = (trial) =>
  (trial.text ??= trial.source.replace(/<[^>]*>/g, "").replace(/&\\w+;/g, (entity) => entities[entity]).toUpperCase());
let matches = trials;
let first = 0;

function show(start) {
  first = start;
  const page = matches.slice(first, first + ${PAGE_SIZE});
  list.innerHTML = page.map((trial) => trial.source).join("");
  const [from, to, total] = [first + 1, first + page.length, matches.length].map((count) => count.toLocaleString("en"));
  byId("count").textContent = page.length > 0 ? from + " to " + to + " of " + total : "No trial matches";
  byId("previous").disabled = first === 0;
  byId("next").disabled = first + page.length >= matches.length;
}

form.addEventListener("input", () => {
  const text = byId("search").value.trim().toUpperCase();
  const choices = [...form.querySelectorAll("select")].filter((select) => select.selectedIndex > 0);
  const wanted = choices.map(({ name, value }) => ["data-" + name, value]);
  matches = trials.filter(
    (trial) =>
      wanted.every(([name, value]) => trial.node.getAttribute(name) === value) && (!text || textOf(trial).includes(text)),
  );
  show(0);
});
byId("previous").addEventListener("click", () => show(first - ${PAGE_SIZE}));
byId("next").addEventListener("click", () => show(first + ${PAGE_SIZE}));
form.hidden = false;
show(0);
`;
