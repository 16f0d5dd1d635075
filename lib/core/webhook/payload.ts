import { CAP_NAMES } from "../spend/spend";
import { formatNumber, formatPercent, formatUsd } from "../values/format";
import { formatCount, plural, quote } from "../values/text";
import type { ConsolePaths } from "../web/paths";
import type { ExperimentNames, WebhookEvent } from "./events";

/** A sentence in three parts. `subject` is the text of the link to `path`. */
interface Message {
  before: string;
  subject: string;
  after: string;
  path: (paths: ConsolePaths) => string;
}

function aboutExperiment({ experimentId, agent, snapshot, name }: ExperimentNames, after: string): Message {
  return {
    before: "The experiment ",
    subject: `${quote(agent)} #${snapshot} on ${quote(name)}`,
    after,
    path: (paths) => paths.item("experiments", experimentId),
  };
}

function sentencePartsOf(event: WebhookEvent): Message {
  switch (event.type) {
    case "experiment.finished": {
      const { succeeded, failed, gradingErrors } = event;
      const errors = gradingErrors > 0 ? `, with ${plural(gradingErrors, "grading error")}` : "";
      const outputs = `${formatCount(succeeded)} of ${plural(succeeded + failed, "attempt")} gave an output`;
      return aboutExperiment(event, ` has finished: ${outputs}${errors}.`);
    }
    case "experiment.paused":
      return aboutExperiment(event, " is paused until someone resumes it. Its page says why.");
    case "review.finished":
      return {
        before: "The review ",
        subject: quote(event.name),
        after: ` is finished: ${formatCount(event.labelled)} of ${plural(event.scenarios, "scenario")} fully labelled.`,
        path: (paths) => paths.review(event.reviewId),
      };
    case "cap.reached":
      return {
        before: "The ",
        subject: CAP_NAMES[event.cap],
        after: ` of ${formatUsd(event.capUsd)} is used up. The calls that it covers wait until it is raised or the month ends.`,
        path: (paths) => paths.list("usage"),
      };
    case "monitor.below_floor": {
      const format = event.isRate ? formatPercent : formatNumber;
      return {
        before: "The monitor ",
        subject: quote(event.name),
        after: ` is clearly below its floor of ${format(event.floor)}: ${quote(event.score)} is ${format(event.value)} over ${plural(event.graded, "graded trace")}.`,
        path: (paths) => paths.item("monitors", event.monitorId),
      };
    }
    case "webhook.test":
      return {
        before: "This is a test of the webhook ",
        subject: quote(event.name),
        after: ".",
        path: (paths) => paths.list("webhooks"),
      };
  }
}

/** The event as plain text. */
export function describeEvent(event: WebhookEvent): string {
  const { before, subject, after } = sentencePartsOf(event);
  return before + subject + after;
}

/** In Slack these three characters make links and mentions, such as `<!channel>`. */
const escapeForSlack = (text: string) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

interface ConsoleAddress {
  team: string;
  /** Such as https://assay.example.com. */
  origin: string;
  paths: ConsolePaths;
}

/** A request's body: the fields that Standard Webhooks advises, and the `text` that Slack shows. */
export function payloadOf(event: WebhookEvent, time: Date, { team, origin, paths }: ConsoleAddress) {
  const { type, ...data } = event;
  const { before, subject, after, path } = sentencePartsOf(event);
  const url = origin + path(paths);
  return {
    type,
    timestamp: time.toISOString(),
    text: `${escapeForSlack(`${team}: ${before}`)}<${url}|${escapeForSlack(subject)}>${escapeForSlack(after)}`,
    data: { ...data, team, url },
  };
}
