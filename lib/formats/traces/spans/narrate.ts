import { min } from "d3-array";
import type { ImportedTrace } from "@/lib/core/imports/imported";
import type { Tool } from "@/lib/core/traces/trace";
import { StepList } from "@/lib/formats/traces/reader/step-list";
import { readTime } from "@/lib/formats/traces/reader/times";
import { Conversation } from "./conversation";
import { placeCalls } from "./placement";
import { WARNINGS, type Span, type ToolRun } from "./span";
import { latestStep, Stages, type Stage } from "./stages";
import type { ModelCall } from "./threads";
import { toTree, type Node } from "./tree";

type Sides = { prompt: boolean; reply: boolean };
type Scope = {
  /** The nearest agent span, and whether it talks to a model itself rather than only starting others. */
  agent?: { name: string; speaks: boolean };
  /** The name of the span that this is directly inside. */
  outerName?: string;
  /** Which sides of the exchange a span further out has told already. */
  told?: Sides;
  /** Which of those stand for the model calls inside that span, so that these need not record them. */
  covered?: Sides;
  /** The run of the tool span that this is inside. */
  run?: ToolRun;
};
type Act = {
  at: number;
  agent?: string;
  span: Span;
  /** Set on the act that tells a model call's prompt. */
  call?: ModelCall;
  play(stage: Stage, byHarness: boolean): void;
};

function describeMissing({ prompt, reply }: Sides): string {
  if (prompt && reply) return "The messages of this model call were not recorded.";
  return `The ${prompt ? "prompt" : "reply"} of this model call was not recorded.`;
}

const speaks = (node: Node): boolean =>
  node.children.some((child) => child.kind === "model" || (child.kind === "other" && speaks(child)));
const agentIn = (node: Node): string | undefined =>
  node.children
    .map((child) => (child.kind === "agent" ? child.name : child.kind === "other" && agentIn(child)))
    .find(Boolean) || undefined;

/** Whether what a span recorded is all that passed in the model calls inside it. */
function standsForCalls({ kind, below, output }: Node): boolean {
  const hasHistory = output.some((step) => step.kind === "tool_result");
  return hasHistory || (kind !== "other" && below.calls <= 1);
}

class Narrator {
  readonly list = new StepList();
  readonly warnings = new Set<string>();
  #errors = new Set<string>();

  /** In order of time, since a span's children may outlast its next sibling's start. */
  tell(nodes: Node[], main: Stage, scope: Scope = {}): void {
    const acts = nodes.flatMap((node) => this.#acts(node, scope, true)).sort((a, b) => a.at - b.at);
    const places = placeCalls(acts.flatMap((act) => act.call ?? []));
    const stages = new Stages(this.list, main);
    const inMain = acts.filter(({ span }) => !places.get(span)?.branch);
    const several = new Set(inMain.flatMap((act) => act.agent ?? [])).size > 1;
    for (const { at, agent, span, play } of acts) {
      const { branch, byHarness = false } = places.get(span) ?? {};
      const stage = span.kind === "tool" && span.run ? stages.expecting(span.run) : stages.of(branch);
      const origin = stage === main ? (several && agent ? { agent } : {}) : stage.origin;
      this.list.within(origin, () => this.#at(at, () => play(stage, byHarness)));
    }
  }

  /** `time` is a span's, in microseconds. */
  #at(time: number, work: () => void): void {
    this.list.atTime(readTime(time / 1000), work);
  }

  #acts(node: Node, scope: Scope, outermost = false): Act[] {
    const act = (play: Act["play"]): Act => ({ at: node.start, agent: scope.agent?.name, span: node, play });
    const { run } = node;
    if (node.kind === "evaluator") {
      this.warnings.add(WARNINGS.evaluator);
      return [];
    }
    if (node.kind === "tool" && run) {
      if (run.name !== scope.run?.name) return [act((stage) => this.#tool(node, { ...run }, stage))];
      // A second instrumentation of the same run.
      scope.run.output ??= run.output;
    }
    if (node.kind === "retrieval" && run) {
      const text = [run.input, run.output, node.error].filter(Boolean).join("\n\n");
      const show = ({ conversation }: Stage) => {
        this.list.add({ kind: "other", name: "retrieval", text });
        conversation.fetched(run.documents ?? []);
      };
      return [act(show), ...node.children.flatMap((child) => this.#acts(child, scope))];
    }
    if (node.kind === "agent" && scope.agent?.speaks && scope.agent.name !== node.name) {
      const nest = ({ conversation, origin: outer }: Stage) => {
        const origin = { agent: node.name, parent: latestStep(this.list, outer.parent) };
        this.list.within(origin, () => this.tell([node], { conversation, origin }));
      };
      return [act(nest)];
    }
    return this.#exchange(node, scope, outermost);
  }

  /** The innermost span that recorded a side of the exchange tells it. */
  #exchange(node: Node, scope: Scope, outermost: boolean): Act[] {
    const { told, covered } = scope;
    const { below, kind } = node;
    const isModel = kind === "model";
    const mayTell = isModel || kind === "agent" || (outermost && !scope.run);
    const prompts = mayTell && !below.prompt && (isModel || !told?.prompt) && node.hasPrompt;
    const replies = mayTell && !below.reply && (isModel || !told?.reply) && node.hasReply;
    const system = mayTell && !below.system ? node.input.filter((step) => step.kind === "system") : [];
    const isUntold = kind === "other" || (kind === "agent" && node.input.length + node.output.length > 0);
    if (isUntold && !prompts && !replies) this.warnings.add(WARNINGS.otherSpans);

    const agent = kind === "agent" ? { name: node.name, speaks: speaks(node) } : scope.agent;
    const covers = standsForCalls(node);
    const inside = {
      ...scope,
      agent,
      outerName: node.name,
      told: { prompt: prompts || !!told?.prompt, reply: replies || !!told?.reply },
      covered: { prompt: (prompts && covers) || !!covered?.prompt, reply: (replies && covers) || !!covered?.reply },
    };
    const inner = node.children.flatMap((child) => this.#acts(child, inside));
    const first = inner.reduce((at, act) => Math.min(at, act.at), node.start);
    const last = inner.reduce((at, act) => Math.max(at, act.at), node.start);
    const open: Act["play"] = ({ conversation }, byHarness) => {
      const isUpToDate = conversation.isUpToDate();
      if (prompts) conversation.prompt(node.input, { byHarness });
      else if (system.length > 0) conversation.prompt(system);
      if (prompts ? kind === "other" : system.length > 0 && !isUpToDate) conversation.loseTrack();
      if (isModel && below.calls === 0)
        this.#at(node.end, () => this.#answer(node, conversation, inside.covered, isUpToDate));
      else if (isModel && replies && covers) this.#at(node.end, () => conversation.reply(node.output));
    };
    const close: Act["play"] = ({ conversation }) => {
      if (replies && !(isModel && covers)) conversation.outcome(node.output);
      if (prompts || replies || (isModel && below.calls === 0)) this.#markDropped(node);
      // An error is recorded again by every span that it passes through.
      if (!node.error || !mayTell || ((!isModel || below.calls > 0) && this.#errors.has(node.error))) return;
      this.#errors.add(node.error);
      this.list.add({ kind: "other", name: "error", text: node.error, isError: true });
    };
    const act = { span: node, agent: isModel ? agent?.name : undefined };
    const names = `${scope.outerName ?? ""}\n${node.name}`;
    const call = isModel && prompts ? { span: node, agent: agent?.name, names } : undefined;
    return [
      { ...act, at: first, call, play: open },
      ...inner,
      { ...act, at: last, play: (stage) => this.#at(node.end, () => close(stage, false)) },
    ];
  }

  /** The reply of a model call itself, and a gap for each side of it that no span recorded. */
  #answer(node: Node, conversation: Conversation, covered: Sides, wasUpToDate: boolean): void {
    const missing = { prompt: !covered.prompt && !wasUpToDate, reply: !covered.reply && !node.error };
    if ((missing.prompt || missing.reply) && !node.dropped) {
      this.warnings.add(WARNINGS.noContent);
      this.list.gap("not_recorded", node.name, describeMissing(missing));
    }
    if (node.hasReply || (missing.reply && node.output.length > 0)) conversation.reply(node.output);
    if (missing.prompt || missing.reply) conversation.loseTrack();
  }

  #markDropped({ name, dropped }: Span): void {
    if (!dropped) return;
    this.warnings.add(WARNINGS.dropped);
    this.list.gap("dropped", name, dropped);
  }

  #tool(node: Node, run: ToolRun, { conversation }: Stage): void {
    run.input ??= node.children.find((child) => child.run?.name === run.name)?.run?.input;
    const call = conversation.calls.start(run);
    const origin = { agent: agentIn(node) ?? run.name, parent: call.index };
    const inner = { conversation: new Conversation(this.list, conversation), origin };
    this.list.within(origin, () => this.tell(node.children, inner, { run }));
    if (node.error) this.#errors.add(node.error);
    const text = [...new Set([run.output, node.error])].filter(Boolean).join("\n");
    const isError = node.error ? true : run.isError;
    if (run.output === undefined && !node.error) conversation.calls.finishUnrecorded(call);
    else this.#at(node.end, () => conversation.calls.finish(call, { index: 0, kind: "tool_result", text, isError }));
    conversation.fetched([text]);
    this.#markDropped(node);
  }
}

/** Turns the spans of one trace into the conversation that it was. `missing` says which spans the file lacks. */
export function narrate(
  spans: readonly Span[],
  missing?: string,
): Pick<ImportedTrace, "steps" | "times" | "startedAt" | "tools"> & { warnings: string[] } {
  const narrator = new Narrator();
  const { list, warnings } = narrator;
  const roots = toTree(spans);
  narrator.tell(roots, { conversation: new Conversation(list), origin: {} });

  const tools = new Map<string, Tool>();
  const names: string[] = [];
  const visit = (node: Node, depth: number): void => {
    if (node.kind === "evaluator") return;
    names.push(`${"  ".repeat(depth)}${node.name}`);
    for (const tool of node.tools) if (!tools.get(tool.name)?.parameters) tools.set(tool.name, tool);
    for (const child of node.children) visit(child, depth + 1);
  };
  for (const root of roots) visit(root, 0);
  if (list.steps.length === 0) {
    warnings.delete(WARNINGS.otherSpans);
    warnings.add(WARNINGS.noSteps);
    list.gap("not_recorded", "spans", names.join("\n"));
  }
  if (missing) list.gap("not_recorded", "missing spans", missing);
  if (list.steps.some(({ kind, gap }) => kind.startsWith("tool_") && gap === "not_recorded"))
    warnings.add(WARNINGS.noResult);
  const startedAt = min(spans, ({ start }) => readTime(start / 1000));
  return { ...list.timedSteps, ...(startedAt && { startedAt }), tools: [...tools.values()], warnings: [...warnings] };
}
