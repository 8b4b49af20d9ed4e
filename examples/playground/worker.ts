import { type Fields, grade } from "./grade.js";

// Grading a large answer takes a while, and here it cannot hold up typing.
addEventListener(
  "message",
  ({ data }: MessageEvent<Fields>) => void grade(data).then((results) => postMessage(results)),
);
