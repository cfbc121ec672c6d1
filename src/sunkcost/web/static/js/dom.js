// Building the page. Text always goes in as text, never as markup.

/** A failure whose message is a sentence for the player. */
export class Refusal extends Error {
  name = "Refusal";
  message = sentence(this.message);
}

/** A refusal's message. Any other error goes on its way. */
export function causeOf(error) {
  if (error.name !== "Refusal") throw error;
  return error.message;
}

/** An element from "tag.class", then its attributes and listeners if any, then its children. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  const settings = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(settings)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), reported(value));
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else setAttribute(element, name, value);
  }
  return fill(element, rest);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export function setAttribute(element, name, value) {
  if (value === false || value == null) element.removeAttribute(name);
  else if (element.getAttribute(name) !== String(value))
    element.setAttribute(name, value === true ? "" : value);
}

/** A button that is busy until its action is done. Unlike a disabled one, it keeps the focus when `enable` turns it off. */
export function button(label, action, settings = {}) {
  const control = h("button", { type: "button", onclick, ...settings }, label);
  async function onclick() {
    if (!isEnabled(control)) return;
    control.ariaBusy = true;
    try {
      await action();
    } finally {
      control.ariaBusy = null;
    }
  }
  return control;
}

const isEnabled = (control) => !control.hasAttribute("aria-disabled");
export const enable = (control, on) => setAttribute(control, "aria-disabled", !on && "true");

export const note = (...words) => h("p.note", ...words);
export const problemLine = (cause) => h("p.problem", { role: "alert" }, cause);

/** `label` names it for screen readers. */
export const card = (label, ...parts) => h("section.card", { "aria-label": label }, parts);

/** Fill a menu from [value, text] pairs. A `chosen` value that is not on offer is shown as `absent`. */
export function offer(menu, pairs, chosen = pairs[0][0], absent = `${chosen} (not available)`) {
  const all = pairs.some(([value]) => value === chosen) ? pairs : [[chosen, absent, true], ...pairs];
  const options = all.map(([value, text, disabled]) => h("option", { value, disabled }, text));
  // Filling it anew would close a menu that is open.
  const same = options.length === menu.length && options.every((option, i) => option.isEqualNode(menu[i]));
  if (!same) fill(menu, options);
  menu.value = chosen;
  return menu;
}

export const select = (pairs, chosen, settings = {}) => offer(h("select", settings), pairs, chosen);

export function field(label, control) {
  control.setAttribute("aria-label", label);
  return h("label", label, control);
}

/** A form in a modal dialog. It stays open, showing the cause, if `submit` throws. Closing it ends its signal. */
export function dialog(title, action, content, submit, cause = "") {
  const [problem, send] = [problemLine(cause), h("button.primary", action)];
  const closing = new AbortController();
  const onsubmit = async (event) => {
    event.preventDefault();
    if (!isEnabled(send)) return;
    enable(send, false);
    try {
      await submit(closing.signal);
      box.close();
    } catch (error) {
      problem.textContent = error.message;
    }
    enable(send, true);
  };
  const cancel = button("Cancel", () => box.close());
  const form = h("form.stack", { onsubmit }, h("h2", title), content, problem, h(".row", cancel, send));
  const box = h("dialog", { "aria-label": title, onclose: () => (closing.abort(), box.remove()) }, form);
  document.body.append(box);
  box.showModal();
  return box;
}

let toastTimer;
/** A message at the foot of the window. Without `milliseconds` it stays until the player's next action. */
export function toast(text, milliseconds) {
  const box = document.querySelector("#toast");
  if (box.textContent !== text) box.textContent = text;
  clearTimeout(toastTimer);
  if (milliseconds !== undefined) toastTimer = setTimeout(() => toast(""), milliseconds);
}

/** Replace an element's content only if its text differs, so that a screen reader does not repeat it. */
export function announce(element, ...children) {
  const fresh = h("", children);
  if (element.textContent !== fresh.textContent) fill(element, [...fresh.childNodes]);
}

/** Wrap an action so that its failure is shown. A request that we dropped ourselves is no failure. */
export const reported =
  (action) =>
  async (...given) => {
    try {
      await action(...given);
    } catch (error) {
      if (error.name === "AbortError") return;
      toast(error.message);
      if (error.name !== "Refusal") throw error;
    }
  };

export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    toast(`${what} copied.`, 4000);
  } catch {
    // A page that a phone reaches over plain HTTP has no clipboard.
    const box = h("textarea", { rows: 6, readonly: true, onfocus: () => box.select() }, text);
    dialog("Copy this", "Done", field(what, box), () => {});
  }
}

/** Storage that a private window may refuse. */
export const memory = {
  get(key) {
    try {
      return JSON.parse(localStorage.getItem(`sunkcost.${key}`));
    } catch {
      return null;
    }
  },
  set(key, value) {
    try {
      localStorage.setItem(`sunkcost.${key}`, JSON.stringify(value));
    } catch {
      // The address still holds the game.
    }
  },
};

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const sentence = (text) => capital(text).replace(/([^.?])$/, "$1.");
export const percent = (chance) => `${(100 * chance).toFixed(1)}%`;
export const reveal = (element) => element.scrollIntoView({ block: "nearest" });
export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
