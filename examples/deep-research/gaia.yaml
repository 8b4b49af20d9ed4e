# Wide & Deep on GAIA. Run `alidade import gaia` first; docs/universe/deep-research.md lists the keys.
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
      You answer a question that takes several look-ups. Read the source that the question names, at the date that it
      names. Answer briefly, in exactly the unit, rounding and format that it asks for.
    max_iterations: 50
    # Three calls in every turn.
    scheduler_mode: constant
---
kind: benchmark
spec:
  description: GAIA
  agent: researcher
  tasks: [deepresearch/gaia_val_text_only/*.json]
