// rma.many by size and count, with issuing and closing apart.

/**
 * Viridis on a logarithmic scale: its lightness alone tells the value, in any eyes and in grey.
 * @param {number[]} domain @return {function(number): number} from 0 to 1
 */
function shadeScale([least, most]) {
  return (value) => Math.min(1, Math.max(0, Math.log(value / least) / Math.log(most / least)));
}

/**
 * A key to the colours, at the foot of a plot.
 * @param {SVGElement} plot
 * @param {string[]} ends their labels
 * @param {function(number): string} colourAt from 0 to 1
 */
function addColourKey(plot, ends, colourAt) {
  const [width, height] = ['width', 'height'].map((name) => Number(plot.getAttribute(name)));
  const [steps, step] = [24, 5];
  const start = (width - steps * step) / 2;
  const key = svgElement('g', {transform: `translate(${start},${height - 14})`});
  for (let index = 0; index < steps; ++index) {
    key.append(svgElement(
        'rect',
        {x: index * step, width: step + 0.5, height: 10, fill: colourAt(index / (steps - 1))}));
  }
  key.append(
      svgElement('text', {'x': -6, 'y': 9, 'text-anchor': 'end'}, ends[0]),
      svgElement('text', {'x': steps * step + 6, 'y': 9, 'text-anchor': 'start'}, ends[1]));
  plot.append(key);
  return plot;
}

/** @param {Object[]} cells @param {string} part @param {number[]} domain @param {number} width */
function drawHeat(cells, part, domain, width) {
  const shade = (cell) => shadeScale(domain)(cell[part]);
  const [sizes, counts] = ['size', 'count'].map(
      (axis) => [...new Set(cells.map((cell) => cell[axis]))].sort((a, b) => a - b));
  const rowHeight = Math.min(22, 660 / counts.length);
  const every = (values, room) =>
      values.filter((_, index) => index % Math.ceil(values.length / room) === 0);
  const place = {x: 'size', y: 'count'};
  const tip = (cell) => `${bytesText(cell.size)} × ${cell.count}\nissue ${
      timeText(cell.issue)} each\nsync ${timeText(cell.sync)} each`;
  const plot = Plot.plot({
    width,
    height: 72 + rowHeight * counts.length,
    marginLeft: 62,
    marginTop: 6,
    marginBottom: 62,
    padding: 0.04,
    style: plotStyle,
    x: {
      type: 'band',
      domain: sizes,
      ticks: every(sizes, width / 70),
      tickFormat: bytesText,
      tickSize: 0,
      labelOffset: 32,
      round: false
    },
    y: {
      type: 'band',
      domain: counts,
      ticks: every(counts, 30),
      tickFormat: String,
      tickSize: 0,
      round: false
    },
    color: {type: 'identity'},
    marks: [
      Plot.cell(cells, {...place, fill: (cell) => Plot.interpolateViridis(shade(cell))}),
      (width - 62) / sizes.length > 46 && rowHeight > 14 ? Plot.text(cells, {
        ...place,
        text: (cell) => timeText(cell[part]),
        fill: (cell) => shade(cell) > 0.55 ? '#000' : '#fff'
      }) :
                                                           null,
      Plot.tip(cells, Plot.pointer({...place, ...tipStyle, title: tip})),
    ],
  });
  return addColourKey(plot, domain.map(timeText), Plot.interpolateViridis);
}

const heatExtent =
    extent(data.plots.filter(Boolean)
               .flatMap(({cells = []}) => cells.flatMap((cell) => [cell.issue, cell.sync]))
               .filter((seconds) => seconds > 0));

/** @param {Object} map @return {Content} */
function heatContent({side, cells}) {
  const domain = [heatExtent[0], Math.max(heatExtent[1], 2 * heatExtent[0])];
  const {label, library} = data.sides[side];
  const panel = (name, part, caption) =>
      ({name, caption, draw: (width) => drawHeat(cells, part, domain, width)});
  return {
    panels: () =>
        [panel('Issue', 'issue', 'the calls that start the operations'),
         panel('Sync', 'sync', 'closing the epoch')],
    rows: () => cells.map(({size, count, issue, sync}) => ({
                            variant: label,
                            size,
                            count,
                            issue_per_op_s: issue,
                            sync_per_op_s: sync,
                            issue_share: Number(figure(issue / (issue + sync)))
                          })),
    libraries: [library],
  };
}
