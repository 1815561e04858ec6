// The lab's settings: the width, the shape, and the filter beside the oracle.

/** @import {Lab, Session} from "./types.js" */
import { counted, el, field, fill } from "./dom.js";

/** @param {Lab} lab @param {Session} session */
export function drawSettings(lab, { m, k, policy, set_aside, filter }) {
  const taken = lab.builtins.find((builtin) => builtin.name === filter)?.widths ?? lab.widths;
  const widths = [...new Set([...lab.widths, policy.bits])].map((bits) => {
    const disabled = bits !== policy.bits && !taken.includes(bits);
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
  const hasRulesAside = Object.entries(set_aside ?? {}).some(
    ([rule, value]) => rule !== "bits" && value !== policy[rule],
  );
  fill(
    field("filter"),
    new Option("The contract", "contract"),
    new Option("The textbook filter", "textbook"),
    (filter === "policy" || hasRulesAside) && new Option("The case’s policy", "policy"),
    group("Correct built-ins", false),
    group("Faulty built-ins", true),
  );
  for (const [id, value] of Object.entries({ m, k, bits: policy.bits, filter })) {
    // A number that is being typed stays.
    const { dataset } = field(id);
    if (!dataset.edited) field(id).value = dataset.shown = String(value);
  }
}
