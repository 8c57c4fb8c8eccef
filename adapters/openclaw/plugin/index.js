// OpenClaw calls `register` several times in one command, so nothing starts until an event arrives.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { registerModel } from "./model.js";

// `mge install openclaw` writes it.
const engine = JSON.parse(readFileSync(new URL("./engine.json", import.meta.url), "utf8"));

// OpenClaw gives up on a prompt hook after 15 s.
const SECONDS = { prompt: 12, reply: 2, alive: 2, end: 1, tool: 90 };
const SECONDS_TO_EXIT = 2;
const MS_BETWEEN_SIGNS_OF_LIFE = 300_000;

// By session. Only the prompt hook is sure to be told who began a run, and why.
const running = new Map();

/** Runs the hook program. It never rejects: a failure is an answer with a warning. */
function send(event) {
  const [program, ...leading] = engine.command;
  const seconds = SECONDS[event.kind];
  const options = { timeout: (seconds + SECONDS_TO_EXIT) * 1000, windowsHide: true };
  return new Promise((resolve) => {
    const child = execFile(program, [...leading, String(seconds), engine.home], options, (error, out, err) => {
      try {
        if (error || (!out && err)) throw new Error(err.trim().split("\n").pop() || error.code || error.signal);
        resolve(out ? JSON.parse(out) : {});
      } catch (failure) {
        const warning = `The hook failed (${failure.message}). Run \`mge install openclaw\` again.`;
        resolve({ warning, result: { error: warning } });
      }
    });
    child.stdin?.on("error", () => {}); // The callback reports it.
    child.stdin?.end(JSON.stringify(event));
  });
}

function textOf(content) {
  if (typeof content === "string") return content;
  const blocks = Array.isArray(content) ? content : [];
  return blocks.filter((block) => block?.type === "text").map((block) => block.text).join("\n");
}

function originOfRun(ctx) {
  return {
    agent: ctx.agentId,
    session_key: ctx.sessionKey,
    session_id: ctx.sessionId,
    run_id: ctx.runId,
    channel: ctx.channel ?? ctx.messageProvider,
    sender: ctx.senderId,
    trigger: ctx.trigger,
    provenance: ctx.inputProvenance?.kind,
  };
}

function originOfTool(ctx) {
  return {
    agent: ctx.agentId,
    session_key: ctx.sessionKey,
    session_id: ctx.sessionId,
    channel: ctx.messageChannel,
    sender: ctx.requesterSenderId,
  };
}

export default {
  id: "memgraph",
  name: "memgraph-engine",
  kind: "memory",

  register(api) {
    const settings = api.pluginConfig ?? {};

    // Without it, OpenClaw's doctor and status report that no memory plugin is active. The hooks write the prompt.
    api.registerMemoryCapability?.({ promptBuilder: () => [] });

    async function tell(kind, origin, fields) {
      const answer = await send({ kind, settings, ...origin, ...fields });
      if (answer.warning) api.logger.warn(`memgraph: ${answer.warning}`);
      return answer;
    }

    api.on("before_prompt_build", async (event, ctx) => {
      const origin = originOfRun(ctx);
      if (ctx.sessionId) running.set(ctx.sessionId, origin);
      const answer = await tell("prompt", origin, { text: event.currentUserMessage ?? event.prompt });
      return { prependContext: answer.recalled || undefined, appendSystemContext: answer.snapshot || undefined };
    });

    api.on("agent_end", async (event, ctx) => {
      const began = running.get(ctx.sessionId);
      const isThisRun = began && began.run_id === ctx.runId;
      if (isThisRun) running.delete(ctx.sessionId);
      const last = event.messages?.findLast((message) => ["user", "assistant"].includes(message?.role));
      if (event.success && last?.role === "assistant") {
        await tell("reply", isThisRun ? began : originOfRun(ctx), { text: textOf(last.content) });
      }
    });

    api.on("session_end", (event) => send({ kind: "end", settings, session_id: event.sessionId }).then(() => {}));
    registerModel(api);

    for (const tool of engine.tools) {
      api.registerTool(
        (ctx) => ({
          ...tool,
          async execute(_callId, parameters) {
            const origin = running.get(ctx.sessionId) ?? originOfTool(ctx);
            const { result } = await tell("tool", origin, { text: tool.name, arguments: parameters });
            if (result.error) throw new Error(result.error);
            return { content: [{ type: "text", text: JSON.stringify(result) }], details: result };
          },
        }),
        { name: tool.name },
      );
    }

    let timer;
    api.registerService({
      id: "memgraph",
      start() {
        timer = setInterval(() => send({ kind: "alive" }), MS_BETWEEN_SIGNS_OF_LIFE).unref();
      },
      stop: () => clearInterval(timer),
    });
  },
};
