# Each rule makes real tool calls, and works its answer out from what they return.
- match: elevation of Heron Bluff
  turns:
    - { call: read_text_file, arguments: { path: stations.csv } }
    - template: '{"elevation": {{ result.split("Heron Bluff,")[1].split(",")[0] }}}'
- match: needs calibration
  turns:
    - { call: read_text_file, arguments: { path: instruments.json } }
    - template: '{"serial": "{{ (value | selectattr("condition", "eq", "needs calibration") | first).serial }}"}'
- match: gate code
  turns:
    - { call: read_text_file, arguments: { path: notes/mill-pond.txt } }
    - template: '{"code": {{ result.split("code is ")[1].split(".")[0] }}}'
- match: notes folder
  turns:
    - { call: list_directory, arguments: { path: notes } }
    - template: '{"files": {{ result.count("[FILE]") }}}'
- match: its area
  turns:
    - { call: calculate, arguments: { expression: 1847 * 293 } }
    - template: '{"area": {{ result }}}'
- match: How many chains
  turns:
    - { call: calculate, arguments: { expression: 48114 / 66 } }
    - template: '{"chains": {{ result }}}'
- match: How many days
  turns:
    - { call: days_between, arguments: { start: "2026-03-09", end: "2026-10-23" } }
    - template: '{"days": {{ result }}}'
- match: report is due
  turns:
    - { call: add_days, arguments: { date: "2026-11-27", days: 45 } }
    - template: '{"date": "{{ result[:10] }}"}'
- match: higher than Old Ferry
  turns:
    - { call: read_text_file, arguments: { path: stations.csv } }
    - call: calculate
      arguments_template: >-
        {"expression": "{{ result.split("Quarry Top,")[1].split(",")[0] }}
        - {{ result.split("Old Ferry,")[1].split(",")[0] }}"}
    - template: '{"metres": {{ result }}}'
- match: permit.txt
  turns:
    - { call: read_text_file, arguments: { path: permit.txt } }
    - call: add_days
      arguments_template: >-
        {"date": "{{ result.split("Issued: ")[1][:10] }}",
        "days": {{ result.split("Valid for: ")[1].split(" ")[0] }}}
    - template: '{"date": "{{ result[:10] }}"}'
