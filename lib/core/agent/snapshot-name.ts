import { quote } from "../values/text";

/** Such as “Help desk” #3. */
export const snapshotName = ({ agent, number }: { agent: { name: string }; number: number }) =>
  `${quote(agent.name)} #${number}`;
