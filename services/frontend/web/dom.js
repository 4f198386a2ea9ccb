/** @typedef {Node | string | null | undefined | false} Child */

/**
 * Children that are strings become text, never markup.
 * @param {string} kind a tag with its classes, such as "p.soft"
 * @param {...Child} children
 */
export function element(kind, ...children) {
  const [tag, ...classes] = kind.split(".").filter(Boolean);
  const made = document.createElement(tag);
  made.classList.add(...classes);
  return fill(made, ...children);
}

/**
 * Replaces the children. A link that had the focus keeps it.
 * @param {HTMLElement} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) && document.activeElement?.getAttribute("href");
  parent.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  if (focused) [...parent.querySelectorAll("a")].find((each) => each.getAttribute("href") === focused)?.focus();
  return parent;
}

/** @param {string} selector */
export const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {string | undefined} url @returns {url is string} */
export const isWebUrl = (url) => /^https?:\/\//i.test(url ?? "");

/** @param {string | undefined} url @param {string} text @param {string} kind */
export function linkOrText(url, text, kind = "a") {
  if (!isWebUrl(url)) return text;
  return Object.assign(element(kind, text), { href: url, target: "_blank", rel: "noopener noreferrer" });
}

/** @param {number} share from 0 to 1 @param {string} tone */
export function bar(share, tone) {
  const made = element(`div.bar.${tone}`, element("span"));
  made.style.setProperty("--share", String(Math.min(share, 1)));
  made.ariaHidden = "true";
  return made;
}
