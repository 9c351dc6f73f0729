// Saving a plot as SVG, and its figures as CSV.

const usedNames = new Map();

/** @param {string} title of a card @return {string} for its files, and no other card's */
function unusedName(title) {
  usedNames.set(title, (usedNames.get(title) ?? 0) + 1);
  return usedNames.get(title) > 1 ? `${title}-${usedNames.get(title)}` : title;
}

/** @param {string} label @param {string} name of the file @param {function(): Blob} make */
function exportButton(label, name, make) {
  const download = `${data.name}-${name}`.replace(/[^\w.=-]+/g, '-');
  const save = () => {
    const href = URL.createObjectURL(make());
    element('a', {href, download}).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  };
  return element(
      'button', {className: 'export', title: `Save as ${download}`, onclick: save}, label);
}

/** @param {string|number|undefined} value */
function csvField(value) {
  if (typeof value !== 'string') return value ?? '';
  // A spreadsheet would run such text as a formula.
  const text = value.replace(/[\x00-\x1f]/g, ' ').replace(/^\s*[=+@-]/, '\'$&');
  return /[,;"]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @param {string} name @param {function(): Object[]} rows @param {string} label */
function csvButton(name, rows, label = 'CSV') {
  return exportButton(label, `${name}.csv`, () => {
    const objects = rows();
    const keys = new Set();
    for (const row of objects) Object.keys(row).forEach((key) => keys.add(key));
    const lines = [[...keys], ...objects.map((row) => [...keys].map((key) => row[key]))];
    return new Blob(
        lines.map((fields) => fields.map(csvField).join(',') + '\n'), {type: 'text/csv'});
  });
}

/**
 * A plot that stands on its own: on white, under its headings and above its legend.
 * @param {SVGElement} plot
 * @param {string[]} headings
 * @param {{swatch: SVGElement, label: string}[]} legend
 */
function standaloneSvg(plot, headings, legend) {
  const [width, height] = ['width', 'height'].map((name) => Number(plot.getAttribute(name)));
  const [margin, line] = [16, 18];
  const top = (headings.length + 1) * line;
  const copy = plot.cloneNode(true);
  copy.querySelectorAll('[aria-label=tip]').forEach((tip) => tip.remove());
  copy.setAttribute('x', margin);
  copy.setAttribute('y', top);
  const entries = legend.map(
      ({swatch, label}, index) => svgElement(
          'g', {transform: `translate(${margin},${top + height + index * line})`},
          swatch.cloneNode(true), svgElement('text', {x: 40, y: 11}, label)));
  const whole = svgElement(
      'svg', {
        'width': Math.max(
                     width,
                     ...[...headings, ...legend.map(({label}) => label)].map(
                         (text) => 40 + 7 * text.length)) +
            2 * margin,
        'height': top + height + (legend.length + 1) * line,
        'color': '#000',
        'font-family': 'sans-serif',
        'font-size': 12,
      },
      svgElement('rect', {width: '100%', height: '100%', fill: '#fff'}),
      ...headings.map(
          (heading, index) => svgElement(
              'text', {
                'x': margin,
                'y': (index + 1) * line + 4,
                'font-weight': index === 0 ? 'bold' : 'normal'
              },
              heading)),
      copy, ...entries);
  const text = new XMLSerializer().serializeToString(whole).replace(/[\x00-\x08\x0b-\x1f]/g, ' ');
  return new Blob([text], {type: 'image/svg+xml'});
}
