// Tests a filter from any test runner. Each function runs the `bloomcheck` command of its name, in
// this Node.

const { execFile } = require("node:child_process");
const { join } = require("node:path");
const { fileURLToPath } = require("node:url");

const BINARY = join(__dirname, "bin", process.platform === "win32" ? "bloomcheck.exe" : "bloomcheck");
const FAILED = 1;
// It is set in each process that imports the class for a test.
const IN_A_TEST = "BLOOMCHECK_IN_A_TEST";

/** @type {typeof import("./api.cjs").audit} */
async function audit(subject, flags = {}) {
  return run(["audit"], subject, flags);
}

/** @type {typeof import("./api.cjs").replay} */
async function replay(cases, subject, flags = {}) {
  const paths = [cases].flat().map((path) => text(path).replace(/^-/, "./-"));
  return run(["replay", ...paths], subject, flags);
}

/**
 * @param {string[]} words
 * @param {unknown} subject
 * @param {object} flags
 * @returns {Promise<string>}
 */
function run(words, subject, flags) {
  if (typeof subject !== "string") {
    throw new TypeError('another process imports the class, so name it, as in "./filter.js:MyFilter"');
  } else if (IN_A_TEST in process.env) {
    throw new Error("importing the class starts another run of bloomcheck; give it a file of its own");
  }
  const all = [...words, ...Object.entries({ ...flags, node: subject }).flatMap(spelled)];
  const env = { ...process.env, BLOOMCHECK_NODE: process.execPath, [IN_A_TEST]: "1" };
  return new Promise((resolve, reject) => {
    const command = execFile(BINARY, all, { env, maxBuffer: Infinity }, (error, stdout, stderr) => {
      if (error === null) return resolve(stdout);
      // Without a finding, the reason may be an error or the way in which the class was bound.
      const report = (error.code === FAILED ? stdout : stdout + stderr).trim();
      reject(report === "" ? error : withoutFrames(new Error(report)));
    });
    command.stdin?.end();
  });
}

/**
 * Those of a callback say nothing about the filter or the test.
 * @param {Error} error
 */
function withoutFrames(error) {
  return Object.assign(error, { stack: String(error) });
}

/** @param {[string, unknown]} entry */
function spelled([name, given]) {
  const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  const values = [given].flat().filter((value) => (value ?? false) !== false);
  return values.map((value) => (value === true ? flag : `${flag}=${text(value)}`));
}

/** @param {unknown} value */
function text(value) {
  return value instanceof URL ? fileURLToPath(value) : String(value);
}

module.exports = { audit, replay };
