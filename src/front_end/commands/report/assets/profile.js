// An application's profile: its time by call and size, and its bytes by pair of ranks.

/** @param {number} bytes */
function amountText(bytes) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${Number((bytes / 1024 ** power).toPrecision(3))} ${
          ['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
}

/** @param {{label: string, share: number}[]} bars @param {number} width */
function drawShares(bars, width) {
  const percent = (bar) => `${(100 * bar.share).toFixed(1)}%`;
  return Plot.plot({
    width,
    height: 16 + 20 * bars.length,
    marginLeft: Math.min(width / 2, 16 + 6.2 * Math.max(...bars.map((bar) => bar.label.length))),
    marginRight: 48,
    marginTop: 6,
    marginBottom: 6,
    style: plotStyle,
    x: {axis: null},
    y: {type: 'band', domain: bars.map((bar) => bar.label), label: null, tickSize: 0},
    marks: [
      Plot.ruleY(
          bars,
          {x1: 0, x2: 'share', y: 'label', stroke: Plot.interpolateViridis(0.35), strokeWidth: 14}),
      Plot.text(bars, {x: 'share', y: 'label', text: percent, textAnchor: 'start', dx: 4}),
    ],
  });
}

/** @param {Object} profile @return {Content} */
function callsContent({calls, library}) {
  const mostBars = 15;
  const panel = (name, caption, labelOf) => {
    const shares = new Map();
    for (const each of calls)
      shares.set(labelOf(each), (shares.get(labelOf(each)) ?? 0) + each.share);
    const bars =
        [...shares].map(([label, share]) => ({label, share})).sort((a, b) => b.share - a.share);
    return {name, caption, draw: (width) => drawShares(bars.slice(0, mostBars), width)};
  };
  return {
    panels: () =>
        [panel('Calls', 'their share of the time', ({call}) => call),
         panel(
             'Sizes', 'the same by call and mean size',
             ({call, size}) => size > 0 ? `${call} ${amountText(size)}` : call),
  ],
    rows: () => calls,
    libraries: [library],
  };
}

/**
 * @param {Object} traffic @param {string} part @param {function(number): string}
 *     text @param {number} width
 */
function drawTraffic({pairs, ranks, block}, part, text, width) {
  const cells = pairs.filter((pair) => pair[part] > 0);
  const [least, most] = cells.length > 0 ? extent(cells.map((cell) => cell[part])) : [1, 2];
  const domain = [Math.min(least, most / 2), most];
  const starts = Array.from({length: Math.ceil(ranks / block)}, (_, index) => index * block);
  const ticks = starts.filter((_, index) => index % Math.ceil(starts.length / 8) === 0);
  const scale = (label) => ({
    type: 'band',
    domain: starts,
    ticks,
    tickFormat: String,
    tickSize: 0,
    round: false,
    label,
    labelOffset: 30
  });
  const place = {x: 'to', y: 'from'};
  const tip = (cell) =>
      `${cell.from} to ${cell.to}\n${cell.count} messages\n${amountText(cell.bytes)}`;
  const side = Math.min(width, 460);
  const plot = Plot.plot({
    width: side,
    height: side + 16,
    marginLeft: 46,
    marginTop: 6,
    marginBottom: 62,
    padding: 0,
    style: plotStyle,
    x: scale('to rank'),
    y: scale('from rank'),
    color: {type: 'identity'},
    marks: [
      Plot.cell(
          cells,
          {...place, fill: (cell) => Plot.interpolateViridis(shadeScale(domain)(cell[part]))}),
      Plot.tip(cells, Plot.pointer({...place, ...tipStyle, title: tip})),
    ],
  });
  return addColourKey(plot, domain.map(text), Plot.interpolateViridis);
}

/** @param {Object} traffic @return {Content} */
function trafficContent(traffic) {
  const panel = (name, part, text) => ({
    name,
    caption: 'in the whole run',
    draw: (width) => drawTraffic(traffic, part, text, width)
  });
  return {
    panels: () =>
        [panel('Bytes', 'bytes', amountText),
         panel('Messages', 'count', (count) => String(Math.round(count)))],
    rows: () => traffic.pairs,
    libraries: [traffic.library],
  };
}
