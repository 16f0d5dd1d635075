// Loaded into the command line with `--import`. It writes a line to the file STEPS for each statement that the process
// sends and each change that it makes to a file, and sends the process SIGKILL at the step KILL_AT, counted from 0.
// That comes just before the step or, with KILL_AFTER_MS, that long after the step has begun.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { isMainThread } from "node:worker_threads";
import pg from "pg";

const { STEPS, KILL_AT, KILL_AFTER_MS } = process.env;

let count = 0;

function watch(owner, method, describe) {
  const original = owner[method];
  owner[method] = function (...args) {
    fs.writeSync(steps, `${describe(...args)}\n`);
    if (String(count++) !== KILL_AT) return original.apply(this, args);

    if (KILL_AFTER_MS) {
      original.apply(this, args);
      // This stops the main thread alone. The database and the file system go on with the step.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Number(KILL_AFTER_MS));
    }
    process.kill(process.pid, "SIGKILL");
  };
}

const steps = isMainThread && fs.openSync(STEPS, "w");

if (isMainThread) {
  watch(pg.Client.prototype, "query", (query) =>
    (query.text ?? query).replace(/\s+/g, " ").trim().slice(0, 80),
  );
  for (const method of ["copyFile", "mkdir", "open", "rename", "rm"])
    watch(fs.promises, method, (from, to) => `${method} ${method === "copyFile" ? to : from}`);
  for (const method of ["writeFileSync", "renameSync"]) watch(fs, method, (file) => `${method} ${file}`);
  syncBuiltinESMExports();
}
