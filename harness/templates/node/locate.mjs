// Finds the class that `--node` names, as an `import` in the user's folder would.

import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join, relative, resolve } from "node:path";
import process from "node:process";
import { fileURLToPath, pathToFileURL } from "node:url";

const HERE = resolve("here.js");
const require = createRequire(HERE);

/** The package that `specifier` begins with, and the rest of it. @param {string} specifier */
function packageOf(specifier) {
  const [, name, rest] = /^((?:@[^/]+\/)?[^/]*)(.*)$/s.exec(specifier) ?? [];
  const nodePath = (process.env.NODE_PATH ?? "").split(delimiter).filter(Boolean);
  const folders = [...(require.resolve.paths(name) ?? []), ...nodePath].map((at) =>
    resolve(at, name),
  );
  const file = folders.map((folder) => join(folder, "package.json")).find(existsSync);
  if (!file || /^[./]/.test(specifier)) return undefined;
  return { file, rest, manifest: JSON.parse(readFileSync(file, "utf8")) };
}

/** The first file that one of these ways finds. @param {(() => Promise<string> | string)[]} ways */
async function firstFile(...ways) {
  for (const way of ways) {
    const file = await Promise.resolve()
      .then(way)
      .catch(() => "");
    if (existsSync(file)) return file;
  }
  return undefined;
}

/** The files that `import` and `require` get. @param {string} specifier */
async function builds(specifier) {
  const imported = async (/** @type {string} */ name, /** @type {string} */ from) =>
    fileURLToPath(await import.meta.resolve(name, pathToFileURL(from).href));
  const { file = HERE, rest = "", manifest = {} } = packageOf(specifier) ?? {};
  const forImport = await firstFile(
    () => (manifest.exports || /^[#@\w]/.test(specifier) ? imported(specifier, HERE) : ""),
    // `import` ignores NODE_PATH, but a package can import itself by its name.
    () => (manifest.exports ? imported(manifest.name + rest, file) : ""),
  );
  const forRequire = await firstFile(
    () => require.resolve(specifier),
    () => (forImport ? "" : require.resolve(resolve(specifier))),
  );
  return [...new Set([forImport, forRequire])].filter((build) => build !== undefined);
}

/** @param {string} specifier @param {string} name */
export async function findClass(specifier, name) {
  const [first, second] = await builds(specifier);
  if (!first) throw new Error(`node cannot find ${specifier} from ${process.cwd()} or NODE_PATH`);
  const shown = (/** @type {string} */ file) =>
    file.split(/node_modules[\\/]/)[1] ?? relative(".", file);
  let [file, note] = [
    first,
    second && `The package has two builds. This is ${shown(first)}, which \`import\` gets.`,
  ];
  note &&= `${note} To audit ${shown(second)}, which \`require\` gets, name that file by its path.`;
  const module = await import(pathToFileURL(first).href).catch((error) => {
    if (!second) throw error;
    [file, note] = [
      second,
      `This is ${shown(second)}, which \`require\` gets, since \`import\` fails.`,
    ];
    return import(pathToFileURL(second).href);
  });
  // What CommonJS exports is the default export, and may be the class itself.
  const at = (/** @type {string} */ path) => path.split(".").reduce((o, key) => o?.[key], module);
  const defaults = ["default.default", "default"].filter((path) => at(path)?.name === name);
  const path = [`default.${name}`, name, ...defaults].find((p) => typeof at(p) === "function");
  if (!path) {
    const exported = Object.entries({ ...module.default, ...module });
    const names = exported.filter(([, value]) => typeof value === "function").map(([key]) => key);
    throw new Error(`${specifier} has no class ${name}. It exports: ${names.join(", ") || "none"}`);
  }
  const { manifest } = packageOf(specifier) ?? {};
  const isRequired = file in require.cache && file === (second ?? first);
  const isLocal = !manifest && !/^[./]/.test(specifier) && existsSync(specifier);
  return {
    found: at(path),
    note,
    url: pathToFileURL(file).href,
    library:
      manifest?.name && manifest.version ? `${manifest.name} ${manifest.version}` : specifier,
    origin: {
      specifier: isLocal ? `./${specifier}` : specifier,
      is_required: isRequired,
      path: isRequired ? `.${path}`.replace(/^\.default/, "") : `.${path}`,
      needs_new: Boolean(at(path).prototype),
    },
  };
}
