// The lab's controls. Each one sends the session to the server, and the page draws the answer.

/** @import {Answer, Lab, Opened, Session} from "./types.js" */
import { counted, el, field, fill, find, pageData } from "./dom.js";
import { drawExhibit, unfold } from "./exhibit.js";
import { drawFigures, drawHeld } from "./figures.js";
import { Sessions } from "./history.js";
import { Player } from "./player.js";
import { drawSettings } from "./settings.js";

/** @type {Lab} */
const lab = pageData();
const WELCOME = "Insert a word. Or press Flood, then delete its words one by one.";
/** @type {Session} */
const FRESH = { m: 64, k: 3, policy: { bits: 2 }, filter: "textbook", ops: [], record: null };

const sessions = new Sessions(FRESH);
/** @type {Answer | undefined} */
let shown;
/** @type {Player | undefined} */
let player;
let queue = Promise.resolve();

/** Runs tasks in turn, so that each starts from what the last one left. @param {() => Promise<void>} task */
function enqueue(task) {
  find("main").ariaBusy = "true";
  const turn = queue.then(task).catch((error) => say(error.message, true));
  queue = turn;
  turn.then(() => {
    find("#unkept").hidden = sessions.store();
    find("#other-tab").hidden = !sessions.other;
    if (queue !== turn) return;
    drawSettings(lab, sessions.now);
    field("undo").disabled = sessions.at === 0;
    field("redo").disabled = sessions.at === sessions.all.length - 1;
    field("reset").disabled = sessions.now.ops.length === 0 || Boolean(sessions.now.record);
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
  /** @type {Answer} */
  const answer = await response.json();
  drawAnswer((shown = answer));
  return answer;
}

function tooLarge() {
  return new Error(`the case is past the lab’s limit of ${lab.limits.bytes / 2 ** 20} MiB`);
}

/** @param {Partial<Session>} changes @param {unknown} [action] */
async function commit(changes, action) {
  const undone = sessions.push((await send({ ...sessions.now, ...changes }, action)).session);
  const kept = ` What you had undone (${counted(undone, "step")}) is kept: press Undo twice to reach it.`;
  if (undone > 0) find("#message").append(kept);
}

/** @param {Partial<Session>} changes @param {unknown} [action] */
function change(changes, action) {
  enqueue(() => commit(changes, action));
}

/** Undoes or redoes. @param {number} steps */
function travel(steps) {
  enqueue(async () => {
    if (!sessions.all[sessions.at + steps]) return;
    await send(sessions.all[sessions.at + steps]);
    sessions.at += steps;
  });
}

/** @param {string} text */
function say(text, failed = false) {
  fill(find("#message"), text).className = failed ? "crash" : "";
}

/** @param {Answer} answer */
function drawAnswer(answer) {
  const { trace, sides, message, unheld_deletes, record } = answer;
  say(message ?? (trace.length === 0 && !record ? WELCOME : ""));
  drawRecord(record);
  player ??= new Player(trace, sides);
  if (!player.element.isConnected) fill(find("#stage"), player.element);
  player.load(trace, sides, trace.length);
  fill(find("#figures"), ...drawFigures(answer));
  fill(find("#shortfall"), answer.shortfall);
  field("drain").disabled = !answer.can_drain;

  const focused = chips().findIndex((chip) => chip === document.activeElement);
  fill(find("#held"), ...drawHeld(answer, clickHeld));
  // So that Enter, pressed again and again, deletes one item after another.
  (chips()[focused] ?? (focused > 0 ? chips().at(-1) : null))?.focus({ preventScroll: true });
  const misuse = `${counted(unheld_deletes, "delete")} of an item that was not held. That can cost any filter a key.`;
  fill(find("#misuse"), unheld_deletes > 0 && misuse);
}

/** A file that the lab cannot run lies over the user's own work, which stays. @param {Opened | null} record */
function drawRecord(record) {
  find("main").classList.toggle("reading", record !== null);
  if (!record) return void fill(find("#exhibit"));
  const { subject, obstacle, exhibit } = record;
  fill(find("#record h2"), subject ?? "A case");
  const state = exhibit.finding ? "This is the record of a finding, and nothing is run." : "";
  const limit = obstacle ? `The lab cannot run its ops: ${obstacle}.` : "";
  fill(find("#record .hint"), `${state} ${limit}`);
  field("explore").hidden = obstacle !== null;
  fill(find("#exhibit"), unfold(drawExhibit(exhibit, subject ?? "Subject", true)));
}

function chips() {
  return [...find("#held").querySelectorAll("button")];
}

let putOff = 0;

/**
 * A double-click deletes one word. A third click shows that each was meant, and makes up for the second.
 * @param {string} word @param {number} place @param {number} clicks
 */
function clickHeld(word, place, clicks) {
  const deletes = clicks === 2 ? 0 : 1 + (clicks > 2 ? putOff : 0);
  putOff = Number(clicks === 2);
  for (let done = 0; done < deletes; done++) {
    enqueue(async () => {
      // A quick click may land on a word whose delete is on its way. It is for the one that moves up.
      const isHeld = shown?.held.some((item) => item.word === word);
      const meant = isHeld ? word : chips()[place]?.value;
      if (meant !== undefined) await commit({}, { op: ["remove", meant] });
    });
  }
}

for (const id of /** @type {const} */ (["m", "k"])) {
  const input = field(id);
  input.max = String(lab.limits[id]);
  input.oninput = () => (input.dataset.edited = input.value === input.dataset.shown ? "" : "yes");
  input.onchange = () => {
    delete input.dataset.edited;
    const [value, complaint] = [input.valueAsNumber, input.validationMessage];
    enqueue(async () => (complaint ? say(`${id}: ${complaint}`, true) : commit({ [id]: value })));
  };
}
field("bits").onchange = () => {
  const bits = Number(field("bits").value);
  enqueue(() => commit({ policy: { ...sessions.now.policy, bits }, set_aside: undefined }));
};
field("filter").onchange = () => change({}, { choose: field("filter").value });

// Enter presses a form's first submit button. That is the verb last pressed, which is marked.
const verbs = [...find("form").querySelectorAll("button")].filter((verb) => verb.value);
for (const pressed of verbs) {
  pressed.onclick = () => {
    verbs.forEach((verb) => (verb.type = verb === pressed ? "submit" : "button"));
    fill(find("#enter"), `Enter: ${pressed.textContent}`);
  };
}
find("form").onsubmit = (event) => {
  event.preventDefault();
  change({}, { op: [verbs.find((verb) => verb.type === "submit")?.value, field("word").value] });
  field("word").focus();
  field("word").select();
};
for (const action of ["flood", "drain", "fill", "explore"]) {
  field(action).onclick = () => change({}, action);
}
field("reset").onclick = () => change({ ops: [] });
field("close").onclick = () => change({ record: null });
field("take-over").onclick = () => change({ set_aside: undefined, ...sessions.other });
field("undo").onclick = () => travel(-1);
field("redo").onclick = () => travel(1);
field("open").onclick = () => field("file").click();
field("file").onchange = () => {
  const [file] = field("file").files ?? [];
  // Otherwise the same file could not be opened twice.
  field("file").value = "";
  const open = async () => {
    if (file.size > lab.limits.bytes) throw tooLarge();
    await commit({ record: null }, { open: { name: file.name, text: await file.text() } });
    player?.jump();
  };
  if (file) enqueue(() => open().catch((error) => say(`${file.name}: ${error.message}`, true)));
};
field("save").onclick = () =>
  enqueue(async () => {
    const { name, text } = sessions.now.record ?? { name: "case.json", text: shown?.file ?? "" };
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    Object.assign(el("a", ""), { href, download: name }).click();
    if (sessions.now.record) return;
    const command = el("code", "", `bloomcheck replay ${name} ${shown?.replay_args}`);
    fill(find("#message"), `Saved ${name}. To run it: `, command).className = "";
  });

// Ops that wait for the lab's answer are not stored yet.
window.addEventListener("beforeunload", (event) => {
  if (shown && find("main").ariaBusy === "true") event.preventDefault();
});

enqueue(async () => {
  await send(sessions.now).catch(async (error) => {
    // Another release may have stored it.
    sessions.push((await send(FRESH)).session);
    say(`The last session could not be restored: ${error.message}`, true);
  });
});
