// The `coverage` op for `--node`: which lines and blocks of the library's own files run.

import { existsSync, readFileSync } from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";

/**
 * @typedef {import("node:inspector").Profiler.ScriptCoverage} Script
 * @typedef {{ name: string, source: string, lines: { place: string, offset: number }[] }} File
 */

const HERE = dirname(fileURLToPath(import.meta.url));
const LONGEST_WORD = 64;
const COMMENT = /\/\*[^]*?\*\/|\/\/.*/;
const STRING = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\$\n])*`/;
const NUMBER = /(?<![\w$.])(?:0x[\da-f_]+|\d[\d_]*)(?![\d.])/;
const TOKEN = new RegExp([COMMENT, STRING, NUMBER].map((part) => part.source).join("|"), "gi");

const isAComment = (/** @type {string} */ token) => token.startsWith("/");
const pathOf = (/** @type {string} */ url) => (url.startsWith("file:") ? fileURLToPath(url) : url);

/** The folder of the package that a file is in, or else the file's own. @param {string} file */
function rootOf(file) {
  for (let folder = dirname(file); folder !== dirname(folder); folder = dirname(folder)) {
    const manifest = join(folder, "package.json");
    // One with no name only says which kind of module a build has.
    if (existsSync(manifest) && readFileSync(manifest, "utf8").includes('"name"')) return folder;
  }
  return dirname(file);
}

/** For each character, 1 if it ran. Inner ranges come after outer ones. @param {Script} script */
function charactersRun(script, /** @type {string} */ source) {
  const ran = new Uint8Array(source.length);
  for (const { count, startOffset, endOffset } of script.functions.flatMap((it) => it.ranges))
    ran.fill(count > 0 ? 1 : 0, startOffset, endOffset);
  return ran;
}

/** Its lines are those with code that did not run on import. @param {Script} script */
function fileOf(script, /** @type {string} */ name) {
  const source = readFileSync(pathOf(script.url), "utf8");
  const code = source.replace(TOKEN, (it) => (isAComment(it) ? it.replace(/./g, " ") : it));
  const [ran, lines] = [charactersRun(script, source), /** @type {File["lines"]} */ ([])];
  let start = 0;
  for (const [index, line] of code.split("\n").entries()) {
    const column = line.search(/[\w$]/);
    if (column >= 0 && !ran[start + column])
      lines.push({ place: `${name}:${index + 1}`, offset: start + column });
    start += line.length + 1;
  }
  return { name, source, lines };
}

/** The numbers and short strings in a file. @param {File} file */
function constantsIn({ source }) {
  const tokens = (source.match(TOKEN) ?? []).filter((token) => !isAComment(token));
  const values = tokens.map((token) => {
    if (/^\d/.test(token)) return Number(token.replaceAll("_", ""));
    try {
      return JSON.parse(`"${token.slice(1, -1).replaceAll("\\x", "\\u00")}"`);
    } catch {
      return token.slice(1, -1);
    }
  });
  return values.filter((value) =>
    typeof value === "number"
      ? Number.isSafeInteger(value)
      : value.length <= LONGEST_WORD && !/\p{Surrogate}/u.test(value),
  );
}

export class Coverage {
  /** By their URLs. @type {Map<string, File>} */
  files = new Map();

  /** @param {import("node:inspector").Session} session */
  constructor(session) {
    this.session = session;
  }

  /** V8 counts blocks only in code that it compiles after this. Some builds have no inspector. */
  static async begin() {
    const inspector = await import("node:inspector").catch(() => undefined);
    if (!inspector) return undefined;
    const session = new inspector.Session();
    session.connect();
    session.post("Profiler.enable");
    session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
    return new Coverage(session);
  }

  /** What has run since the last call. A session in this thread answers at once. */
  take() {
    /** @type {Script[]} */
    let scripts = [];
    this.session.post("Profiler.takePreciseCoverage", (_, taken) => (scripts = taken.result));
    return scripts;
  }

  /**
   * The library is what has been loaded from this file's package. False if the class is native.
   * @param {string} url @param {Function} Class
   */
  findLibrary(url, Class) {
    const root = rootOf(pathOf(url));
    for (const script of this.take()) {
      const path = pathOf(script.url);
      const parts = relative(root, path).split(sep);
      const isItsOwn = !parts.includes("..") && !parts.includes("node_modules");
      if (isAbsolute(path) && isItsOwn && dirname(path) !== HERE && existsSync(path))
        this.files.set(script.url, fileOf(script, parts.join("/")));
    }
    const isNative = Function.prototype.toString.call(Class).includes("[native code]");
    return this.files.size > 0 && !isNative;
  }

  /** @param {string} request */
  answer(request) {
    const files = [...this.files.values()];
    if (request === "lines") return files.flatMap(({ lines }) => lines.map(({ place }) => place));
    if (request === "constants") return [...new Set(files.flatMap(constantsIn))];
    const scripts = this.take();
    return request === "start" ? "ok" : scripts.flatMap((script) => this.places(script));
  }

  /** The lines that ran, and each offset at which code that ran meets code that did not. */
  places(/** @type {Script} */ script) {
    const file = this.files.get(script.url);
    if (!file) return [];
    const ran = charactersRun(script, file.source);
    const places = file.lines.filter(({ offset }) => ran[offset]).map(({ place }) => place);
    for (const { startOffset, endOffset } of script.functions.flatMap((it) => it.ranges)) {
      const edges = [startOffset, endOffset].filter((at) => ran[at] !== ran[at - 1]);
      places.push(...edges.map((at) => `${file.name}@${at}${ran[at] ? "+" : "-"}`));
      if (ran[startOffset]) places.push(`${file.name}@${startOffset}`);
    }
    return places;
  }
}
