import { preview } from "../../json.js";
import { formatType, type Types } from "../../type-relations.js";
import type { Type } from "../../type.js";
import { UnsuitableValue } from "../../unsuitable.js";
import type { Value } from "../../value.js";
import type { FunctionDefinition, Parameter } from "../signatures.js";

/** What built-in steps can say beyond a host's functions. */
export interface StepDefinition extends FunctionDefinition {
  /** The output type, when it depends on the input or on the type of the first argument. */
  infer?(input: Type, argument: Type | undefined): Type;
}

const builtIn = new WeakSet<FunctionDefinition>();

export const isBuiltIn = (definition: FunctionDefinition): boolean => builtIn.has(definition);

/** `run` receives a value of the declared input type, and each argument in the compiled form of its kind. */
export function step(
  definition: Omit<StepDefinition, "run"> & { description: string; run?: (value: never, ...args: never[]) => Value },
): StepDefinition {
  const complete = { run: (value: Value) => value, ...definition } as StepDefinition;
  builtIn.add(complete);
  return complete;
}

export const required = (name: string, kind: Parameter["kind"]): Parameter => ({ name, kind });
export const optional = (name: string, kind: Parameter["kind"]): Parameter => ({ name, kind, optional: true });

/** The one failure that the type checker rules out. */
export class WrongType extends UnsuitableValue {
  override readonly name = "WrongType";

  constructor(value: Value, wanted: Types) {
    super(`Expected ${formatType(wanted)}, but got ${preview(value)}.`);
  }
}
