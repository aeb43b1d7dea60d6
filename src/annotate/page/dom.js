// Builds elements. Text only ever enters the page as text nodes, so none of it is markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} properties Or just its class.
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, properties, ...children) {
  const element = document.createElement(tag);
  fill(element, ...children);
  return Object.assign(
    element,
    typeof properties === "string" ? { className: properties } : properties,
  );
}

/**
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no #${id}`);
  return element;
}

/** A backtick that opens a template string inside quoted code: f(`a`) or sql`a`, but not `a`s. */
const INNER = /(?<=[\s([{=,:+`])`(?![\s.,;:)]|$)|`(?!(?:s|e?d|ing)\b)(?=[\w$])/.source;
/** Code between runs of backticks, as in Markdown; or between two, with template strings inside. */
const CODE = new RegExp(
  `(?<!\`)(?:(\`{2,})(?!\`|\\$\\{)([^]*?[^\`])\\1(?!\`)|` +
    `\`((?:[^\`\\n]|(?:${INNER})[^\`\\n]*\`)+?)(?!${INNER})\`)`,
  "g",
);

/**
 * Text in which `quoted` runs are set as code.
 * @param {string} text
 */
export function prose(text) {
  const parts = [];
  let end = 0;
  for (const match of text.matchAll(CODE)) {
    const code = match[3] ?? match[2]?.replace(/^\w*\n/, "").trim();
    parts.push(text.slice(end, match.index), el("code", {}, code));
    end = match.index + match[0].length;
  }
  return [...parts, text.slice(end)];
}

/**
 * Shows the text in a box that is hidden while there is none.
 * @param {string} id
 * @param {string} text
 */
export function notify(id, text) {
  Object.assign(byId(id, HTMLElement), { textContent: text, hidden: !text });
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
