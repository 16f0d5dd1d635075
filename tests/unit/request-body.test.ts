import { expect, test } from "vitest";
import { limitedBody, malformed } from "@/app/_support/http";

test.each([
  ["is broken off", (stream) => stream.error(new Error("aborted")), /cannot be read/],
  ["passes the limit", (stream) => stream.enqueue(new Uint8Array(11)), /Too large/],
])("a body that %s is the sender's fault", async (_, start, cause) => {
  const request = new Request("http://127.0.0.1", {
    method: "POST",
    body: new ReadableStream({ start }),
    duplex: "half",
  });
  await expect(limitedBody(request, 10, "Too large.").json().catch(malformed)).rejects.toMatchObject({
    code: "invalid_request",
    message: expect.stringMatching(cause),
  });
});
