import { serve } from "#test/stand-in.js";

const KEY = "sandbox-stand-in-key";

/** The HTTP face of MCP-Universe's sandbox container. It runs nothing: `outputs` says what each program prints. */
export async function startPythonSandbox({ outputs = { "print(6 * 7)": "42\n" } } = {}) {
  const standIn = await serve(({ path, headers, body }) => {
    if (path === "/health") return { status: "ok" };
    if (headers.authorization !== `Bearer ${KEY}`) return Response.json({ error: "Invalid API key" }, { status: 401 });
    if (path !== "/execute") return undefined;
    if (body.code in outputs) return { success: true, exit_code: 0, output: outputs[body.code], error: null };
    const output = "SyntaxError: invalid syntax\n";
    return { success: false, exit_code: 1, output, error: output };
  });
  const { hostname, port } = new URL(standIn.url);
  return Object.assign(standIn, { env: { SANDBOX_ADDRESS: hostname, SANDBOX_HOST_PORT: port, SANDBOX_API_KEY: KEY } });
}
