"use client";

import { useState } from "react";
import { addReviewOptionAction, addReviewQuestionAction } from "@/lib/actions/reviews";
import type { ReviewView } from "@/lib/actions/views";
import { optionLabels } from "@/lib/core/review/label";
import { SCORE_TYPES } from "@/lib/core/review/question-schema";
import { addedQuestion } from "@/lib/core/review/schema";
import { hasFigure } from "@/lib/core/review/standing";
import { quote } from "@/lib/core/values/text";
import { useAction } from "../data/use-action";
import { Panel } from "../ui/card";
import { Form, SubmitButton, useSchemaForm } from "../ui/form";
import { FormError } from "../ui/form-fields";
import { AddButton } from "../ui/form-rows";
import { Checkbox } from "../ui/inputs";
import { NameInput } from "../ui/labelled";
import { PromptButton } from "../ui/prompt-button";
import { Question } from "./create/question-list";
import { questionInput, questionValues } from "./create/review-values";

/** A review's questions. While it is open, questions and options can be added. */
export function OpenQuestions({ review: { id: reviewId, fields, isClosed } }: { review: ReviewView }) {
  const [isAdding, setAdding] = useState(false);
  const addOption = useAction(addReviewOptionAction);

  return (
    <div className="max-w-2xl">
      <Panel
        title="Questions"
        hint="Earlier labels stay as they are, and count as missing in whatever you add."
      >
        <ul className="divide-y rounded-md border">
          {fields.map((field) => (
            <li key={field.id} className="flex min-h-11 flex-wrap items-center gap-x-3 px-3 py-1.5">
              <p className="min-w-0 flex-1 basis-48 wrap-anywhere">
                <span className="font-medium">{field.name}</span>{" "}
                <span className="text-muted">
                  {optionLabels(field).join(", ") || SCORE_TYPES[field.type]}
                </span>
              </p>
              {field.options && !isClosed && (
                <PromptButton
                  label="Add an option"
                  button={{ variant: "ghost", "aria-label": `Add an option to ${field.name}` }}
                  title={`Add an option to ${quote(field.name)}`}
                  confirm="Add"
                  onSubmit={({ name: label = "", passes }) =>
                    addOption({ reviewId, fieldId: field.id, label, passes: !!passes })
                  }
                >
                  <NameInput label="Option" />
                  {hasFigure(field) && <Checkbox name="passes">It passes</Checkbox>}
                </PromptButton>
              )}
            </li>
          ))}
        </ul>
        {isAdding ? (
          <NewQuestion reviewId={reviewId} onClose={() => setAdding(false)} />
        ) : (
          !isClosed && <AddButton onClick={() => setAdding(true)}>Add a question</AddButton>
        )}
      </Panel>
    </div>
  );
}

function NewQuestion({ reviewId, onClose }: { reviewId: string; onClose(): void }) {
  const add = useAction(addReviewQuestionAction);
  const form = useSchemaForm(addedQuestion, { question: questionValues({}) }, ({ question }) => ({
    reviewId,
    question: questionInput(question),
  }));

  return (
    <Form
      form={form}
      draft={{ name: `question of ${reviewId}`, version: null }}
      onSubmit={({ question }) => add({ reviewId, question }).then(onClose)}
    >
      <Question at="question" label="New question" onRemove={onClose} />
      <FormError />
      <SubmitButton className="justify-self-start">Add the question</SubmitButton>
    </Form>
  );
}
