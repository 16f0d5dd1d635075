import type { Role } from "./permissions";

/** The person at the console. Their role here only decides what is rendered; use cases check it for themselves. */
export interface Viewer {
  userId: string;
  name: string;
  email: string;
  role: Role;
  teamId: string;
  teamName: string;
  orgName: string;
  /** The first segment of the team's URLs. */
  place: string;
  teams: { name: string; place: string }[];
}

/** The header in which the console names its team. A page of another site cannot set it. */
export const TEAM_HEADER = "x-assay-team";

/** The header in which the server passes on the client's IP address. */
export const CLIENT_ADDRESS_HEADER = "x-assay-client-address";

/** The header in which the server passes on the requested path, to return to after signing in. */
export const REQUEST_PATH_HEADER = "x-assay-path";

/** The header in which the server passes on the nonce that a page's scripts need. */
export const NONCE_HEADER = "x-assay-nonce";
