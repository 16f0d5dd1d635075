import { MessageSquare, Trash2 } from "lucide-react";
import { useState } from "react";
import type { RequestOutput } from "@/lib/actions/requests";
import { splitAtMentions } from "@/lib/core/comment/mentions";
import type { CommentSubject } from "@/lib/core/comment/schema";
import { plural } from "@/lib/core/values/text";
import { useToastMutation } from "../data/use-action";
import { useDraftState } from "../data/use-draft-state";
import { useRequest, useRequestQuery } from "../data/use-request";
import { Allowed, usePaths } from "../shell/viewer";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Callout, ErrorCallout } from "../ui/callout";
import { TextLink } from "../ui/link";
import { Time } from "../ui/time";
import { AskReviewer } from "./ask-reviewer";
import { CommentBox } from "./comment-box";

const POLL_MS = 15_000;

interface Props {
  subject: CommentSubject;
  /** Shows the box to write in before anyone asks for it. */
  isOpen?: boolean;
}

export function Thread({ subject, isOpen = false }: Props) {
  const { data, error, refetch } = useRequestQuery(
    "listComments",
    { subject },
    { refetchInterval: POLL_MS, gcTime: 0 },
  );
  const [draft, setDraft] = useDraftState<string>(`comment ${JSON.stringify(subject)}`);
  const [wasAsked, setAsked] = useState(false);
  if (!data) return error ? <ErrorCallout error={error} /> : <div className="h-8" />;

  const { comments, hidden, members, isErased } = data;
  const names = members.flatMap(({ name, reads }) => (reads ? name : []));
  const isWriting = isOpen || wasAsked || !!draft;

  return (
    <section aria-label="Discussion" className="grid grid-cols-1 gap-3 empty:hidden print:hidden">
      {comments.length > 0 && (
        <ol aria-label="Comments" className="divide-y rounded-md border">
          {comments.map((comment) => (
            <Comment key={comment.id} {...{ comment, names }} onDeleted={refetch} />
          ))}
        </ol>
      )}
      {hidden > 0 && (
        <Callout>
          You will see {plural(hidden, "comment")} here once you have given your labels in a blind review, or
          it has closed.
        </Callout>
      )}
      {!isErased && isWriting && (
        <CommentBox
          {...{ subject, names }}
          text={draft ?? ""}
          hasFocus={wasAsked}
          onText={(text) => setDraft(text || null)}
          onSent={refetch}
        />
      )}
      {!isErased && (
        <div className="-ml-3 flex flex-wrap empty:hidden">
          {!isWriting && (
            <Button variant="ghost" icon={<MessageSquare />} onClick={() => setAsked(true)}>
              {comments.length > 0 ? "Reply" : "Comment"}
            </Button>
          )}
          {!("experimentIds" in subject) && (
            <Allowed to="review.manage">
              <AskReviewer subject={subject} members={members} onAsked={refetch} />
            </Allowed>
          )}
        </div>
      )}
    </section>
  );
}

interface CommentProps {
  comment: RequestOutput<"listComments">["comments"][number];
  names: string[];
  onDeleted(): unknown;
}

function Comment({ comment: { id, author, at, text, mayDelete, asked }, names, onDeleted }: CommentProps) {
  const paths = usePaths();
  const request = useRequest();
  const [isSure, setSure] = useState(false);
  const remove = useToastMutation({
    mutationFn: () => request("deleteComment", { commentId: id }),
    onSuccess: onDeleted,
  });

  return (
    <li className="grid grid-cols-1 gap-1 px-3 py-2 wrap-anywhere whitespace-pre-wrap">
      <div className="flex min-h-6 flex-wrap items-center gap-x-2">
        <span className="font-medium">{author}</span>
        {asked && <Badge>Asked a reviewer</Badge>}
        <span className="mr-auto text-xs text-muted">
          <Time value={at} />
        </span>
        {mayDelete && (
          <Button
            variant="ghost"
            className="-my-1 -mr-2"
            aria-label={isSure ? undefined : "Delete this comment"}
            icon={<Trash2 />}
            busy={remove.isPending}
            onBlur={() => setSure(false)}
            onClick={() => (isSure ? remove.mutate() : setSure(true))}
          >
            {isSure && "Delete for good"}
          </Button>
        )}
      </div>
      <p dir="auto">
        {splitAtMentions(text, names).map((piece, index) => (
          <span key={index} className={piece.name && "font-medium text-accent-ink"}>
            {piece.text}
          </span>
        ))}
      </p>
      {asked && (
        <div className="border-l-2 pl-2">
          {asked.answers.map(({ rater, answer, note }, index) => (
            <p key={index}>
              <span className="text-muted">{rater}:</span> <strong className="font-medium">{answer}.</strong>{" "}
              {note}
            </p>
          ))}
          <TextLink href={paths.review(asked.reviewId, "scenarios")}>
            {asked.answers.length > 0 ? "Open the review" : "Waiting for an answer"}
          </TextLink>
        </div>
      )}
    </li>
  );
}
