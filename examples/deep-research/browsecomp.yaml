# Wide & Deep on BrowseComp. Run `alidade import browsecomp` first; docs/universe/deep-research.md lists the keys.
kind: llm
spec:
  name: model
  type: openai
  config: { model_name: gpt-5, reasoning_effort: medium, timeout: 300 }
---
kind: agent
spec:
  name: researcher
  type: wide
  config:
    llm: model
    instruction: >-
      You find one hard-to-find fact on the web. Search for the rarest clue first, list the candidates that it gives,
      and test each against every other clue on a page that you have read. Answer with the one that fits best.
    max_iterations: 100
    # Many searches while there are many candidates, then fewer.
    scheduler_mode: { 25: 3, 50: 2, 100: 1 }
---
kind: benchmark
spec:
  description: BrowseComp
  agent: researcher
  tasks: [deepresearch/browsecomp/*.json]
