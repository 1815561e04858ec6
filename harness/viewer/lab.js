// The lab's controls. Each one sends the session to the server, and the page draws the answer.

/** @import {Answer, Lab, Session} from "./types.js" */
import { counted, el, fill, find, pageData } from "./dom.js";
import { drawFigures, drawHeld } from "./figures.js";
import { Player } from "./player.js";

/** @type {Lab} */
const lab = pageData();
const WELCOME = "Insert a word. Or press Flood, then delete its words one by one.";
const field = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (find(`#${id}`));

/** @type {Session} */
let session = { m: 64, k: 3, policy: { bits: 2 }, filter: "textbook", ops: [] };
/** @type {Session[]} */
const earlier = [];
let caseFile = "";
/** @type {Player | undefined} */
let player;
let queue = Promise.resolve();

/** Runs tasks in turn, so that each starts from what the last one left. @param {() => Promise<void>} task */
function enqueue(task) {
  find("main").ariaBusy = "true";
  const turn = queue.then(task).catch((error) => say(error.message, true));
  queue = turn;
  turn.then(() => {
    if (queue !== turn) return;
    drawSettings();
    find("main").ariaBusy = "false";
  });
}

/** A refused request changes nothing. @param {Session} wanted @param {unknown} [action] */
async function send(wanted, action) {
  const body = JSON.stringify({ session: wanted, action });
  if (new Blob([body]).size > lab.limits.bytes) throw tooLarge();
  const response = await fetch("run", { method: "POST", body }).catch(() => {
    throw new Error("The lab does not answer. Is `bloomcheck lab` still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  drawAnswer(await response.json());
}

function tooLarge() {
  return new Error(`the case is past the lab’s limit of ${lab.limits.bytes / 2 ** 20} MiB`);
}

/** @param {Partial<Session>} changes @param {unknown} [action] */
async function commit(changes, action) {
  const before = session;
  await send({ ...session, ...changes }, action);
  earlier.push(before);
}

/** @param {Partial<Session>} changes @param {unknown} [action] */
function change(changes, action) {
  enqueue(() => commit(changes, action));
}

/** @param {string} text */
function say(text, failed = false) {
  fill(find("#message"), text).className = failed ? "crash" : "";
}

/** @param {Answer} answer */
function drawAnswer(answer) {
  const { trace, sides, message, unheld_deletes } = answer;
  ({ session, file: caseFile } = answer);
  say(message ?? (trace.length === 0 ? WELCOME : ""));
  player ??= new Player(trace, sides);
  if (!player.element.isConnected) fill(find("#stage"), player.element);
  player.load(trace, sides, trace.length);
  fill(find("#figures"), ...drawFigures(answer));

  const chips = () => [...find("#held").querySelectorAll("button")];
  const focused = chips().findIndex((chip) => chip === document.activeElement);
  fill(find("#held"), ...drawHeld(answer, (word) => change({}, { op: ["remove", word] })));
  // So that Enter, pressed again and again, deletes one item after another.
  (chips()[focused] ?? (focused > 0 ? chips().at(-1) : null))?.focus({ preventScroll: true });
  const misuse = `${counted(unheld_deletes, "delete")} of an item that was not held. That can cost any filter a key.`;
  fill(find("#misuse"), unheld_deletes > 0 && misuse);
}

/** @param {string} filter */
function widthsOf(filter) {
  return lab.builtins.find((builtin) => builtin.name === filter)?.widths ?? lab.widths;
}

function drawSettings() {
  const { m, k, policy, filter, ops } = session;
  const widths = [...new Set([...lab.widths, policy.bits])].map((bits) => {
    const disabled = bits !== policy.bits && !widthsOf(filter).includes(bits);
    return Object.assign(new Option(counted(bits, "bit"), String(bits)), { disabled });
  });
  fill(field("bits"), ...widths);
  /** @param {string} label @param {boolean} faulty */
  const group = (label, faulty) => {
    const builtins = lab.builtins.filter((builtin) => builtin.faulty === faulty);
    const options = builtins.map(({ name, about }) =>
      Object.assign(new Option(name), { title: about }),
    );
    return Object.assign(el("optgroup", "", ...options), { label });
  };
  fill(
    field("filter"),
    new Option("The contract", "contract"),
    new Option("The textbook filter", "textbook"),
    filter === "policy" && new Option("The case’s policy", "policy"),
    group("Correct built-ins", false),
    group("Faulty built-ins", true),
  );
  for (const [id, value] of Object.entries({ m, k, bits: policy.bits, filter })) {
    // A number that is being typed stays.
    if (!field(id).dataset.edited) field(id).value = String(value);
  }
  field("undo").disabled = earlier.length === 0;
  field("reset").disabled = ops.length === 0;
}

for (const id of /** @type {const} */ (["m", "k"])) {
  const input = field(id);
  input.max = String(lab.limits[id]);
  input.oninput = () => (input.dataset.edited = "yes");
  input.onchange = () => {
    delete input.dataset.edited;
    const [value, complaint] = [input.valueAsNumber, input.validationMessage];
    enqueue(async () => (complaint ? say(`${id}: ${complaint}`, true) : commit({ [id]: value })));
  };
}
field("bits").onchange = () => {
  const bits = Number(field("bits").value);
  enqueue(() => commit({ policy: { ...session.policy, bits } }));
};
field("filter").onchange = () => {
  const filter = field("filter").value;
  const widths = widthsOf(filter);
  enqueue(() => {
    const { bits } = session.policy;
    return commit({ filter, policy: { bits: widths.includes(bits) ? bits : widths[0] } });
  });
};
find("form").onsubmit = (event) => {
  event.preventDefault();
  change({}, { op: [event.submitter?.getAttribute("value"), field("word").value] });
  field("word").select();
};
field("flood").onclick = () => change({}, "flood");
field("fill").onclick = () => change({}, "fill");
field("reset").onclick = () => change({ ops: [] });
field("undo").onclick = () =>
  enqueue(async () => {
    await send(earlier.at(-1) ?? session);
    earlier.pop();
  });
field("open").onclick = () => field("file").click();
field("file").onchange = () => {
  const [file] = field("file").files ?? [];
  // Otherwise the same file could not be opened twice.
  field("file").value = "";
  const open = async () => {
    if (file.size > lab.limits.bytes) throw tooLarge();
    await commit({}, { open: await file.text() });
  };
  if (file) enqueue(() => open().catch((error) => say(`${file.name}: ${error.message}`, true)));
};
field("save").onclick = () =>
  enqueue(async () => {
    const href = URL.createObjectURL(new Blob([caseFile], { type: "application/json" }));
    Object.assign(el("a", ""), { href, download: "case.json" }).click();
  });

enqueue(() => send(session));
