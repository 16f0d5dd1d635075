import { TEAM_HEADER } from "@/lib/core/people/viewer";
import { ADMIN } from "./process";

const cookiesOf = (response) => response.headers.getSetCookie().map((cookie) => cookie.split(";")[0]);

/** Signs the admin in over HTTP, and gives a function that calls the console's requests as a browser would. */
export async function signedIn(url, teamId, password = ADMIN.password) {
  const csrf = await fetch(`${url}/api/auth/csrf`);
  const session = await fetch(`${url}/api/auth/callback/credentials`, {
    method: "POST",
    headers: { cookie: cookiesOf(csrf).join("; ") },
    body: new URLSearchParams({ ...(await csrf.json()), ...ADMIN, password, json: "true" }),
  });
  const cookies = cookiesOf(session);

  async function request(name, input, file) {
    const body = new FormData();
    body.set("input", JSON.stringify(input));
    if (file) body.set("file", file);
    const response = await fetch(`${url}/api/console/${name}`, {
      method: "POST",
      headers: { cookie: cookies.join("; "), [TEAM_HEADER]: teamId },
      body,
    });
    return response.json();
  }
  return Object.assign(request, { cookies });
}
