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

/** What tells a link or control from its neighbours when it is drawn again. @param {Element | null} control */
const identityOf = (control) => control && (control.getAttribute("href") ?? control.getAttribute("data-key"));

/**
 * Replaces the children. A link or keyed control that had the focus keeps it.
 * @param {HTMLElement} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) && identityOf(document.activeElement);
  parent.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  if (!focused) return parent;
  const controls = /** @type {HTMLElement[]} */ ([...parent.querySelectorAll("a, [data-key]")]);
  controls.find((each) => identityOf(each) === focused)?.focus({ preventScroll: true });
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

/** @param {string} kind such as "button.quiet" @param {string} text @param {() => void} onclick */
export function button(kind, text, onclick) {
  const made = Object.assign(element(kind, text), { type: "button", onclick });
  made.dataset.key = text;
  return made;
}

/** Nothing without a web address. It removes itself if it cannot be loaded. @param {string | undefined} url */
export function picture(url) {
  if (!isWebUrl(url)) return null;
  const image = Object.assign(new Image(), { loading: "lazy", alt: "", src: url });
  image.onerror = () => image.remove();
  return image;
}

/** @param {number} share from 0 to 1 @param {string} tone */
export function bar(share, tone) {
  const made = element(`div.bar.${tone}`, element("span"));
  made.style.setProperty("--share", String(Math.min(share, 1)));
  made.ariaHidden = "true";
  return made;
}
