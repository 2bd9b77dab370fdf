// Views describe the page with `h`, and `render` changes only what differs. Elements outlive updates, so the focus,
// half-typed text and running animations do too. Strings only ever become text nodes.

const SVG = "http://www.w3.org/2000/svg";
const LIVE_PROPERTIES = new Set(["value", "checked"]);

/**
 * `h("button.big", {onclick}, "Go")`. Beside attributes and `on…` handlers, the optional properties are `key` (tells
 * the items of a list apart), `style` (an object), `class` (a string or a list) and `created` (is given the element).
 * A child that is null or false keeps its place, so that its siblings are not mistaken for each other.
 */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const props = isProps(children[0]) ? { ...children.shift() } : {};
  props.class = [...classes, props.class].flat().filter(Boolean).join(" ") || null;
  return { isNode: true, tag: tag || "div", props, children: named(children) };
}

export function render(parent, ...children) {
  const created = [];
  const focused = document.activeElement;
  parent.drawn = patchChildren(parent, parent.drawn ?? [], named(children), created);
  // Moving an element within its list drops its focus.
  if (focused?.isConnected && document.activeElement === document.body) focused.focus({ preventScroll: true });
  for (const { props, element } of created) props.created(element);
}

function isProps(value) {
  return value?.constructor === Object && !value.isNode;
}

function named(children, prefix = "") {
  return children.flatMap((child, index) => {
    if (Array.isArray(child)) return named(child, `${prefix}${index}.`);
    if (child == null || child === false || child === "") return [];
    const node = child.isNode ? child : { text: String(child) };
    const place = node.props?.key == null ? index : `#${node.props.key}`;
    return [{ ...node, name: `${prefix}${place}:${node.tag}` }];
  });
}

function patchChildren(parent, before, after, created) {
  const unused = new Set(before);
  const byName = new Map(before.map((node) => [node.name, node]));
  const pairs = after.map((node) => {
    const old = byName.get(node.name);
    return [node, unused.delete(old) ? old : null];
  });
  for (const node of unused) node.element.remove();
  let next = parent.firstChild;
  return pairs.map(([node, old]) => {
    const element = old?.element ?? create(node, parent);
    if (element === next) next = next.nextSibling;
    else parent.insertBefore(element, next);
    return patch({ ...node, element }, old, created);
  });
}

function create({ tag }, parent) {
  if (!tag) return document.createTextNode("");
  return tag === "svg" || parent.namespaceURI === SVG
    ? document.createElementNS(SVG, tag)
    : document.createElement(tag);
}

function patch(node, old, created) {
  const { element, props } = node;
  if (!node.tag) {
    if (node.text !== old?.text) element.data = node.text;
    return node;
  }
  node.children = patchChildren(element, old?.children ?? [], node.children, created);
  for (const name of Object.keys({ ...old?.props, ...props })) {
    if (props[name] !== old?.props[name]) setProperty(element, name, props[name], old?.props[name]);
  }
  if (!old && props.created) created.push(node);
  return node;
}

function setProperty(element, name, value, before) {
  if (name === "key" || name === "created") return;
  if (name.startsWith("on")) listen(element, name.slice(2), value);
  else if (name === "style") setStyle(element, value ?? {}, before ?? {});
  else if (LIVE_PROPERTIES.has(name)) {
    if (element[name] !== value) element[name] = value ?? ""; // assigning the same text would move the caret
  } else if (value == null || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
  else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
}

// Avoids the on… properties: a handler that returns false would cancel its event, and some events have no property.
function listen(element, type, handler) {
  element.handlers ??= {};
  if (!(type in element.handlers)) element.addEventListener(type, (event) => element.handlers[type]?.(event));
  element.handlers[type] = handler || null;
}

// A strict Content-Security-Policy forbids the style attribute, but allows `style.setProperty`.
function setStyle(element, style, before) {
  for (const name of Object.keys({ ...before, ...style })) {
    if (style[name] !== before[name]) element.style.setProperty(name, style[name] ?? "");
  }
}
