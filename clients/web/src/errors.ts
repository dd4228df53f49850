// The errors that the library throws.
import * as wire from "./jounce/v1/error_pb.js";

export type ErrorCode = keyof typeof wire.ErrorCode;

/** A refused request, which changed nothing. `field` is the path of the value at fault. */
export class JounceError extends Error {
  override name = "JounceError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly field = "",
  ) {
    super(message);
  }
}

/** The connection has ended. `code` and `message` are the server's, if it gave a reason. */
export class Disconnected extends JounceError {
  override name = "Disconnected";
}

export function readError<E>(
  error: wire.Error,
  Kind: new (code: ErrorCode, message: string, field: string) => E,
): E {
  const code = wire.ErrorCode[error.code] as ErrorCode | undefined;
  return new Kind(code ?? "UNSPECIFIED", error.message, error.field);
}

export function messageOf(problem: unknown): string {
  return problem instanceof Error ? problem.message : String(problem);
}

export function protocolError(problem: unknown): Disconnected {
  return new Disconnected("MALFORMED", `the server's data is garbled: ${messageOf(problem)}`);
}
