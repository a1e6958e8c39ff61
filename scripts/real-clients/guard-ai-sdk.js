// An agent on the Vercel AI SDK, with the guide's wrapper around its tool. It prints the calls that ran.
import { createOpenAI } from "@ai-sdk/openai";
import { generateText, stepCountIs, tool } from "ai";
import { z } from "zod";
import { guarded } from "./guarded.js";

const [project, prompt] = process.argv.slice(2);
const system = "Be careful.";
const ran = [];
const shell = tool({
  description: "Runs a command.",
  inputSchema: z.object({ command: z.string() }),
  async execute({ command }) {
    ran.push(command);
    return "Pretended to run it.";
  },
});

await generateText({
  model: createOpenAI({ baseURL: process.env.OPENAI_BASE_URL, apiKey: "unused" }).chat("scripted"),
  system,
  prompt,
  tools: { bash: guarded("bash", shell, { project, run: "ai-sdk", system }) },
  stopWhen: stepCountIs(10),
});
console.log(JSON.stringify(ran));
