// Builds elements and puts them on the page. Strings only ever become text nodes and attribute
// values, so a name from the network cannot become markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value != null) {
      element.setAttribute(name, value === true ? '' : value);
    }
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child !== false && child != null);

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** Changes only what differs, so that focus, selected text and scrolling survive each refresh. */
export function show(parent, ...children) {
  const wanted = present(children).map((child) => (child instanceof Node ? child : new Text(child)));
  wanted.forEach((node, index) => {
    const old = parent.childNodes[index];
    if (!old) {
      parent.append(node);
    } else if (old.nodeName !== node.nodeName) {
      old.replaceWith(node);
    } else if (!old.isEqualNode(node)) {
      copy(node, old);
    }
  });
  while (parent.childNodes.length > wanted.length) {
    parent.lastChild.remove();
  }
}

function copy(from, to) {
  if (from instanceof Text) {
    to.data = from.data;
    return;
  }
  to.getAttributeNames().filter((name) => !from.hasAttribute(name)).forEach((name) => to.removeAttribute(name));
  from.getAttributeNames().forEach((name) => to.setAttribute(name, from.getAttribute(name)));
  show(to, ...from.childNodes);
}
