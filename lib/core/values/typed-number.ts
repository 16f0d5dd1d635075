import { LosslessNumber } from "lossless-json";

/** A number that JavaScript would print in another way than it was typed, such as 3.10 or 1e3. */
export class TypedNumber extends LosslessNumber {
  toJSON(): number {
    return Number(this.value);
  }

  // Liquid compares an object through these five methods.

  equals(other: unknown): boolean {
    return (typeof other === "number" || other instanceof TypedNumber) && Number(this) === Number(other);
  }

  gt(other: unknown): boolean {
    return Number(this) > Number(other);
  }

  geq(other: unknown): boolean {
    return Number(this) >= Number(other);
  }

  lt(other: unknown): boolean {
    return Number(this) < Number(other);
  }

  leq(other: unknown): boolean {
    return Number(this) <= Number(other);
  }
}
