// Cards of plots. A page may hold thousands, so each is drawn when it comes into view.

/** @type {Map<HTMLElement, function()>} */
const painters = new Map();

/** @param {HTMLElement} card */
function paint(card) {
  card.classList.remove('waiting');
  painters.get(card)();
}

const watcher = new IntersectionObserver((entries) => {
  for (const {target, isIntersecting} of entries) {
    if (isIntersecting && target.classList.contains('waiting')) paint(target);
  }
}, {rootMargin: '800px'});

addEventListener('beforeprint', () => document.querySelectorAll('.waiting').forEach(paint));

let paintedWidth = innerWidth;
addEventListener('resize', () => {
  if (innerWidth === paintedWidth || matchMedia('print').matches) return;
  paintedWidth = innerWidth;
  for (const card of painters.keys()) {
    card.classList.add('waiting');
    watcher.unobserve(card);
    watcher.observe(card);
  }
});

/**
 * @typedef {Object} Panel
 * @property {string} name
 * @property {string} caption
 * @property {function(number): SVGElement} draw for a width
 */

/**
 * What a kind of plot adds to a card.
 * @typedef {Object} Content
 * @property {function(): Panel[]} panels
 * @property {function(): Object[]} rows for CSV
 * @property {string[]} libraries
 * @property {(function(): Object[])=} legend for a saved plot
 * @property {Node=} above
 * @property {boolean=} isWide for one panel across the card
 */

/** @param {HTMLElement} card @param {Content} content */
function addPlots(card, {panels, rows, libraries, legend = () => [], above = '', isWide = false}) {
  const title = card.querySelector('h3').textContent;
  const name = unusedName(title);
  const table = card.querySelector('.table');
  const grid = element('div', {className: isWide ? 'panels wide' : 'panels'});
  table.open = false;
  table.classList.add('folded');
  table.before(above, grid);
  card.querySelector('.bar').append(csvButton(name, rows));
  card.classList.add('waiting');
  painters.set(card, () => {
    const shown = panels();
    grid.classList.toggle('three', shown.length === 3);
    const columns = getComputedStyle(grid).gridTemplateColumns.split(' ');
    const width = Math.floor(parseFloat(columns[0])) || 480;
    grid.replaceChildren(...shown.map((panel) => {
      const plot = panel.draw(width);
      plot.setAttribute('role', 'img');
      plot.setAttribute('aria-label', `${title}: ${panel.name.toLowerCase()}`);
      const headings = [
        title, card.querySelector(':scope > p')?.textContent, `${panel.name}: ${panel.caption}`,
        ...new Set(libraries)
      ];
      const caption = element(
          'figcaption', {className: 'bar'},
          element('span', {}, element('b', {}, panel.name), ' ', panel.caption),
          exportButton(
              'SVG', `${name}-${panel.name.toLowerCase()}.svg`,
              () => standaloneSvg(plot, headings.filter(Boolean), legend())));
      return element('figure', {}, caption, plot);
    }));
  });
  watcher.observe(card);
}

/** Round values on a logarithmic axis. @param {number[]} domain */
function logTicks([low, high]) {
  const decades = Math.log10(high / low);
  const inside = (values) => values.filter((value) => value >= low && value <= high);
  if (decades < 0.6) {
    const power = 10 ** Math.floor(Math.log10((high - low) / 3));
    const step = power * [5, 2, 1].find((factor) => power * factor <= (high - low) / 3 * 1.001);
    return inside(Array.from({length: 12}, (_, i) => (Math.floor(low / step) + i) * step));
  }
  const ticks = [];
  for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; ++power) {
    ticks.push(...(decades < 2.5 ? [1, 2, 5] : [1]).map((factor) => factor * 10 ** power));
  }
  return inside(ticks);
}

/** @param {number[]} values @param {function(number): string} tickFormat */
function logScale(values, tickFormat) {
  const [least, most] = extent(values);
  // A span of at least a half keeps noise from looking like a trend.
  const room = Math.max(1.08, Math.sqrt(1.5 * least / most));
  const domain = [least / room, most * room];
  return {
    type: 'log',
    domain,
    ticks: logTicks(domain),
    tickFormat,
    grid: true,
    label: null,
    tickSize: 0
  };
}

/**
 * Plot would label only the powers of ten of a logarithmic scale. @param {function}
 * axis @param {Object} scale
 */
const axisOf = (axis, {ticks, tickFormat, tickSize, label}) =>
    axis({ticks, text: tickFormat, tickSize, label, labelAnchor: 'center', labelArrow: 'none'});

const plotStyle = {
  fontSize: '11px'
};
const tipStyle = {
  title: 'tip',
  fontSize: 12,
  lineWidth: 26,
  lineHeight: 1.25
};
