import { SdkError, SdkErrorCode } from "@modelcontextprotocol/client";
import type { Definition } from "#core";
import { causeOf } from "../disk";

/** The clause for an error of HTTP or of the system, if it is one. */
export function transportCause(error: unknown, { transport, command }: Definition): string | undefined {
  const causes = chain(error);
  const status = statusOf(error);
  if (status === 401 || status === 403 || causes.some(({ name }) => name === "UnauthorizedError")) {
    return 'it needs sign-in, which Knowhow does not do: give it a token under "headers"';
  }
  if (status) return `it answered with HTTP status ${String(status)}`;
  const system = causes.find((cause) => "syscall" in cause);
  if (!system) return undefined;
  return transport === "stdio"
    ? `its command ${command} cannot be started: ${causeOf(system)}`
    : `it cannot be reached: ${causeOf(system)}`;
}

export function innermostMessage(error: unknown): string {
  return chain(error).at(-1)?.message ?? String(error);
}

export function isTimeout(error: unknown): boolean {
  return chain(error).some((cause) => cause instanceof SdkError && cause.code === SdkErrorCode.RequestTimeout);
}

/** An error and its causes. */
function chain(error: unknown): Error[] {
  if (!(error instanceof Error)) return [];
  const cause = error instanceof AggregateError ? (error.errors[0] as unknown) : error.cause;
  return [error, ...chain(cause)];
}

/** The HTTP status behind an error, or 0. */
export function statusOf(error: unknown): number {
  const { status, code } = (error ?? {}) as { status?: unknown; code?: unknown };
  return [status, code].find((value): value is number => typeof value === "number" && value >= 400) ?? 0;
}
