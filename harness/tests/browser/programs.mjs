// The binary, which `.ci/browser` names, and an empty folder to run it in.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

export const MARKUP = "</script><b>";
export const RECORDED_FAILURE = {
  m: 14,
  k: 4,
  ops: [
    ["add", 87, 8],
    ["remove", 87, 8],
    ["has", 87],
  ],
};

export const REPOSITORY = fileURLToPath(new URL("../../..", import.meta.url));
export const BINARY = process.env.BLOOMCHECK;

const folder = mkdtempSync(join(tmpdir(), "bloomcheck-"));
after(() => rmSync(folder, { recursive: true }));

export const REPORT = pathToFileURL(path("out/index.html")).href;

export function path(name) {
  return join(folder, name);
}

export function write(name, json) {
  mkdirSync(dirname(path(name)), { recursive: true });
  writeFileSync(path(name), typeof json === "string" ? json : JSON.stringify(json));
  return path(name);
}

/** Returns its standard output. */
export function bloomcheck(status, ...args) {
  return outputOf(status, BINARY, args);
}

/** The same, for a line that is pasted into a shell. */
export function shell(status, line) {
  return outputOf(status, "sh", ["-c", line]);
}

function outputOf(status, program, args) {
  const env = { ...process.env, PATH: dirname(BINARY) + delimiter + process.env.PATH };
  const ran = spawnSync(program, args, { cwd: folder, env, encoding: "utf8", maxBuffer: 1 << 26 });
  assert.equal(ran.status, status, args.join(" ") + "\n" + ran.stdout + ran.stderr);
  return ran.stdout;
}

/** The first finding of a short search, with its file. */
export function findingOf(command, ...subject) {
  return JSON.parse(bloomcheck(1, command, "--cases", "200", "--json", ...subject)).findings[0];
}

/** The arguments that name an adapter which keeps a list, and forgets a key when another is removed. */
export function forgetfulAdapter() {
  const source = `
    let held = [];
    const ops = {
      hello: () => ({ protocol: 1, name: "forgetful", sizing: "capacity" }),
      new: () => ((held = []), "ok"),
      add: (key) => (held.push(key), "added"),
      remove: () => ((held = []), "removed"),
      has: (key) => held.includes(key),
    };
    require("readline").createInterface(process.stdin).on("line", (line) => {
      console.log(JSON.stringify(JSON.parse(line).map(([op, key]) => ops[op](key))));
    });`;
  return ["--", process.execPath, write("it's forgetful.cjs", source)];
}

/** A case in which that adapter loses the first key when the second is removed. */
export function losing(lost, removed) {
  const ops = [
    ["add", lost],
    ["add", removed],
    ["remove", removed],
    ["has", lost],
  ];
  return { capacity: 8, ops };
}

/** Returns its address. */
export async function startLab() {
  const server = spawn(BINARY, ["lab"], { stdio: ["ignore", "pipe", "inherit"] });
  after(() => server.kill());
  return String(await once(server.stdout, "data")).match(/http:\S+/)[0];
}
