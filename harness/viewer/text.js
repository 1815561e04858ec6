// Users' text. It only ever becomes text nodes, and all of a key can be seen.

// `view/names.rs` puts each text key between these isolates.
const KEY = /\u2068([^\u2069]*)\u2069/;
const KEY_OR_CODE = /(\u2068[^\u2069]*\u2069|`(?:\u2068[^\u2069]*\u2069|[^`\n\u2068])+`)/;

/** @param {string} text @returns {(Node | string)[]} */
export function withKeys(text) {
  return text.split(KEY).map((part, index) => (index % 2 ? literal(part) : part));
}

/** Sets what stands between backticks as code. @param {string} text */
export function withCode(text) {
  return text.split(KEY_OR_CODE).map((part, index) => {
    return index % 2 && part[0] === "`" ? node("code", "", withKeys(part.slice(1, -1))) : part;
  });
}

/** Keeps right-to-left text in quotes from reordering the code round it. @param {string} code */
export function withStrings(code) {
  const parts = code.split(/("(?:[^"\\]|\\.)*"|'[^']*')/);
  return parts.map((part, index) => (index % 2 ? node("bdi", "", [part]) : part));
}

/** @param {string} key */
function literal(key) {
  const visible = key
    .replace(/\p{Default_Ignorable_Code_Point}|\u2800/gu, codePoint)
    // A letter and its accent look like the one character that has both, which is another key.
    .replace(/\P{M}\p{M}+/gu, (letter) =>
      letter.normalize().length < letter.length ? letter.replace(/\p{M}/gu, codePoint) : letter,
    );
  const parts = visible.split(/( |…\([\d,]+ more\)…)/).map((part, index) => {
    return index % 2 ? node("span", part === " " ? "space" : "gap", [part]) : part;
  });
  return node("bdi", "literal", parts);
}

/** @param {string} character */
function codePoint(character) {
  return `\\u{${character.codePointAt(0)?.toString(16)}}`;
}

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
function node(tag, className, children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}
