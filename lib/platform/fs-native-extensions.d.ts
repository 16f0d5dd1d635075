declare module "fs-native-extensions" {
  /** Takes an exclusive lock on an open file, unless another holds one. */
  export function tryLock(descriptor: number): boolean;
}
