// Saving a plot as SVG, and its figures as CSV.

/** @param {string} label @param {string} name of the file @param {function(): Blob} make */
function exportButton(label, name, make) {
  const save = () => {
    const href = URL.createObjectURL(make());
    element('a', {href, download: name.replace(/[^\w.=-]+/g, '-')}).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  };
  return element('button', {className: 'export', title: `Save as ${name}`, onclick: save}, label);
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
 * A plot that stands on its own: on white, under its title and above its legend.
 * @param {SVGElement} plot @param {string} title @param {{swatch: SVGElement, label: string}[]}
 *     legend
 */
function standaloneSvg(plot, title, legend) {
  const [width, height] = ['width', 'height'].map((name) => Number(plot.getAttribute(name)));
  const [margin, line] = [16, 18];
  const copy = plot.cloneNode(true);
  copy.querySelectorAll('[aria-label=tip]').forEach((tip) => tip.remove());
  copy.setAttribute('x', margin);
  copy.setAttribute('y', 2 * line);
  const entries = legend.map(
      ({swatch, label}, index) => svgElement(
          'g', {transform: `translate(${margin},${height + (index + 2) * line})`},
          swatch.cloneNode(true), svgElement('text', {x: 40, y: 11}, label)));
  const whole = svgElement(
      'svg', {
        'width': Math.max(width, 7 * title.length) + 2 * margin,
        'height': height + (legend.length + 3) * line,
        'color': '#000',
        'font-family': 'sans-serif',
        'font-size': 12,
      },
      svgElement('rect', {width: '100%', height: '100%', fill: '#fff'}),
      svgElement('text', {'x': margin, 'y': line + 4, 'font-weight': 'bold'}, title), copy,
      ...entries);
  const text = new XMLSerializer().serializeToString(whole).replace(/[\x00-\x08\x0b-\x1f]/g, ' ');
  return new Blob([text], {type: 'image/svg+xml'});
}
