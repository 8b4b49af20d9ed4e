import type { Fields } from "./grade.js";

const hotels = {
  op_args: "",
  answer: `{"hotels": [
  {"name": "Aurora", "rating": 4.7, "site": "https://aurora.example"},
  {"name": "Bellevue", "rating": 3.9, "site": "https://bellevue.example"},
  {"name": "Cedar", "rating": 4.5, "site": "https://cedar.example"}
]}`,
  format: '{"hotels": [{"name": "[Name]", "rating": 4.5, "site": "[URL]"}]}',
  calls: `[{"server": "maps", "tool": "search", "arguments": {"near": "Oslo"}},
 {"server": "maps", "tool": "details", "arguments": {"id": 7}}]`,
};

export const examples: Record<string, Fields> = {
  "Filter a list": {
    ...hotels,
    func: "json -> get(hotels) -> where(get(rating) >= 4.5) -> map(get(name))",
    op: "set_equals",
    value: '["Cedar", "Aurora"]',
  },
  "A wrong answer": { ...hotels, func: "json -> get(hotels) -> foreach -> get(rating)", op: ">=", value: "4" },
  "Two mistakes": { ...hotels, func: "json -> get(hotles) -> len -> foreach", op: "=", value: "3" },
  "Tool order": { ...hotels, func: "calls -> map(get(tool))", op: "in_order", value: '["search", "details"]' },
  "A host's own step": {
    ...hotels,
    func: "json -> get(hotels)[0] -> get(site) -> hostname",
    op: "matches",
    value: '"^aurora"',
  },
};
