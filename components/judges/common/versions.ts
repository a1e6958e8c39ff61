import type { JudgeConfig, JudgeDetail } from "@/lib/client/types";

export const versionRef = ({ name, version }: { name: string; version: string }) => `${name}@${version}`;

/** The judge as another of its versions has it. Its counts and runs stay the judge's. */
export function atVersion(judge: JudgeDetail, wanted: string | null | undefined): JudgeDetail {
  const found = judge.versions.find(({ version }) => version === wanted);
  if (!found) return judge;
  const { version, state, config, settings, rubricVersion } = found;
  return { ...judge, version, state, config, settings, rubricVersion, ...(config && { questions: config.questions }) };
}

export const latestDraft = ({ versions }: JudgeDetail) => versions.find(({ state }) => state === "draft");

/** A draft that is saved from this gets the latest reply format. */
export const withoutRevision = (config: JudgeConfig): JudgeConfig =>
  config.kind === "llm" ? { ...config, revision: undefined } : config;

/** Other work can borrow this judge's model. */
export const lendsModel = ({ config, state }: JudgeDetail) => config?.kind === "llm" && state !== "archived";
