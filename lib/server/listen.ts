import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import { isIPv6, type AddressInfo } from "node:net";
import { unavailable } from "@/lib/core/errors";

export interface Listener {
  server: Server;
  /** The server's address, as seen from this machine. */
  url: string;
  /** Until this is called, every request is told to retry later. */
  handleWith(handler: RequestListener): void;
}

const starting: RequestListener = (_, response) => {
  response
    .writeHead(503, { "content-type": "text/plain", "retry-after": "1", refresh: "1" })
    .end("Assay is starting.");
};

export async function listen(host: string, port: number): Promise<Listener> {
  let handle = starting;
  const server = createServer({ keepAliveTimeout: 65_000 }, (request, response) => handle(request, response));

  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw unavailable(
      code === "EADDRINUSE"
        ? `Port ${port} is in use; stop what is using it, or choose another with --port.`
        : `Assay cannot listen on ${host}:${port} (${code}); choose another address with --host or --port.`,
    );
  }

  const reachable = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : isIPv6(host) ? `[${host}]` : host;
  const url = `http://${reachable}:${(server.address() as AddressInfo).port}`;
  return { server, url, handleWith: (handler) => (handle = handler) };
}
