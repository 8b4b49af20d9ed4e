import { ref, z } from "@alidade/core";

/** The `agents` key. */
export const membersSchema = z.array(ref("agent")).min(1);

/** Prompt text that presents `team`, a `members` edge. */
export const ROSTER = `{% for member in team %}
- {{ member.name }}{{ ": " ~ member.instruction if member.instruction else "" }}
{% if member.tools %}
  Tools:{% for tool in member.tools %} {{ tool.server }}.{{ tool.name }}{{ "" if loop.last else "," }}{% endfor +%}
{% else %}
  It has no tools.
{% endif %}
{% endfor %}
`;
