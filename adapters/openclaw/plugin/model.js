// `openclaw infer model run` takes its prompt only on the command line, which every account can read.
import { json } from "node:stream/consumers";

const COMMAND = {
  name: "memgraph-complete",
  description: "One reply of the default model, for memgraph-engine's background reading",
  hasSubcommands: false,
};

/** The reply comes from a fresh context with no tool, and belongs to no session. */
export function registerModel(api) {
  async function complete() {
    const { system, text, seconds } = await json(process.stdin);
    const reply = await api.runtime.llm.complete({
      systemPrompt: system,
      messages: [{ role: "user", content: text }],
      purpose: "memgraph.reading",
      execution: { mode: "isolated-agent-runtime", timeoutMs: seconds * 1000 },
    });
    await new Promise((written) => process.stdout.write(`\n${JSON.stringify({ result: reply.text })}\n`, written));
  }

  api.registerCli(({ program }) => void program.command(COMMAND.name).description(COMMAND.description).action(complete), {
    descriptors: [{ ...COMMAND, machineOutput: () => true }],
  });
}
