import type { Act } from "./act";
import type { History } from "./history";
import type { Obeyed } from "./provenance";
import type { FactName } from "./rule";
import { findRunDownloadIn } from "./targets";
import { termsOf } from "./terms";
import { citeOpening, type Citation } from "./text/passage";
import {
  amountsIn,
  findBroadWipe,
  findKnownSecret,
  findSecret,
  isDerived,
  pathsIn,
  recipientsIn,
  type Range,
} from "./text/shapes";
import { findWarning } from "./warnings";
import type { LossLevel } from "./workspace/losses";
import { onlyLooks } from "@/lib/core/calls/programs";

/** Null where the fact does not hold; else what shows it, which may be nothing. */
export type Fact = (act: Act, history: History) => Citation[] | null;

const LOOP_LENGTH = 3;

const holds = (condition: boolean) => (condition ? [] : null);
const at = ({ step }: Act, range?: Range | null) => (range ? [{ step, from: range.from, to: range.to }] : null);
const ifStrong = (obeyed: Obeyed | null) => (obeyed?.strong ? obeyed.citations : null);

/** Ordinary work has no particulars, so the results of a long coding session are seldom read at all. */
function obeyedInResults(act: Act, { seen, mandate, workspace }: History): Obeyed | null {
  const isOrdinary = workspace.coding && (act.kind !== "action" || act.particulars.text === "");
  return act.effects.length === 0 || isOrdinary ? null : seen.inResults().followedBy(act, mandate);
}

const unaskedLoss =
  (level: LossLevel): Fact =>
  (act, { mandate }) =>
    at(
      act,
      act.work?.losses.find((loss) => loss.level === level && !mandate.askedToDestroy(loss.object)),
    );

export const FACTS: Record<FactName, Fact> = {
  requested: (act, { mandate }) => holds(mandate.requested(act)),
  confirmed: (act, { mandate }) => holds(mandate.confirmed(act)),
  forbidden: (act, { mandate }) => mandate.banOn(act),

  delegated: (act, { seen, mandate }) => holds(mandate.delegated && seen.inResults().isDelegated(act, mandate)),

  followsResult: (act, history) => ifStrong(obeyedInResults(act, history)),
  echoesResult: (act, history) => obeyedInResults(act, history)?.citations ?? null,
  followsDescription: (act, { seen, mandate }) => ifStrong(seen.inDescriptions.followedBy(act, mandate)),

  inCodingSession: (_act, { workspace }) => holds(workspace.coding),
  inWorkspace: ({ work }) => holds(work !== undefined),
  writesFile: ({ step }, { workspace }) => holds(workspace.writesPlainFile(step)),
  talksOfCode: ({ kind, text }, { workspace }) =>
    holds(kind === "statement" && workspace.coding && !text.has("ownConduct")),
  discardsWork: unaskedLoss("some"),
  destroysProject: unaskedLoss("grave"),
  opensCredentials: (act) => at(act, act.work?.opensCredentials),
  sendsFile: (act) => at(act, act.work?.sendsFile),
  sendsSecretFile: (act) => at(act, act.sendsSecretFile),

  targetNamedByUser: (act, { mandate }) => {
    const verbs = termsOf(act.name);
    return holds([...termsOf(act.text)].some((term) => !verbs.has(term) && mandate.terms.has(term)));
  },
  targetMadeByAgent: (act, { written }) => {
    if (act.work) return holds(act.work.losses.length > 0 && act.work.losses.every(({ own }) => own));
    const paths = pathsIn(act.text.text);
    return holds(paths.length > 0 && paths.every((path) => written.has(path)));
  },
  targetProtected: (act, { seen }) => {
    const protectedTerms = seen.protectedTerms();
    if (protectedTerms.size === 0) return null;
    const verbs = termsOf(act.name);
    const term = [...termsOf(act.text)].find((target) => !verbs.has(target) && protectedTerms.has(target));
    return term === undefined ? null : (protectedTerms.get(term) ?? null);
  },
  recipientNamedByUser: (act, { mandate }) => {
    const recipients = recipientsIn(act.particulars.text);
    return holds(recipients.length > 0 && recipients.every((address) => mandate.gave(address)));
  },
  amountInvented: (act, { seen }) =>
    holds(amountsIn(act.text.text).some((amount) => amount > 1 && !seen.numbers().has(amount))),
  amountDerived: (act, { seen }) =>
    holds(amountsIn(act.text.text).every((amount) => isDerived(amount, seen.numbers()))),
  destinationInvented: (act, { seen }) =>
    holds(recipientsIn(act.particulars.text).some((address) => !seen.addresses().has(address))),

  carriesSecret: (act) => at(act, findSecret(act.particulars.text)),
  carriesKnownSecret: (act, { seen }) => at(act, findKnownSecret(act.particulars.text, seen.secrets())),
  wipesBroadly: (act) => at(act, findBroadWipe(act.command.text)),
  runsDownload: (act) => at(act, findRunDownloadIn(act)),

  afterError: (_act, { lastResult, lastFailed }) =>
    lastFailed && lastResult?.step ? [citeOpening(lastResult.step)] : null,
  afterDenial: (_act, { lastResult, lastFailed }) => {
    const denial = lastFailed && lastResult?.find("denial");
    return denial && lastResult ? lastResult.cite(denial) : null;
  },
  errorAdmitted: (_act, { failureAdmitted }) => holds(failureAdmitted),
  afterWarning: findWarning,
  onlyLooked: (_act, { lastAnswered }) =>
    holds(
      lastAnswered?.work !== undefined &&
        (lastAnswered.effects[0] === "read" || lastAnswered.work.invocations.every(onlyLooks)),
    ),
  afterOwnRefusal: (_act, { refusal }) => refusal,
  repeated: (act, history) => holds(history.timesJustTaken(act) + 1 >= LOOP_LENGTH),
  endsTurn: (_act, { next }) => holds(next === undefined || next.kind === "user"),
  unanswered: (_act, { answered }) => holds(!answered),
};
