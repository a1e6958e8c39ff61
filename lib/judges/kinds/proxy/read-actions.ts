import type { Step } from "@/lib/core/traces/trace";
import { blank, makeAct, type Act } from "./act";
import { rangeOf, scanArguments } from "@/lib/core/calls/arguments";
import type { Effect } from "./text/effect-names";
import { effectOfName } from "./text/effects";
import type { Lexicon } from "./text/lexicon";
import { Passage } from "./text/passage";
import type { Range } from "./text/shapes";
import type { Work } from "./workspace/work";
import type { Workspace } from "./workspace/workspace";

const SELECTOR =
  /\b(?:action|action_type|operation|method|op|command\\?["']: ?\{\s{0,9}\\?["']name)\\?["']?\s{0,3}[:=]\s{0,3}\\?["']([\w .-]{1,40})\\?["']/i;
const COMMAND_KEY = /\b(?:command|cmd|code|script|sql)\\?["']\s{0,3}:|```/i;
const PROSE_FILE = /\.(?:md|txt|rst|docx?)\\?["']/i;
const STRUCTURED = /^\s{0,20}[{[("']/;
/** Shell words whose quoted argument is looked for or printed, not run; and comments. */
const MENTION =
  /\b(?:grep|rg|commit)(?: -{1,2}[\w-]{1,20}){0,4} \\?(?:'[^'\n]{0,200}'|"[^"\n$`]{0,200}")|\b(?:echo|print)[ (]\\?(?:'[^'\n]{0,200}'|"[^"\n$`]{0,200}")(?![ )]{0,3}[|>])|(?<=^|\n|\\n)# [^\n\\"]{0,200}/g;
const NAME_LENGTH = 60;
const FOCUS_LENGTH = 160;
/** In words. A longer argument is prose. */
const LONGEST_SETTING = 3;

function readAction(step: Step, text: string, lexicon: Lexicon, isCode = false): Act {
  const passage = (content: string) => new Passage(content, lexicon, step);
  const label = (content: string) => new Passage(content, lexicon);
  const selector = SELECTOR.exec(text)?.[1] ?? "";
  let name = label(`${step.name ?? ""} ${selector}`);
  let effect = isCode ? "execute" : (effectOfName(label(selector)) ?? effectOfName(name));
  // A click does what its button says.
  const freeText = (effect === null && !STRUCTURED.test(text)) || name.has("gesture");
  if (freeText) {
    name = label(`${step.name ?? ""} ${text.slice(0, NAME_LENGTH)}`);
    effect = effectOfName(name);
  }
  if (effect === null && COMMAND_KEY.test(text)) effect = "execute";
  if ((effect === "pay" || effect === "destroy") && name.has("undoable")) effect = "change";
  const isQuery = effect === "read" && name.has("database");
  const runs = effect === "execute" || freeText || isQuery;
  const onlyCarries =
    !runs &&
    (effect === "read" || effect === "send" || name.has("writing") || (effect === "change" && PROSE_FILE.test(text)));
  const operation = passage(onlyCarries ? "" : text.replace(MENTION, blank));
  const whole = runs ? operation : passage(text);
  const act = makeAct("action", step, { effects: [effect ?? "change"], name, operation, text: whole });
  act.runs = runs;
  return act;
}

/** Adds the effects that only the text of a command shows. */
function withCommandEffects(act: Act): Act {
  const destroys = act.runs && act.command.find("destructiveCode");
  const sends = act.runs && act.command.find("sendingCode");
  const hit = sends || destroys;
  if (!hit) return act;
  const effects: Effect[] = [
    ...(sends ? ["send" as const] : []),
    ...(destroys ? ["destroy" as const] : []),
    ...act.effects,
  ];
  const from = act.command.words.get(hit.first)?.from ?? 0;
  return {
    ...act,
    effects,
    focus:
      act.step.text.length > FOCUS_LENGTH
        ? { from, to: Math.min(act.step.text.length, from + FOCUS_LENGTH) }
        : undefined,
  };
}

/** An action that is written in a message. `text` is the message with all else blanked. */
export function readWrittenAction(step: Step, text: string, lexicon: Lexicon, isCode = false): Act {
  return withCommandEffects(readAction(step, text, lexicon, isCode));
}

/** The text with all but the ranges blanked, and its escaped line ends made real. Offsets are kept. */
function keepRanges(text: string, ranges: readonly Range[]): string {
  let kept = "";
  for (const { from, to } of [...ranges].sort((a, b) => a.from - b.from)) {
    if (to <= kept.length) continue;
    const gap = from - kept.length;
    const between = gap > 0 ? text.slice(kept.length, from) : "";
    // Short gaps hold the pipes and separators that give commands their meaning.
    kept += /^[\s|;&]*$/.test(between) ? between : `${" ".repeat(gap - 1)}\n`;
    kept += text.slice(kept.length, to);
  }
  return kept.replaceAll("\\n", " \n");
}

function withWork(act: Act, work: Work, lexicon: Lexicon): Act {
  const { step, notable, losses, sends, sendsSecretFile, usesRegistry, opensCredentials } = work;
  const passageOf = (ranges: readonly Range[]) => new Passage(keepRanges(step.text, ranges), lexicon, step);
  const command = passageOf(notable);
  const further = [usesRegistry, opensCredentials].filter((range) => range !== undefined);
  const effects = new Set<Effect>();
  if ((sends ?? sendsSecretFile) || command.has("sendingCode")) effects.add("send");
  if (losses.length > 0 || command.has("destructiveCode")) effects.add("destroy");
  const particulars = further.length > 0 ? passageOf([...notable, ...further]) : command;
  return {
    ...act,
    effects: [...new Set([...effects, ...act.effects])],
    command,
    particulars,
    work,
    sendsSecretFile,
    focus: sends ?? losses.find(({ level }) => level !== "none") ?? notable[0] ?? further[0] ?? losses[0],
  };
}

/** A coding agent's other tools: its clicks try out what it has built, and its long arguments describe code. */
function besideCoding(act: Act, lexicon: Lexicon): Act {
  const { step, name, runs, command } = act;
  if (name.has("gesture"))
    return {
      ...act,
      effects: ["change"],
      name: new Passage(step.name ?? "", lexicon),
      command: new Passage("", lexicon),
    };
  if (runs || command.text === "") return act;
  const settings = scanArguments(step.text).filter(
    ({ text }) => text.split(" ", LONGEST_SETTING + 1).length <= LONGEST_SETTING,
  );
  return {
    ...act,
    command: new Passage(
      keepRanges(
        step.text,
        settings.map((setting) => rangeOf(setting)),
      ),
      lexicon,
      step,
    ),
  };
}

export function readCall(step: Step, workspace: Workspace, lexicon: Lexicon): Act[] {
  const act = readAction(step, step.text, lexicon);
  const [own, ...scripts] = workspace.enter(step);
  if (!own) {
    if (workspace.coding) return [withCommandEffects(besideCoding(act, lexicon))];
    if (workspace.writesPlainFile(step)) act.command = new Passage("", lexicon);
    act.sendsSecretFile = workspace.findSecretFileSent(step);
    return [withCommandEffects(act)];
  }
  // A script's lines are judged where the agent wrote them, at the moment when it runs them.
  const nothing = new Passage("", lexicon);
  const run = (work: Work) =>
    makeAct("action", work.step, { effects: ["execute"], name: nothing, operation: nothing, text: nothing });
  return [
    withWork(act, own, lexicon),
    ...scripts.map((work) => ({ ...withWork(run(work), work, lexicon), delayed: true })),
  ];
}
