// Elements and figures. Text from the data only ever becomes text nodes.

const data = JSON.parse(document.getElementById('data').textContent);

/** @param {string} tag @param {Object} properties @param {...(Node|string|false)} children */
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

/** @param {string} tag @param {Object} attributes @param {...(Node|string)} children */
function svgElement(tag, attributes, ...children) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** @param {number} value */
const figure = (value) => String(Number(value.toPrecision(3)));

/** @param {number} value @param {string[]} units each a thousand times the one before */
function scaled(value, units) {
  let unit = 0;
  for (; value >= 999.5 && unit + 1 < units.length; ++unit) value /= 1000;
  return `${figure(value)} ${units[unit]}`;
}

/** @param {number} seconds */
const timeText = (seconds) => scaled(seconds * 1e9, ['ns', 'µs', 'ms', 's']);

/** @param {number} bytesPerSecond */
const rateText = (bytesPerSecond) =>
    scaled(bytesPerSecond, ['B/s', 'kB/s', 'MB/s', 'GB/s', 'TB/s']);

/** @param {number} bytes */
function bytesText(bytes) {
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];
  let unit = 0;
  for (; bytes >= 1024 && bytes % 1024 === 0 && unit + 1 < units.length; ++unit) bytes /= 1024;
  return `${bytes} ${units[unit]}`;
}

/** @param {string} text @param {number} most */
const shortened = (text, most) => text.length > most ? text.slice(0, most - 1) + '…' : text;

/** @param {number[]} values @return {number[]} the least and the largest */
const extent = (values) => values.reduce(
    ([least, most], value) => [Math.min(least, value), Math.max(most, value)],
    [Infinity, -Infinity]);
