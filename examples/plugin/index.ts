import { defineAgent, definePlugin, pipeline, ref, z } from "@alidade/core";
import { compile, isStepError, stringifyJson } from "@alidade/dsl";

const selfConsistency = defineAgent({
  type: "self-consistency",
  description: "Asks another agent several times, and gives the answer that most of the samples agree on.",
  config: z.object({
    agent: ref("agent").describe("The agent or workflow to sample. Its model needs a temperature above 0."),
    samples: z.int().min(1).max(100).default(5).describe("How many times to ask."),
    vote_on: pipeline().default("raw").describe("The part of an answer that must agree."),
  }),
  async run(input, { config, span, notice }) {
    const voteOn = compile(config.vote_on);
    const ballotOf = (text: string): string | undefined => {
      try {
        return stringifyJson(voteOn.run(text.trim()));
      } catch (error) {
        if (isStepError(error)) return undefined; // An answer without that part has no vote.
        throw error;
      }
    };

    // A span of its own lets each sample replay, in whatever order they finish.
    const samples = await Promise.all(
      Array.from({ length: config.samples }, (_, index) =>
        span(`sample-${index + 1}`, ({ invoke }) => invoke(config.agent, input)),
      ),
    );
    const ballots = samples.map(({ text, stop = "answered" }) => (stop === "answered" ? ballotOf(text) : undefined));
    const votes = ballots.map((ballot) => (ballot ? ballots.filter((other) => other === ballot).length : 0));
    const most = Math.max(...votes);
    notice("vote", `${most} of ${config.samples} samples agree.`);
    return samples[votes.indexOf(most)]!; // A tie goes to the earliest sample.
  },
});

export default definePlugin({ name: "alidade-plugin-self-consistency", agents: [selfConsistency] });
