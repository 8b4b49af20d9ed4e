question: Add up the lengths in legs.txt, write the sum to total.txt, and reply with the sum alone.
prepares:
  - prepare_func: command
    prepare_args:
      command: [node, seed.mjs]
evaluators:
  - func: raw
    op: command
    op_args:
      command: [node, verify.mjs]
cleanups:
  - cleanup_func: command
    cleanup_args:
      command: [node, remove.mjs, "{{LEDGER}}"]
