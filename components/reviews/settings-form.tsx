"use client";

import { toast } from "sonner";
import type { z } from "zod";
import { updateReviewAction } from "@/lib/actions/reviews";
import type { ReviewChoices, ReviewView } from "@/lib/actions/views";
import { reviewSettings } from "@/lib/core/review/schema";
import { useAction } from "../data/use-action";
import { Panel } from "../ui/card";
import { Form, SubmitButton, useSchemaForm } from "../ui/form";
import { FormError } from "../ui/form-fields";
import { AboutFields, ReviewerFields, TraceField } from "./settings-fields";

export function SettingsForm({ review, members }: { review: ReviewView } & Pick<ReviewChoices, "members">) {
  const update = useAction(updateReviewAction);
  const { name, guidelines, labelsPerScenario, showTrace } = review;
  const reviewerIds = review.reviewerIds.filter((id) => members.some(({ userId }) => userId === id));
  const form = useSchemaForm(reviewSettings, { name, guidelines, labelsPerScenario, reviewerIds, showTrace });

  async function submit(settings: z.output<typeof reviewSettings>) {
    await update({ reviewId: review.id, ...settings });
    toast("Saved");
  }

  return (
    <div className="max-w-2xl">
      <Form
        form={form}
        draft={{ name: `review ${review.id}`, version: review.editVersion }}
        onSubmit={submit}
      >
        <AboutFields />
        <ReviewerFields members={members} />
        <Panel title="What reviewers see">
          <TraceField />
        </Panel>
        <FormError />
        <SubmitButton className="justify-self-start">Save settings</SubmitButton>
      </Form>
    </div>
  );
}
