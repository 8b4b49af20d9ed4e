import { textResult, type ToolResult } from "../../mcp/tools.js";
import { textOf, type ToolMessage } from "../../model/messages.js";
import { escapePattern } from "../../text.js";
import { cutPoint, estimateTokens, pieceEnd } from "../text-size.js";
import { LOCAL_SERVER } from "./local-tools.js";

const MOST_MATCHES = 20;
/** Characters shown on each side of a match. */
const SURROUNDINGS = 200;
/** Of a shortened result, the share taken from its start. The rest is its end, where totals and errors often stand. */
const HEAD_SHARE = 0.8;

interface Shelved {
  id: string;
  text: string;
}

/** It spells out the arguments because an agent whose prompt lists its tools learns of these two only here. */
function howToOpen({ id }: Shelved, offset: number): string {
  return `To see more, use the tools of the server "${LOCAL_SERVER}": read_result {"id": "${id}", "offset": ${offset}} or search_result {"id": "${id}", "query": "exact text"}.`;
}

/** Keeps the whole text of each result of which the model was shown less, for paging and search. */
export class ResultShelf {
  readonly #byId = new Map<string, Shelved>();
  readonly #byMessage = new WeakMap<ToolMessage, Shelved>();

  get isEmpty(): boolean {
    return this.#byId.size === 0;
  }

  /** Shows the start and the end of the text, about `tokens` in all, and any images. */
  shorten(message: ToolMessage, tokens: number): ToolMessage {
    return this.#replace(message, true, (shelved) => {
      const { id, text } = shelved;
      const headEnd = pieceEnd(text, 0, tokens * HEAD_SHARE);
      const tailStart = cutPoint(text, text.length - Math.floor((headEnd * (1 - HEAD_SHARE)) / HEAD_SHARE), headEnd);
      if (tailStart === headEnd) return text;
      const marker = `[Result ${id} is shortened: characters ${headEnd} to ${tailStart} of ${text.length} are omitted here. ${howToOpen(shelved, headEnd)}]`;
      return `${text.slice(0, headEnd)}\n${marker}\n${text.slice(tailStart)}`;
    });
  }

  /** Shows a summary or an extract in the result's place. */
  condense(message: ToolMessage, condensed: string): ToolMessage {
    return this.#replace(message, true, (shelved) => {
      const { id, text } = shelved;
      return `${condensed}\n[Condensed from result ${id}, which has ${text.length} characters. ${howToOpen(shelved, 0)}]`;
    });
  }

  clear(message: ToolMessage): ToolMessage {
    return this.#replace(
      message,
      false,
      (shelved) => `[Result ${shelved.id} was removed to save room. ${howToOpen(shelved, 0)}]`,
    );
  }

  read(id: string, offset: number, tokens: number): ToolResult {
    return this.#open(id, offset, (text) => {
      const start = cutPoint(text, offset);
      const end = pieceEnd(text, start, tokens);
      const next = end < text.length ? `The next page is at offset ${end}.` : "This is the end.";
      return `${text.slice(start, end)}\n[Characters ${start} to ${end} of ${text.length}. ${next}]`;
    });
  }

  search(id: string, query: string, offset: number, tokens: number): ToolResult {
    return this.#open(id, offset, (text) => {
      const pattern = new RegExp(escapePattern(query), "gi");
      pattern.lastIndex = offset;
      const excerpts: string[] = [];
      let size = 0;
      for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
        if (excerpts.length === MOST_MATCHES || size > tokens) {
          return [...excerpts, `[There are more matches: search again from offset ${match.index}.]`].join("\n\n");
        }
        const start = cutPoint(text, match.index - SURROUNDINGS);
        const end = cutPoint(text, pattern.lastIndex + SURROUNDINGS, pattern.lastIndex);
        excerpts.push(`[At offset ${start}]\n${text.slice(start, end)}`);
        size += estimateTokens(text.slice(start, end));
        // Skips the matches that this excerpt shows with some of what follows them.
        pattern.lastIndex = Math.max(pattern.lastIndex, end - SURROUNDINGS / 2 - query.length);
      }
      return excerpts.join("\n\n") || "No match. The search is for exact text, so try a shorter query.";
    });
  }

  #open(id: string, offset: number, show: (text: string) => string): ToolResult {
    const text = this.#byId.get(id)?.text;
    if (text === undefined) return textResult(`No result has the id ${id}. Use the id in a result's marker.`, true);
    if (offset > 0 && offset >= text.length)
      return textResult(`Result ${id} has only ${text.length} characters.`, true);
    return textResult(show(text));
  }

  #replace(message: ToolMessage, keepsImages: boolean, show: (shelved: Shelved) => string): ToolMessage {
    const shelved = this.#byMessage.get(message) ?? { id: `r${this.#byId.size + 1}`, text: textOf(message.content) };
    const images = keepsImages ? message.content.filter((part) => part.type === "image") : [];
    const replacement: ToolMessage = { ...message, content: [{ type: "text", text: show(shelved) }, ...images] };
    this.#byId.set(shelved.id, shelved);
    this.#byMessage.set(replacement, shelved);
    return replacement;
  }
}
