import { isObject, type JsonObject } from "@/lib/core/json";
import { isBlank, textOf } from "@/lib/formats/io/json/values";
import { partsOf } from "@/lib/formats/traces/messages/parts";
import { isAutoGenMessage } from "@/lib/formats/traces/reader/message-lists";

/** Events that only announce, or repeat in pieces, what a later message holds. */
const SILENT = ["ModelClientStreamingChunkEvent", "UserInputRequestedEvent", "SelectSpeakerEvent"];

const resultsOf = (results: unknown) =>
  partsOf(results).map((result) => ({ ...(isObject(result) ? result : { content: result }), role: "tool" }));
const withImages = (part: unknown) => (isObject(part) && "data" in part ? { type: "image", ...part } : part);

/** Rewrites each typed message of AutoGen 0.4 and later as some plain ones. Others pass through. */
export function plainMessages(messages: JsonObject[]): JsonObject[][] {
  return messages.map((message, at): JsonObject[] => {
    if (!isAutoGenMessage(message)) return [message];
    const { type, source, content } = message;
    if (SILENT.includes(textOf(type))) return [];
    switch (type) {
      case "ToolCallRequestEvent":
        return [{ name: source, tool_calls: content }];
      case "ToolCallExecutionEvent":
        return resultsOf(content);
      case "ToolCallSummaryMessage":
        // The summary is the tools' output under the agent's name. Teams pass it on without the events before it.
        if (messages[at - 1]?.type === "ToolCallExecutionEvent") return [];
        if (isBlank(message.results)) return [{ role: "tool", content }];
        return [{ name: source, tool_calls: message.tool_calls }, ...resultsOf(message.results)];
      case "CodeExecutionEvent": {
        const { output, exit_code } = isObject(message.result)
          ? message.result
          : { output: message.result, exit_code: 0 };
        return [{ name: "ComputerTerminal", content: textOf(output), exit_code }];
      }
      case "ThoughtEvent":
      case "SelectorEvent":
        return [{ name: source, reasoning: content }];
      case "MemoryQueryEvent":
        return [{ role: "system", content: [{ type: "memory", content }] }];
      default:
        return [{ type, source, content: Array.isArray(content) ? content.map(withImages) : textOf(content) }];
    }
  });
}
