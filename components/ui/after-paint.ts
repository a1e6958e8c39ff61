/** Puts off what need not be in the next frame. */
export const afterPaint = (run: () => void): void => void requestAnimationFrame(() => setTimeout(run));
