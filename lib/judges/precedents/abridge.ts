import type { Step } from "@/lib/core/traces/trace";
import { shorten } from "@/lib/judges/input/shorten";

/** What was said and done. System prompts are left out, or all of one agent's runs would look alike. */
export function spokenSteps(steps: readonly Step[]): readonly Step[] {
  const spoken = steps.filter(({ kind }) => kind !== "system");
  return spoken.length > 0 ? spoken : steps;
}

/** The first step, those cited, then the last ones: `most` in all. They share `length`, and short ones stay whole. */
export function abridge(steps: readonly Step[], length: number, most: number, cited: readonly number[] = []): Step[] {
  const spoken = spokenSteps(steps);
  const wanted = new Set([
    ...spoken.slice(0, 1),
    ...steps.filter(({ index }) => cited.includes(index)),
    ...spoken.slice(-most).toReversed(),
  ]);
  const shortestFirst = [...wanted].slice(0, most).sort((a, b) => a.text.length - b.text.length);
  let left = length;
  return shortestFirst
    .map(({ image: _image, ...step }, at) => {
      const text = shorten(step.text, Math.floor(left / (shortestFirst.length - at)));
      left -= text.length;
      return { ...step, text };
    })
    .sort((a, b) => a.index - b.index);
}
