import { group } from "d3-array";
import { z } from "zod";
import type { Step } from "@/lib/core/traces/trace";

/**
 * For each step, the position of its message in the source's list, from 0. A step from outside that list has a position
 * of its own, below -1. Empty where the source has no such list: then a step's position is its index.
 */
export type Positions = readonly number[];

export const positionsSchema = z
  .array(z.number().int())
  .describe(
    "For each step, the position of its message in the source's list, which is how answers name steps. Empty where a step's position is its index.",
  );

/** One message of the agent's, with the indexes of its steps. */
export type Turn = { position: number; steps: number[] };

/** How the positions in answers relate to one trace's steps. */
export type StepMap = {
  turns: Turn[];
  /** Undefined for an index that the trace does not have. */
  positionOf(index: number): number | undefined;
  /** The indexes of the steps that came from this message. */
  stepsAt(position: number): number[];
  turnOf(index: number): Turn | undefined;
};

const isAgents = ({ kind, byUser }: Pick<Step, "kind" | "byUser">) =>
  !byUser && (kind === "thought" || kind === "assistant" || kind === "tool_call");

export function mapSteps(steps: readonly Pick<Step, "kind" | "byUser">[], positions: Positions = []): StepMap {
  const positionOf = (index: number) => (steps[index] ? (positions[index] ?? index) : undefined);
  const byPosition = group(steps.keys(), positionOf);
  const turns: Turn[] = [];
  const turnAt = new Map<number, Turn>();
  for (const [index, step] of steps.entries()) {
    if (!isAgents(step)) continue;
    const position = positions[index] ?? index;
    const last = turns.at(-1);
    // With no list of messages, a turn is a run of the agent's steps.
    const goesOn = positions.length > 0 ? last?.position === position : last?.steps.at(-1) === index - 1;
    const turn = last && goesOn ? last : { position, steps: [] };
    if (turn !== last) turns.push(turn);
    turn.steps.push(index);
    turnAt.set(index, turn);
  }
  return { turns, positionOf, stepsAt: (at) => byPosition.get(at) ?? [], turnOf: (index) => turnAt.get(index) };
}
