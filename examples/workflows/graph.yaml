# A model reads the stays out of the question. Tools price each one, and a switch handles a trip with none.
kind: workflow
spec:
  name: trip-cost
  type: graph
  config:
    steps:
      trip:
        llm: model
        prompt: "List the hotel stays in this: {{ question }}"
        output:
          type: object
          required: [stays]
          properties:
            stays:
              type: array
              items:
                type: object
                required: [start, end, rate]
                properties: { start: { type: string }, end: { type: string }, rate: { type: number } }

      costs:
        map: trip.stays
        as: stay
        concurrency: 4
        steps:
          nights:
            server: date
            tool: days_between
            arguments: { start: "{{ stay.start }}", end: "{{ stay.end }}" }
          cost:
            server: calculator
            tool: calculate
            arguments: { expression: "{{ nights }} * {{ stay.rate }}" }
        result: cost -> json

      bill:
        switch: costs -> len
        cases:
          0:
            apply: { total: 0 }
        default:
          agent: clerk
          prompt: "The stays cost {{ costs | join(' and ') }}, which makes {{ costs | sum }}. Write the bill."
---
kind: agent
spec:
  name: clerk
  type: basic
  config:
    llm: model
    instruction: You write bills.
---
kind: llm
spec:
  name: model
  type: scripted # Replace it with `--model provider/name`.
  config:
    rules:
      - match: List the hotel stays
        turns:
          - text: |
              {"stays": [
                {"start": "2026-03-02", "end": "2026-03-05", "rate": 120},
                {"start": "2026-03-05", "end": "2026-03-09", "rate": 95}
              ]}
      - match: The stays cost 360 and 380, which makes 740.
        turns:
          - text: '{"total": 740}'
---
kind: benchmark
spec:
  agent: trip-cost
  tasks: [tasks/trip.yaml]
