// The data that `harness/src/render/view` hands to the page. Only the type checker reads this file.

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
 * @typedef {{op: number, text: string, touched: number[], filter?: number, held: number, copies: number[],
 *   lost: boolean, refused: boolean, sign: string, seam?: string, remark?: string}} KeyFrame
 */

/**
 * @typedef {{text: string, times: number, refused: boolean, on_the_lost_key: boolean,
 *   missed: "surely" | "perhaps" | null} | {left_out: number}} Line
 * @typedef {{threads: boolean, columns: Line[][]}} Stretch
 * @typedef {{capacity?: number, rate?: number, k?: number}} Setup
 * @typedef {{setup: Setup, capacity: number, standing: string, rate?: Rate, ratio?: number,
 *   lookups_to_decide?: number, bits?: {per_key: number, from: string, bound?: number},
 *   filters: number, refused_lists?: number,
 *   loaded?: {bytes: number, seconds: number, in_new_process: boolean, rate?: Rate},
 *   first_refusal?: number, lost_keys: number, nanoseconds: Record<string, number | null>}} Measured
 * @typedef {{setup: Setup, keys: string, churned: boolean, removed?: boolean, after?: string[], held: number,
 *   lookups: number, positives: number, measured: number, low: number, high: number, promised: number | null,
 *   line: number}} Rate
 * @typedef {{law: string, judged: boolean, detail: string}} Law
 * @typedef {{all: number, never_ran: Record<string, number[]>}} Lines
 * @typedef {{expected: string, actual: string,
 *   counters: {index: number, before: number, expected: number, actual: number | null}[]}} Evidence
 * @typedef {Record<string, string | number | boolean>} Profile
 * @typedef {{command: string, subject_args: string, seed: string, ops_checked: number, cases: number,
 *   skipped: number, states?: number, sizes?: string, policy?: Profile, shard?: string,
 *   failures?: {same: number, not_reproduced: number, not_examined: number}, lacking?: string[],
 *   notes: string[], profile?: Profile, rates?: Rate[], rows?: Measured[], laws?: Law[], lines?: Lines,
 *   shapes?: Record<string, string>, threads?: {runs: number, overlapped: number},
 *   tried?: {scenario: string, cases: number, ops: number}[]}} Result
 * @typedef {{finding?: boolean, known?: boolean, lesser?: boolean, changed?: boolean, label: string, about?: string,
 *   summary: string | null, advice?: string, lost_at?: number, rate?: Rate, needs?: string, evidence?: Evidence,
 *   reproduced?: {times: number, of: number}, file: string | null, replay?: string,
 *   case: {setup: string, length: number, json?: string, trace?: Trace, score?: Stretch[],
 *   past_the_limit?: boolean}}} Exhibit
 * @typedef {{subject: string | null, part: string | null, verdict: string | null,
 *   source: {file: string, changed: number | null} | null, result: Result | null,
 *   exhibits: Exhibit[], unlisted: number}} Run
 * @typedef {{version: string, command: string, written: number | null, problem: string | null,
 *   limit: string | null, scoreboard: Board | null, runs: Run[], unreadable: string[]}} Report
 */

/**
 * @typedef {{name: string, meaning: string}} Term
 * @typedef {{value: number, remark: string}} Figure
 * @typedef {{name: string, about: string, languages: string[], group: string, needs: string[],
 *   verdict: string, reasons: string[], rate: string | null, bits: Figure | null, lookup: Figure | null,
 *   facts: [string, string][], runs: number[]}} Library
 * @typedef {{about: string, verdicts: Term[], needs: Term[], groups: Term[], rows: Library[]}} Board
 */

/**
 * @typedef {{name: string, about: string, faulty: boolean, widths: number[]}} Builtin
 * @typedef {{builtins: Builtin[], widths: number[], limits: {m: number, k: number, bytes: number}}} Lab
 * @typedef {Profile & {bits: number}} Policy
 * @typedef {{m: number, k: number, policy: Policy, set_aside?: Policy, filter: string, ops: unknown[],
 *   record: {name: string, text: string} | null}} Session
 * @typedef {{subject: string | null, obstacle: string | null, exhibit: Exhibit}} Opened
 * @typedef {{overflows: number, false_negatives: number, lookups: number, positives: number}} Figures
 * @typedef {{word: string, name: string, copies: number, lost: (boolean | null)[]}} Held
 * @typedef {{session: Session, message: string | null, held: Held[], load: number, theory: number,
 *   unheld_deletes: number, sides: (Side & {figures: Figures | null})[], trace: CounterTrace,
 *   can_drain: boolean, shortfall: string | null, record: Opened | null, file: string,
 *   replay_args: string}} Answer
 */

export {};
