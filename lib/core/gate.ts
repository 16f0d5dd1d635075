export * from "./gate/check";
