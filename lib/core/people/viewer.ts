import type { Role } from "./permissions";

/** The person at the console. Their role here only decides what is drawn; use cases check it for themselves. */
export interface Viewer {
  userId: string;
  name: string;
  email: string;
  role: Role;
  teamId: string;
  teamName: string;
  orgName: string;
  /** The first part of the team's addresses. */
  place: string;
  teams: { name: string; place: string }[];
}

/** The header in which the console names its team. A page of another site cannot set it. */
export const TEAM_HEADER = "x-assay-team";

/** The header in which the server passes on the address that a request came from. */
export const CLIENT_ADDRESS_HEADER = "x-assay-client-address";

/** The header in which the server passes on the address that was asked for, to return to after signing in. */
export const REQUEST_PATH_HEADER = "x-assay-path";

/** The header in which the server passes on the nonce that a page's scripts need. */
export const NONCE_HEADER = "x-assay-nonce";
