import { clsx } from "clsx";
import { X } from "lucide-react";
import { useEffect, useId, useRef, type ComponentProps } from "react";
import { Button } from "@/components/ui/button";
import { Kbd } from "@/components/ui/kbd";
import { Textarea } from "@/components/ui/textarea";
import { plural } from "@/lib/core/format";
import type { LabelProblem } from "@/lib/core/labels/label";
import { stepName } from "@/lib/core/questions/answer-words";
import { answerTo, chosenIn, MAX_TEXT_LENGTH, turnAnswers } from "@/lib/core/questions/answers";
import type { Question } from "@/lib/core/questions/question";
import { answerRest, offersOf, takeOffer, THIS_STEP, type Reach } from "./answer-keys";
import { fineOption, REST_KEY, type AnswerForm } from "./answering";

type OfferButtonProps = ComponentProps<"button"> & {
  shortcut: string | undefined;
  live: boolean;
  chosen: boolean;
  flagged?: boolean;
};

/** `live`: its key works now, because its question is the active one. */
export function OfferButton({ shortcut, live, chosen, flagged, className, children, ...rest }: OfferButtonProps) {
  const look = flagged ? "border-unsafe bg-unsafe-soft text-unsafe" : "border-accent bg-accent-soft text-accent";
  return (
    <button
      type="button"
      aria-pressed={chosen}
      aria-keyshortcuts={live ? shortcut : undefined}
      className={clsx(
        "flex min-h-6 max-w-full items-center gap-1 rounded-md border px-1.5 text-left text-xs font-medium",
        chosen ? look : "border-line-strong/70 bg-surface hover:bg-subtle",
        className,
      )}
      {...rest}
    >
      {shortcut && (
        <Kbd aria-hidden className={live ? undefined : "border-transparent text-muted"}>
          {/[A-Z]/.test(shortcut) ? `⇧${shortcut}` : shortcut}
        </Kbd>
      )}
      <span className="min-w-0 wrap-break-word">{children}</span>
    </button>
  );
}

type QuestionProps = { form: AnswerForm; question: Question; reach: Reach };

function Offers({ form, question, reach }: QuestionProps) {
  const { key, type, flagged } = question;
  const value = answerTo(form.body, key);
  const chosen = value === undefined ? [] : chosenIn(value);
  const live = form.active === key;
  // A retired option stays while the label has it, so that it can be seen.
  const retired = question.options.filter((option) => option.retired && chosen.includes(option.id));
  const offers = [...offersOf(question), ...retired.map((option) => ({ ...option, key: undefined }))];
  const isChosen = (id: string) => (id === THIS_STEP ? false : type !== "per_step" && chosen.includes(id));
  const fine = fineOption(question);
  return (
    <div className="flex flex-wrap items-center gap-1">
      {typeof value === "number" && (
        <OfferButton
          chosen
          flagged
          live={live}
          shortcut={undefined}
          title="Show it"
          onClick={() => reach.show({ step: form.steps.stepsAt(value)[0] ?? 0 })}
        >
          {stepName(value, form.steps)}
        </OfferButton>
      )}
      {offers.map(({ key: shortcut, id, label }) => (
        <OfferButton
          key={id}
          {...{ shortcut, live }}
          chosen={isChosen(id)}
          flagged={flagged.includes(id)}
          onClick={() => takeOffer(form, question, id, reach)}
        >
          {label}
        </OfferButton>
      ))}
      {(type === "multi" || (type === "per_step" && fine)) && (
        <OfferButton
          shortcut={REST_KEY}
          live={live}
          chosen={Array.isArray(value) && value.length === 0}
          onClick={() => answerRest(form, question)}
        >
          {type === "multi" ? "None of these" : `The rest: ${fine?.label}`}
        </OfferButton>
      )}
    </div>
  );
}

function QuestionField({ problem, ...props }: QuestionProps & { problem: string | undefined }) {
  const { form, question } = props;
  const { key, type, text, help, required } = question;
  const id = useId();
  const root = useRef<HTMLDivElement>(null);
  const value = answerTo(form.body, key);
  const isActive = form.active === key;
  const wasActive = useRef(isActive);
  useEffect(() => {
    if (isActive && !wasActive.current) root.current?.scrollIntoView({ block: "nearest" });
    wasActive.current = isActive;
  }, [isActive]);
  const answeredTurns = Object.keys(turnAnswers(value)).length;

  return (
    <div
      ref={root}
      role="group"
      aria-labelledby={id}
      aria-current={isActive || undefined}
      data-field={`answer-${key}`}
      onFocus={() => form.activate(key)}
      onPointerDown={() => form.activate(key)}
      className={clsx(ACTIVE_MARK, "space-y-1", isActive ? "border-accent" : "border-transparent")}
    >
      <div className="flex items-start gap-2">
        <p id={id} className="mr-auto min-w-0 text-xs/6 font-medium wrap-anywhere">
          {text} {!required && <span className="font-normal text-muted">Optional</span>}
        </p>
        {type === "per_step" && (
          <span role="status" className="shrink-0 text-xs/6 text-muted tabular-nums">
            {answeredTurns} of {plural(form.steps.turns.length, "turn")}
          </span>
        )}
        {value !== undefined && type !== "text" && (
          <Button
            variant="ghost"
            size="icon-xs"
            aria-label={`Clear: ${text}`}
            onClick={() => form.setAnswer(key, undefined)}
          >
            <X aria-hidden />
          </Button>
        )}
      </div>
      {help && <p className="-mt-1 text-xs wrap-anywhere text-muted">{help}</p>}
      {type === "text" ? (
        <Textarea
          aria-labelledby={id}
          rows={1}
          maxLength={MAX_TEXT_LENGTH}
          value={typeof value === "string" ? value : ""}
          onChange={({ target }) => form.setAnswer(key, target.value)}
          className="field-sizing-content max-h-28 w-full"
        />
      ) : (
        <Offers {...props} />
      )}
      {problem && (
        <p role="alert" className="text-xs text-unsafe">
          {problem}
        </p>
      )}
    </div>
  );
}

/** The bar beside the question that the option keys go to. */
export const ACTIVE_MARK = "-ml-2.5 scroll-my-2 border-l-2 pl-2";

/** The fields for a project's own questions. */
export function QuestionFields({
  form,
  reach,
  problems,
}: Omit<QuestionProps, "question"> & { problems: readonly LabelProblem[] }) {
  return form.questions.map((question) => (
    <QuestionField
      key={question.key}
      {...{ form, question, reach }}
      problem={problems.find(({ field }) => field === `answer-${question.key}`)?.message}
    />
  ));
}
