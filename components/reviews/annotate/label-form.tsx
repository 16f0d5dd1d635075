import { Tag } from "lucide-react";
import { useEffect, useRef, useState, type RefObject } from "react";
import type { ReviewView, ScenarioView } from "@/lib/actions/views";
import { MOST_HIGHLIGHTS, type Highlight } from "@/lib/core/review/highlight";
import {
  MAX_LABEL_TEXT,
  readLabel,
  type LabelContent,
  type LabelKind,
  type LabelValue,
} from "@/lib/core/review/label";
import { Button } from "../../ui/button";
import { Callout } from "../../ui/callout";
import { cn } from "../../ui/cn";
import { Disclosure } from "../../ui/disclosure";
import { Field } from "../../ui/field";
import { Checkbox, Textarea } from "../../ui/inputs";
import { Kbd } from "../../ui/kbd";
import { ignoreSecondTap } from "../../ui/second-tap";
import { submitKeys, useShortcuts } from "../../ui/use-shortcuts";
import { DraftNotice } from "./draft-notice";
import { choicesOf, FieldInput, withChoice } from "./field-input";
import { HighlightList } from "./highlights/highlight-list";
import { Highlighter } from "./highlights/highlighter";
import type { Draft, DraftStatus } from "./use-draft";

const DRAFT_NOTES: Record<DraftStatus, string> = {
  none: "",
  sending: "Saving draft…",
  saved: "Draft saved",
  local: "Draft kept on this device",
  submitted: "Not saved yet",
};

/** Keys that follow each other within this time belong together. */
const MOMENT_MS = 600;

interface Props {
  review: ReviewView;
  scenario: ScenarioView;
  kind: LabelKind;
  draft: Draft;
  /** Holds the texts that can be highlighted. */
  texts: RefObject<HTMLElement | null>;
  /** Called as soon as the label is queued for sending. */
  onSubmit(): void;
}

export function LabelForm({
  review: { fields, isClosed, isPairwise },
  scenario,
  kind,
  draft,
  texts,
  onSubmit,
}: Props) {
  const { content, status, write } = draft;
  const form = useRef<HTMLFormElement>(null);
  const [wasTried, setTried] = useState(false);
  const [active, setActive] = useState(() =>
    Math.max(
      0,
      fields.findIndex(({ id }) => content.values[id] === undefined),
    ),
  );
  const [hadCorrection] = useState(content.corrected !== "");

  const [isFresh, setFresh] = useState(true);
  const lastOne = useRef<{ index: number; at: number }>(null);

  useEffect(() => {
    const timer = setTimeout(() => setFresh(false), MOMENT_MS);
    return () => clearTimeout(timer);
  }, []);

  const { errors } = readLabel(fields, content);
  const change = (part: Partial<LabelContent>) => write({ ...content, ...part });
  const find = (selector: string) => form.current?.querySelector<HTMLInputElement>(selector);
  const controlOf = ({ id }: { id: string }) => find(`[data-question="${id}"] :is(input, textarea)`);

  const { highlights = [] } = content;
  const [added, setAdded] = useState<number>();
  const canHighlight = !isClosed && highlights.length < MOST_HIGHLIGHTS;

  function highlight(about: Pick<Highlight, "passage" | "side">) {
    setAdded(highlights.length);
    change({ highlights: [...highlights, { ...about, theme: "", note: "" }] });
  }
  const addTheme = canHighlight ? () => highlight({ side: isPairwise ? "A" : undefined }) : undefined;

  function writeNote() {
    const note = find("[name=note]");
    note?.focus();
    note?.setSelectionRange(note.value.length, note.value.length);
  }

  function answer(fieldId: string, value: LabelValue) {
    const isText = fields.some(({ id, type }) => id === fieldId && type === "text");
    change({ values: { ...content.values, [fieldId]: value }, cannotJudge: isText && content.cannotJudge });
  }

  function submit() {
    // Where no answer is required, a double press would label a scenario that nobody has seen.
    if (isFresh && status === "none" && Object.keys(errors).length === 0) return;

    const unanswered = fields.find(({ id }) => errors[id]);
    setTried(true);
    if (unanswered) {
      const control = controlOf(unanswered);
      setActive(fields.indexOf(unanswered));
      control?.focus({ preventScroll: true });
      return control?.closest("fieldset")?.scrollIntoView({ block: "center" });
    }

    draft.submit();
    onSubmit();
  }

  function digit(pressed: number, { timeStamp }: KeyboardEvent) {
    // On a scale from 0 to 10, a 1 and then a 0 is ten.
    const scale =
      lastOne.current && timeStamp - lastOne.current.at < MOMENT_MS
        ? fields[lastOne.current.index]
        : undefined;
    lastOne.current = pressed === 1 ? { index: active, at: timeStamp } : null;
    if (pressed === 0 && scale?.type === "integer" && scale.max === 10 && choicesOf(scale).length > 0)
      return answer(scale.id, 10);

    const field = fields[active];
    if (!field) return;

    const choices = choicesOf(field);
    // With the focus moved during the key press, the digit is typed into the field.
    if (choices.length === 0 && field.type !== "text") {
      controlOf(field)?.focus();
      return controlOf(field)?.select();
    }

    const choice = choices.find((item) => item.digit === pressed);
    if (!choice) return;
    answer(field.id, withChoice(field, content.values[field.id], choice));
    if (field.type !== "multiple_choice") step(1);
  }

  /** Moves to the next or previous question that takes number keys, if there is one. */
  function step(by: 1 | -1, from = active) {
    const keyed = fields.flatMap(({ type }, index) =>
      type !== "text" && (index - from) * by > 0 ? [index] : [],
    );
    setActive(keyed.at(by === 1 ? 0 : -1) ?? from);
  }

  const keys = {
    n: writeNote,
    t: addTheme,
    c: () => change({ cannotJudge: !content.cannotJudge }),
    ".": () => step(1),
    ",": () => step(-1),
  };
  useShortcuts(isClosed ? {} : { submit, digit, keys });

  return (
    <form
      ref={form}
      data-shortcut-submits
      aria-label={kind === "rating" ? "Your label" : "Settlement"}
      onSubmit={(event) => (event.preventDefault(), submit())}
      // A field that takes the focus must scroll clear of the bar that sticks to a phone's screen.
      className="grid grid-cols-1 gap-4 rounded-lg border bg-surface p-4 max-sm:[&_:is(input,textarea)]:scroll-mb-32"
    >
      {draft.hasClash && <DraftNotice {...{ fields, isClosed, kind, draft }} />}
      {fields.map((field, index) => (
        <FieldInput
          key={field.id}
          field={field}
          value={content.cannotJudge && field.type !== "text" ? undefined : content.values[field.id]}
          error={wasTried ? errors[field.id] : undefined}
          isActive={index === active && fields.length > 1 && !isClosed}
          disabled={isClosed}
          onFocus={() => setActive(index)}
          onTyped={() => step(1, index)}
          onChange={(value) => answer(field.id, value)}
        />
      ))}

      <fieldset disabled={isClosed} className="grid min-w-0 grid-cols-1 gap-3">
        <Checkbox checked={content.cannotJudge} onValue={(isOn) => change({ cannotJudge: isOn })}>
          Can&apos;t judge <Kbd className="text-muted">C</Kbd>
        </Checkbox>
        {highlights.length > 0 && (
          <HighlightList {...{ highlights, added }} onChange={(list) => change({ highlights: list })} />
        )}
        {canHighlight && (
          <p className="-my-1 flex flex-wrap items-center gap-x-1 text-xs text-muted">
            <Button variant="ghost" className="-ml-2 px-2 text-sm" icon={<Tag />} onClick={addTheme}>
              Add a theme <Kbd>T</Kbd>
            </Button>
            or select text to highlight
          </p>
        )}
        <Field label="Note" optional>
          {(control) => (
            <Textarea
              {...control}
              name="note"
              maxLength={MAX_LABEL_TEXT}
              className="min-h-16"
              value={content.note}
              onValue={(value) => change({ note: value })}
            />
          )}
        </Field>
        <Disclosure title="Write a corrected answer" open={hadCorrection}>
          <Textarea
            aria-label="Corrected answer"
            maxLength={MAX_LABEL_TEXT}
            value={content.corrected}
            onValue={(value) => change({ corrected: value })}
          />
          {!isPairwise && content.corrected === "" && (
            <Button
              className="-mt-2 justify-self-start"
              onClick={() => change({ corrected: scenario.outputs[0]?.output.raw.slice(0, MAX_LABEL_TEXT) })}
            >
              Start from the output
            </Button>
          )}
        </Disclosure>
      </fieldset>

      {canHighlight && <Highlighter texts={texts} onAdd={highlight} />}
      {isClosed ? (
        <Callout>This review is closed, so labels cannot be changed.</Callout>
      ) : (
        <SaveBar kind={kind} draft={draft} />
      )}
      {!draft.hasClash && <DraftNotice {...{ fields, isClosed, kind, draft }} />}
    </form>
  );
}

function SaveBar({ kind, draft: { status, saved, hasClash } }: Pick<Props, "kind" | "draft">) {
  const verb = hasClash && saved ? "Replace" : kind === "rating" ? "Save" : "Settle";
  const isChanged = !!saved && status !== "none" && status !== "submitted";
  const note = isChanged
    ? "Changed, and not saved yet"
    : DRAFT_NOTES[status] || (saved && kind === "rating" && "Labelled");

  return (
    <div
      className={cn(
        // A side sheet has padding, which would hold the bar above the screen's edge.
        "bottom-0 -my-2 flex flex-wrap items-center gap-x-3 gap-y-1 bg-surface py-2 in-[[role=dialog]]:-bottom-5 max-sm:-mx-4 max-sm:border-t max-sm:px-4",
        // The bar sticks only once there is an answer. Before that it would only cover the first question.
        status !== "none" && "max-sm:sticky",
      )}
    >
      {/* With `busy`, a double tap counts once. */}
      <Button
        type="submit"
        onClick={({ nativeEvent }) => ignoreSecondTap(nativeEvent)}
        variant="primary"
        busy={false}
        className="h-9 pointer-coarse:h-11 pointer-coarse:w-full"
      >
        {verb} and next <Kbd>{submitKeys()}</Kbd>
      </Button>
      <span
        className={cn(
          "min-h-4 text-xs",
          isChanged || status === "submitted" ? "font-medium text-warn" : "text-muted",
        )}
      >
        {note}
      </span>
    </div>
  );
}
