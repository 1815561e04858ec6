// The data that `harness/src/view` hands to the page. Only the type checker reads this file.

/**
 * @typedef {{text: string, first: number, last: number}} Step
 * @typedef {{length: number, steps: Step[], moment: number | null}} Outline
 * @typedef {CounterTrace | KeyTrace} Trace
 *
 * @typedef {Outline & {picture: "counters", m: number, top: number, frames: CounterFrame[]}} CounterTrace
 * @typedef {{result?: string, counters: number[] | null, crash?: string}} Row
 * @typedef {{op: number, text: string, probes: number[], columns?: number[], oracle: Row,
 *   subject?: Row, differing: number, wrong_result: boolean}} CounterFrame
 * @typedef {{name: string, rules?: string}} Side
 *
 * @typedef {Outline & {picture: "keys", lanes: string[], keys: number,
 *   refusals_known: boolean, frames: KeyFrame[]}} KeyTrace
 * @typedef {{op: number, text: string, touched: number[], held: number, copies: number[],
 *   lost: boolean, refused: boolean, remark?: string}} KeyFrame
 */

/**
 * @typedef {{keys: string, churned: boolean, held: number, lookups: number, positives: number,
 *   measured: number, low: number, high: number, promised: number | null}} Rate
 * @typedef {{command: string, seed: string, ops_checked: number, cases: number, skipped: number,
 *   states?: number, notes: string[], profile?: Record<string, string | number | boolean>, rates?: Rate[],
 *   tried?: {scenario: string, cases: number, ops: number}[]}} Result
 * @typedef {{finding?: boolean, known?: boolean, label: string, summary: string, advice?: string,
 *   reproduced?: {times: number, of: number}, rate?: Rate, file: string | null, replay?: string,
 *   case: {setup: string, json: string | null, trace: Trace}}} Exhibit
 * @typedef {{subject: string | null, verdict: string | null, result: Result | null,
 *   exhibits: Exhibit[]}} Run
 * @typedef {{version: string, runs: Run[], unreadable: string[]}} Report
 */

/**
 * @typedef {{name: string, about: string, faulty: boolean, widths: number[]}} Builtin
 * @typedef {{builtins: Builtin[], widths: number[], limits: {m: number, k: number, bytes: number}}} Lab
 * @typedef {{m: number, k: number, policy: {bits: number}, filter: string, ops: unknown[]}} Session
 * @typedef {{overflows: number, false_negatives: number, lookups: number, positives: number}} Figures
 * @typedef {{word: string, copies: number, lost: (boolean | null)[]}} Held
 * @typedef {{session: Session, message: string | null, held: Held[], load: number, theory: number,
 *   unheld_deletes: number, sides: (Side & {figures: Figures | null})[], trace: CounterTrace,
 *   file: string}} Answer
 */

export {};
