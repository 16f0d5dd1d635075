import { gzipSync } from "node:zlib";

/** Opens the page, and gives the gzipped size of the script that it has loaded by the time that `ready` is there. */
export async function scriptKilobytes(page, url, ready) {
  const scripts = [];
  const note = (response) => response.request().resourceType() === "script" && scripts.push(response.body());
  page.on("response", note);
  await page.goto(url, { waitUntil: "networkidle" });
  await ready.waitFor();
  page.off("response", note);

  const bytes = (await Promise.all(scripts)).reduce((total, body) => total + gzipSync(body).length, 0);
  return Math.round(bytes / 1000);
}
