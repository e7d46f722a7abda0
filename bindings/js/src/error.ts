/** Why a call has failed. */
export type ErrorCode =
  | "invalid"
  | "stale"
  | "disposed"
  | "busy"
  | "notInitialized"
  | "tooLarge"
  | "unreadable"
  | "newerVersion"
  | "needsRule"
  | "needsKey"
  | "wrongKey"
  | "needsLevel";

/** A call that Kasuri has refused. An argument of the wrong type gives a `TypeError` or a `RangeError` instead. */
export class KasuriError extends Error {
  override readonly name = "KasuriError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}
