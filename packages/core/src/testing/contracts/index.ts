import { toPlugin } from "../../loading/plugin-export.js";
import type { Contributions, Plugin } from "../../plugin/plugin.js";
import { CONTRIBUTION_KINDS, type ContributionKind, namesOf, Registry } from "../../plugin/registry.js";
import { type ActionSample, cleanupRules, type CleanupSample, prepareRules } from "./actions.js";
import { agentRules, type AgentSample } from "./agents.js";
import { functionRules, type FunctionSample, opRules, type OpSample } from "./checks.js";
import { demand, type Rules } from "./contract.js";
import { llmRules, type LlmSample } from "./llms.js";
import { memoryRules, type MemorySample } from "./memories.js";
import { serverRules, type ServerSample } from "./servers.js";

interface SampleOf {
  llms: LlmSample;
  agents: AgentSample;
  workflows: AgentSample;
  memories: MemorySample;
  servers: ServerSample;
  functions: FunctionSample;
  ops: OpSample;
  prepares: ActionSample;
  cleanups: CleanupSample;
}

/** How to exercise each of a plugin's definitions, by kind and name. */
export type ContractSamples = { [Kind in ContributionKind]?: Record<string, SampleOf[Kind]> };

export interface ContractTest {
  name: string;
  /** Rejects with the reason when the plugin breaks the contract. */
  run: () => Promise<void>;
}

const RULES: {
  [Kind in ContributionKind]: (definition: Contributions[Kind][number], sample: SampleOf[Kind]) => Rules;
} = {
  llms: llmRules,
  agents: agentRules,
  workflows: agentRules,
  memories: memoryRules,
  servers: serverRules,
  functions: functionRules,
  ops: opRules,
  prepares: prepareRules,
  cleanups: cleanupRules,
};

/** Tests for any runner: `for (const { name, run } of contractTests(plugin, samples)) test(name, run)`. */
export function contractTests(plugin: Plugin, samples: ContractSamples): ContractTest[] {
  const isValid = (): void => void new Registry([toPlugin({ default: plugin }, plugin.name)]);
  return [
    ...toTests(plugin.name, { "is a plugin of this contract version, with no name used twice": isValid }),
    ...CONTRIBUTION_KINDS.flatMap((kind) => testsOfKind(plugin, kind, samples)),
  ];
}

function testsOfKind<Kind extends ContributionKind>(
  plugin: Plugin,
  kind: Kind,
  samples: ContractSamples,
): ContractTest[] {
  const definitions: readonly Contributions[Kind][number][] = plugin[kind] ?? [];
  return definitions.flatMap((definition) => {
    const [name = ""] = namesOf(definition);
    const sample: (SampleOf[Kind] & { plugins?: readonly Plugin[] | undefined }) | undefined = samples[kind]?.[name];
    const rules = sample
      ? RULES[kind](definition, { ...sample, plugins: [plugin, ...(sample.plugins ?? [])] })
      : { "has a sample": () => demand(false, `Give contractTests a sample under \`${kind}["${name}"]\`.`) };
    return toTests(`${kind} ${name}`, rules);
  });
}

function toTests(subject: string, rules: Rules): ContractTest[] {
  return Object.entries(rules).map(([rule, check]) => ({ name: `${subject}: ${rule}`, run: async () => check() }));
}
