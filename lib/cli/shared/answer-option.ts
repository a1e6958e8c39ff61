import { Option } from "commander";

/** `--answer a=x b=y` and `--answer a=x --answer b=y` are the same. */
export const answerOption = (place: string) =>
  new Option(
    `--answer <key=${place}...>`,
    `the ${place} that answers a question; by default one that is named like its key`,
  );
