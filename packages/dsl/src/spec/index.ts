export { memoryConfigShape } from "./agent-config.js";
export * from "./agent-settings.js";
export type * from "./catalog.js";
export * from "./compile.js";
export {
  type CompileInputs,
  type Context,
  createContext,
  type Definition,
  findType,
  type Reference,
} from "./context.js";
export { type DeclarationKind, typesOfKind } from "./declare.js";
export { complete, type Completion } from "./editing/complete.js";
export { describeAt } from "./editing/describe.js";
export { locateDefinition, type Target } from "./editing/locate-definition.js";
export type { EditedFile } from "./editing/place.js";
export * from "./editor-schemas.js";
export * from "./key-schemas.js";
export * from "./markers.js";
export * from "./parse.js";
export type * from "./program.js";
export { isSecretName } from "./secrets.js";
export * from "./server-use.js";
export type * from "./source/file-host.js";
export { LIMITS, tooLargeMessage } from "./source/limits.js";
export { type Part, Site } from "./source/site.js";
export * from "./source/source-file.js";
export { SourceDocument, type SyntaxEntry, type SyntaxNode } from "./source/syntax-tree.js";
export * from "./source/workspace.js";
export { parseYaml, toYaml } from "./source/yaml.js";
export { typeOfAnswer } from "./tasks/checks.js";
export { parseTaskDocuments } from "./tasks/task-file.js";
export { alternativesOf, bestAlternative, type Shape, shapeOf } from "./values/shape.js";
export * from "./variables.js";
