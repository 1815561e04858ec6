/** The flags of a command, in camel case. `true` is a bare flag, and a list repeats its flag. */
interface Flags {
  bind?: string | readonly string[];
  knownFailures?: string | URL;
  cases?: number;
  time?: number;
  jobs?: number;
  shard?: string;
  timeout?: number;
  maxMemory?: number;
  html?: string | URL;
  json?: boolean;
}

export interface AuditFlags extends Flags {
  quick?: boolean;
  seed?: number | bigint;
  capacity?: number;
  rate?: number;
  m?: number;
  k?: number;
  tolerance?: number;
  failFast?: boolean;
  out?: string | URL;
  verbose?: boolean;
}

export interface ReplayFlags extends Flags {
  junit?: string | URL;
}

/**
 * Searches a class for faults. `subject` is `PACKAGE:EXPORT` or `./FILE:EXPORT`, from the current
 * folder. It gives the report of a pass, and rejects with any other report.
 */
export function audit(subject: string, flags?: AuditFlags): Promise<string>;

/**
 * Runs case files, or folders of them, on a class. It gives the report of a pass, and rejects with
 * any other report.
 */
export function replay(
  cases: string | URL | readonly (string | URL)[],
  subject: string,
  flags?: ReplayFlags,
): Promise<string>;
