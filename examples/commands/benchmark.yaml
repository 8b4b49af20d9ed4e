# The agent changes a file, and a script of ours checks the file, not the agent's word for it.
kind: llm
spec:
  name: model
  type: scripted # Needs no key. Try a real one with --model.
  config:
    file: script.yaml
---
kind: server
spec:
  name: files
  type: stdio
  config:
    command: node
    args: [../../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js, "{{trial.dir}}"]
---
kind: agent
spec:
  name: clerk
  type: function-call
  config:
    llm: model
    servers:
      - name: files
---
kind: benchmark
spec:
  agent: clerk
  tasks: [task.yaml]
