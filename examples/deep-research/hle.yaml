# Wide & Deep on Humanity's Last Exam. Run `alidade import hle` first; docs/universe/deep-research.md lists the keys.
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
      You answer an expert's exam question. Work it out yourself, and search for the definitions, theorems and data that
      you are unsure of. Commit to one answer; for a multiple-choice question, give its letter.
    max_iterations: 30
    # The model chooses how many calls to make.
    scheduler_mode: automatic
---
kind: benchmark
spec:
  description: Humanity's Last Exam
  agent: researcher
  tasks: [deepresearch/hle_text_only/*.json]
