- match: legs.txt
  turns:
    - { call: read_text_file, arguments: { path: legs.txt } }
    - call: write_file
      arguments_template: '{"path": "total.txt", "content": "{{ result.split() | map("int") | sum }}"}'
    - { call: read_text_file, arguments: { path: total.txt } }
    - template: "{{ result }}"
