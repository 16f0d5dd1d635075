import { assay } from "../support/process";

/** Runs the command line, which must succeed. */
export async function command(args, options) {
  const { code, stderr } = await assay(args, options).exited;
  if (code !== 0) throw new Error(`assay ${args[0]} ended with ${code}: ${stderr}`);
}
