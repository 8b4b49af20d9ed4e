export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --sunken: #f3f4f7; --line: #e0e3e9; --text: #1b2130; --muted: #5d6678;
  --accent: #3561d8; --bar: #8aa7f0; --passed: #14743d; --failed: #bd2a2a; --errored: #935c00;
  --c0: #3561d8; --c1: #b85510; --c2: #0d7d70; --c3: #9642bd; --c4: #c23368; --c5: #5d6678;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #10131a; --card: #181c26; --sunken: #11141c; --line: #2b3140; --text: #e5e8ef; --muted: #99a2b5;
    --accent: #85a5fa; --bar: #4468c4; --passed: #5fcf8d; --failed: #f58888; --errored: #e6b553;
    --c0: #85a5fa; --c1: #f2a469; --c2: #55ccbb; --c3: #cf94ed; --c4: #f58cb2; --c5: #aab2c3;
  }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0; background: var(--page); color: var(--text); font: 14px/1.5 system-ui, sans-serif; }
main { max-width: 1160px; margin: auto; padding: 36px 24px 64px; overflow-wrap: anywhere; }
h1 { margin: 2px 0 4px; font-size: 28px; line-height: 1.2; letter-spacing: -0.02em; }
h2 { margin: 32px 0 10px; font-size: 17px; }
h3, .brand { margin: 18px 0 6px; color: var(--muted); font-size: 11px; font-weight: 700; letter-spacing: 0.07em; text-transform: uppercase; }
.brand { margin: 0; color: var(--accent); }
p { margin: 4px 0; }
ul, ol { margin: 0; padding: 0; list-style: none; }
pre, code { font: 12.5px/1.5 ui-monospace, SFMono-Regular, Menlo, Consolas, monospace; }
pre { max-height: 32em; margin: 4px 0; padding: 8px 12px; overflow: auto; border-radius: 6px; background: var(--sunken); white-space: pre-wrap; }
img { max-width: 100%; }
summary { cursor: pointer; }
.muted { color: var(--muted); }
.card { margin: 0; border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
.caveat { margin: 12px 0; padding: 8px 14px; border-left: 3px solid var(--errored); border-radius: 4px; background: color-mix(in srgb, var(--errored) 11%, var(--card)); }
.figures { display: flex; flex-wrap: wrap; gap: 12px; margin: 22px 0 10px; }
.figures div { flex: 1 1 250px; padding: 14px 16px; }
.figures dd { margin: 0; font-size: 12.5px; }
.figures dt + dd { font-size: 26px; font-weight: 650; letter-spacing: -0.02em; }
.figures div:first-child { border-color: var(--accent); }
.figures div:first-child dt + dd { color: var(--accent); }
.charts { columns: 440px 2; gap: 12px; margin-top: 22px; }
figure.card { margin-bottom: 12px; padding: 14px 18px; break-inside: avoid; }
figure svg { display: block; width: 100%; max-width: 620px; margin: auto; }
figcaption { margin-bottom: 12px; font-weight: 650; }
svg text { fill: var(--text); font-size: 12px; }
svg .tick { fill: var(--muted); font-size: 11px; }
svg .name { stroke: var(--card); stroke-width: 5; paint-order: stroke; }
svg .value { font-weight: 650; }
svg .number { fill: var(--card); font-size: 10px; font-weight: 700; }
svg .grid { stroke: var(--line); }
svg .bar { fill: var(--bar); }
svg .fault { fill: var(--failed); }
svg .whisker { fill: none; stroke: var(--text); stroke-width: 1.4; }
svg .range { fill: none; stroke: var(--series); stroke-width: 1.4; opacity: 0.65; }
svg circle { fill: var(--series); stroke: var(--card); }
${[0, 1, 2, 3, 4, 5].map((index) => `.series-${index} { --series: var(--c${index}); }`).join("\n")}
.legend { display: flex; flex-wrap: wrap; justify-content: center; gap: 4px 16px; margin-top: 6px; font-size: 12.5px; }
.legend b { display: inline-block; width: 16px; margin-right: 6px; border-radius: 8px; background: var(--series); color: var(--card); font-size: 10px; line-height: 16px; text-align: center; }
.scroll { max-height: 640px; overflow: auto; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
th, td { padding: 8px 7px; text-align: right; }
th { color: var(--muted); font-size: 12px; font-weight: 600; vertical-align: bottom; }
td { border-top: 1px solid var(--line); font-size: 13px; white-space: nowrap; }
tr > :first-child { padding-left: 16px; text-align: left; }
tr > :last-child { padding-right: 16px; }
td:first-child { min-width: 150px; font-weight: 600; white-space: normal; overflow-wrap: anywhere; }
#filters { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; margin-bottom: 10px; }
input, select, button { max-width: 100%; padding: 6px 10px; border: 1px solid var(--line); border-radius: 7px; background: var(--card); color: inherit; font: inherit; }
input { flex: 1 1 280px; }
select { max-width: 170px; }
button:enabled { cursor: pointer; }
button:disabled { opacity: 0.45; }
.trial + .trial { border-top: 1px solid var(--line); }
.trial > summary { display: grid; grid-template-columns: 68px minmax(0, 5fr) minmax(0, 5fr) 76px; align-items: baseline; gap: 12px; padding: 9px 16px; }
.trial > summary > :last-child, .timeline > :nth-child(3n) { text-align: right; }
.trial > summary:hover, .trial[open] > summary { background: color-mix(in srgb, var(--accent) 7%, transparent); }
.trial > div { padding: 6px 16px 20px 96px; }
.task { font-weight: 600; }
.task span { font-weight: 400; }
.preview, .timeline > span { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.status { flex: 0 0 68px; border-radius: 10px; background: color-mix(in srgb, currentColor 13%, transparent); font-size: 12px; line-height: 20px; text-align: center; }
.passed { color: var(--passed); }
.failed { color: var(--failed); }
.errored { color: var(--errored); }
.checks li { display: flex; align-items: baseline; gap: 12px; margin: 6px 0; }
.transcript > li { margin: 10px 0; padding-left: 12px; border-left: 3px solid var(--line); }
.transcript b { text-transform: capitalize; }
.transcript > .assistant { border-color: var(--c0); }
.transcript > .tool, .transcript > .lookup { border-color: var(--c2); }
.transcript > .fault { border-color: var(--failed); }
.timeline { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 4fr) 76px; align-items: center; gap: 2px 12px; font-size: 12.5px; }
.timeline svg { width: 100%; }
.inputs { padding: 10px 16px; }
@media (max-width: 700px) {
  main { padding: 20px 12px; }
  .trial > summary { grid-template-columns: 68px minmax(0, 1fr) 64px; }
  .trial > div { padding-left: 16px; }
  .preview { display: none; }
}
`;
