import { createHash } from "node:crypto";

import { parquetWriteBuffer } from "hyparquet-writer";

import { serve } from "#test/stand-in.js";

const TOKEN = "hf_stand_in_token";
const CANARY = "BENCHMARK DATA SHOULD NEVER APPEAR AS PLAIN TEXT ONLINE. stand-in";

/** Questions of our own, in the data sets' published formats. */
export const BROWSECOMP = [
  {
    problem: "A station named for a wading bird was first occupied in 1911, “they say”. How high is it?",
    answer: "412 metres",
  },
  { problem: "Which drawing board, on three legs, is {{ sighted }}?", answer: "Plane table" },
];

const gaiaRow = (task_id, Question, answer, file_name = "") => ({
  task_id,
  Question,
  Level: "1",
  "Final answer": answer,
  file_name,
  "Annotator Metadata": { Steps: "1. Search." },
});
export const GAIA = [
  gaiaRow("g-1", "How high is Heron Bluff?", "412 metres"),
  gaiaRow("g-2", "What is the total in the attached file?", "17", "g-2 (a).txt"),
  gaiaRow("g-3", "What sights a plane table?", "An alidade"),
];

const hleRow = (id, question, answer, image = "") => ({
  id,
  question,
  image,
  answer,
  answer_type: "exactMatch",
  category: "Math",
});
export const HLE = [
  hleRow("h-1", "Given \\frac{{HOME}}{2} and {% x %}, how high is Heron Bluff?", "412 metres"),
  hleRow("h-2", "What does the picture show?", "A heron", "data:image/png;base64,AAAA"),
  hleRow("h-3", "What is 0 + 7?", "007"),
];

function encrypt(text, canary = CANARY) {
  const key = createHash("sha256").update(canary).digest();
  return Buffer.from(Buffer.from(text).map((byte, index) => byte ^ key[index % 32])).toString("base64");
}

export function browseCompCsv(rows = BROWSECOMP) {
  const lines = rows.map(({ problem, answer }) => [encrypt(problem), encrypt(answer), "Geography", CANARY].join());
  return ["problem,answer,problem_topic,canary", ...lines, ""].join("\n");
}

export function parquet(rows) {
  const columnData = Object.keys(rows[0]).map((name) => ({ name, data: rows.map((row) => row[name]) }));
  return new Uint8Array(parquetWriteBuffer({ columnData }));
}

/** The hosts of the published files. Like Hugging Face, it redirects a signed-in request to another host. */
export async function startDataSets() {
  const files = {
    "/browse_comp_test_set.csv": browseCompCsv(),
    "/dev.json": JSON.stringify([{ id: 1, task_id: "g-1", Annotator_Metadata: { Steps: "[1] }" } }], null, 4),
    "/datasets/gaia-benchmark/GAIA/resolve/main/2023/validation/metadata.parquet": parquet(GAIA),
    "/datasets/gaia-benchmark/GAIA/resolve/main/2023/validation/g-2 (a).txt": "The total is 17.",
    "/datasets/cais/hle/resolve/main/data/test-00000-of-00001.parquet": parquet(HLE),
  };
  const storage = await serve(({ path }) => files[path] && new Response(files[path]));
  const hub = await serve(({ path, headers }) =>
    headers.authorization === `Bearer ${TOKEN}`
      ? Response.redirect(storage.url + encodeURI(path), 302)
      : new Response("Access to this dataset is restricted.", {
          status: 401,
          headers: { "x-error-code": "GatedRepo" },
        }),
  );
  const env = {
    HF_ENDPOINT: hub.url,
    HF_TOKEN: TOKEN,
    BROWSECOMP_URL: `${storage.url}/browse_comp_test_set.csv`,
    GAIA_IDS_URL: `${storage.url}/dev.json`,
  };
  return { env, storage, close: () => Promise.all([hub.close(), storage.close()]) };
}
