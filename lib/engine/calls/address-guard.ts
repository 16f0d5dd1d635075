import { lookup as resolve } from "node:dns";
import { BlockList, isIP, type LookupFunction } from "node:net";
import { buildConnector } from "undici";

/** Where clouds hand out a machine's own credentials. An IPv4 rule also covers that address written as IPv6. */
export const FORBIDDEN = new BlockList();
FORBIDDEN.addSubnet("169.254.0.0", 16);
FORBIDDEN.addSubnet("fe80::", 10, "ipv6");
// 169.254.0.0/16 through NAT64, and then the metadata services that are not link-local.
FORBIDDEN.addSubnet("64:ff9b::a9fe:0", 112, "ipv6");
for (const address of ["100.100.100.200", "168.63.129.16", "192.0.0.192"]) FORBIDDEN.addAddress(address);
for (const network of ["fd00:ec2::", "fd20:ce::", "fd00:c1::"]) FORBIDDEN.addSubnet(network, 64, "ipv6");

export class ForbiddenAddressError extends Error {}

/** False for a host name, whose addresses are checked at each lookup instead. */
export function isForbidden(host: string): boolean {
  const address = host.replace(/^\[|\]$/g, "");
  const family = isIP(address);
  return family !== 0 && FORBIDDEN.check(address, family === 4 ? "ipv4" : "ipv6");
}

/** The socket connects to the addresses checked here, so DNS cannot change between the check and the connection. */
const lookup: LookupFunction = (hostname, options, callback) =>
  resolve(hostname, options, (error, found, family) => {
    const addresses = error ? [] : typeof found === "string" ? [found] : found.map(({ address }) => address);
    callback(addresses.some(isForbidden) ? new ForbiddenAddressError() : error, found, family);
  });

const connect = buildConnector({ lookup });

export const guardedConnect: buildConnector.connector = (options, callback) =>
  isForbidden(options.hostname) ? callback(new ForbiddenAddressError(), null) : connect(options, callback);
