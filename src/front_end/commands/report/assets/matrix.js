// A scan's links, host by host. A million cells are too many for SVG, so they are an image.

const mostPixels = 4096;
const mostOutlined = 200;
const mostLabelled = 8;
const faultColour = '#e5261f';

/** Healthy links are blue, however far, so that only faults are red. @param {number} share */
const blueAt = (share) => '#' +
    [[205, 28], [227, 84], [246, 156]]
        .map(([near, far]) => Math.round(near + share * (far - near)).toString(16).padStart(2, '0'))
        .join('');

/**
 * @param {Object} scan
 * @return {{a: Uint32Array, b: Uint32Array, latency: Float64Array, rate: Float64Array}} ascending
 */
function linksOf({hosts, links, suspects}) {
  const suspected = new Set(suspects.map(({hosts: [a, b = a]}) => a * hosts.length + b));
  const has = (a, b) => suspected.has(a * hosts.length + b);
  const count = links.length / 3;
  const all = {
    a: new Uint32Array(count),
    b: new Uint32Array(count),
    latency: new Float64Array(count),
    rate: new Float64Array(count),
    isSuspect: (index) => has(all.a[index], all.b[index]) || has(all.a[index], all.a[index]) ||
        has(all.b[index], all.b[index]),
  };
  for (let index = 0, place = 0; index < count; ++index) {
    place += links[3 * index];
    all.a[index] = Math.floor(place / hosts.length);
    all.b[index] = place % hosts.length;
    all.latency[index] = links[3 * index + 1] / 1e9;
    all.rate[index] = links[3 * index + 2] * 1e6;
  }
  return all;
}

/** @param {Object} scan @param {Object} links @param {number} row @param {number} column */
function linkText(scan, links, row, column) {
  const [a, b] = [Math.min(row, column), Math.max(row, column)];
  let low = 0;
  for (let high = links.a.length; low < high;) {
    const middle = (low + high) >>> 1;
    if ((links.a[middle] - a || links.b[middle] - b) < 0) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  const failure = scan.failures.find((each) => each[0] === a && each[1] === b);
  const isMeasured = links.a[low] === a && links.b[low] === b;
  const figures = isMeasured ? `${timeText(links.latency[low])}, ${rateText(links.rate[low])}` :
                               failure?.[2] ?? 'not measured';
  return `${scan.hosts[row]} – ${scan.hosts[column]}: ${figures}`;
}

/**
 * Where a pixel has several links, the worst shows.
 * @param {Object} scan @param {Object} links @param {function(number): number} badness of a link,
 *     from 0 to 1
 */
function matrixImage(scan, links, badness) {
  const side = Math.min(scan.hosts.length, mostPixels);
  const pixelOf = (host) => Math.floor(host * side / scan.hosts.length);
  const palette = [
    '#000000', ...Array.from({length: 254}, (_, level) => blueAt(level / 253)), faultColour
  ].map((colour) => [1, 3, 5].map((start) => parseInt(colour.slice(start, start + 2), 16)));
  const levels = new Uint8Array(side * side);
  const mark = (a, b, level) => {
    const [x, y] = [pixelOf(a), pixelOf(b)];
    levels[x * side + y] = levels[y * side + x] = Math.max(levels[x * side + y], level);
  };
  links.a.forEach(
      (a, index) => mark(
          a, links.b[index], links.isSuspect(index) ? 255 : 1 + Math.round(253 * badness(index))));
  for (const [a, b] of scan.failures) mark(a, b, 255);

  const image = new ImageData(side, side);
  levels.forEach((level, pixel) => {
    for (let channel = 0; channel < 3; ++channel)
      image.data[4 * pixel + channel] = palette[level][channel];
    image.data[4 * pixel + 3] = level > 0 ? 255 : 0;
  });
  const canvas = element('canvas', {width: side, height: side});
  canvas.getContext('2d').putImageData(image, 0, 0);
  return canvas.toDataURL();
}

/**
 * Text that can be read over any cell. @param {string} text @param {number} x @param {number}
 * y @param {number} width of the plot
 */
function matrixLabel(text, x, y, width) {
  const length = 6.2 * text.length + 10;
  const left = Math.max(0, Math.min(x - length / 2, width - length));
  return svgElement(
      'g', {transform: `translate(${left},${y})`, 'pointer-events': 'none'},
      svgElement('rect', {width: length, height: 18, rx: 3, fill: '#fff', stroke: '#586270'}),
      svgElement('text', {x: 5, y: 13, fill: '#000'}, text));
}

/** @param {Object} scan @param {Object} links @param {string} measure @param {number} width */
function drawMatrix(scan, links, measure, width) {
  const isRate = measure === 'rate';
  const cost = (index) => isRate ? 1 / links.rate[index] : links.latency[index];
  const [best, worst] = links.a.reduce(
      ([least, most], _, index) => links.isSuspect(index) ?
          [least, most] :
          [Math.min(least, cost(index)), Math.max(most, cost(index))],
      [Infinity, 0]);
  // A span of at least a factor of two keeps noise from looking like a fault.
  const domain = [best, Math.max(worst, 2 * best)];
  const shade = shadeScale(domain);

  const count = scan.hosts.length;
  const names = scan.hosts.map((name) => shortened(name, 14));
  const margin = Math.ceil(12 + 6.5 * extent(names.map((name) => name.length))[1]);
  const side = Math.min(width - margin - 8, 60 * count);
  const cell = side / count;
  const centre = (host) => margin + (host + 0.5) * cell;
  const plot = svgElement('svg', {
    width,
    'height': margin + side + 30,
    'viewBox': `0 0 ${width} ${margin + side + 30}`,
    'fill': 'currentColor',
    'font-size': 11,
    'tabindex': 0,
    'style': 'max-width: 100%; height: auto',
  });
  const image = svgElement('image', {
    x: margin,
    y: margin,
    width: side,
    height: side,
    href: matrixImage(scan, links, (index) => shade(cost(index))),
    style: cell >= 1 ? 'image-rendering: pixelated' : '',
  });
  plot.append(image);
  for (let host = 0; host < count; host += 2 ** Math.ceil(Math.log2(Math.max(1, 14 / cell)))) {
    plot.append(
        svgElement(
            'text', {'x': margin - 8, 'y': centre(host) + 4, 'text-anchor': 'end'}, names[host]),
        svgElement(
            'text', {transform: `translate(${centre(host) + 4},${margin - 8}) rotate(-90)`},
            names[host]));
  }

  // One link among thousands is less than a pixel, so suspects are outlined.
  const thickness = Math.max(cell, 8);
  const outline = (x, y, across, down) => ['#fff', faultColour].forEach(
      (stroke, layer) => plot.append(svgElement('rect', {
        'x': x - across / 2,
        'y': y - down / 2,
        'width': across,
        'height': down,
        stroke,
        'fill': 'none',
        'stroke-width': 3.5 - 2 * layer,
      })));
  const middle = margin + side / 2;
  for (const {hosts: [a, b]} of scan.suspects.slice(0, mostOutlined)) {
    outline(
        b === undefined ? middle : centre(b), centre(a), b === undefined ? side : thickness,
        thickness);
    outline(
        centre(a), b === undefined ? middle : centre(b), thickness,
        b === undefined ? side : thickness);
  }
  for (const {hosts: [a, b], name} of scan.suspects.slice(0, mostLabelled))
    plot.append(matrixLabel(
        name, b === undefined ? middle : centre(b), centre(a) + thickness / 2 + 3, width));

  const tip = svgElement('g', {'aria-label': 'tip'});
  let [row, column] = [0, 0];
  const pointAt = (...place) => {
    [row, column] = place.map((host) => Math.min(Math.max(host, 0), count - 1));
    tip.replaceChildren(
        svgElement(
            'circle', {cx: centre(column), cy: centre(row), r: 3, fill: '#000', stroke: '#fff'}),
        matrixLabel(linkText(scan, links, row, column), centre(column), centre(row) - 26, width));
  };
  plot.onpointermove = plot.onpointerdown = ({clientX, clientY}) => {
    const box = image.getBoundingClientRect();
    pointAt(...[(clientY - box.top) / box.height, (clientX - box.left) / box.width].map(
        (share) => Math.floor(share * count)));
  };
  plot.onpointerleave = plot.onblur = ({pointerType}) =>
      pointerType === 'touch' || tip.replaceChildren();
  plot.onkeydown = (event) => {
    const step = {ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [
                    0, 1
                  ]}[event.key];
    if (!step) return;
    event.preventDefault();
    pointAt(row + step[0], column + step[1]);
  };
  plot.append(tip);
  const ends = domain.map((value) => isRate ? rateText(1 / value) : timeText(value));
  return best > worst ? plot : addColourKey(plot, ends, blueAt);
}

/** @param {Object} scan @return {Content} */
function matrixContent(scan) {
  const links = linksOf(scan);
  const panel = (name, measure, caption) =>
      ({name, caption, draw: (width) => drawMatrix(scan, links, measure, width)});
  const row = (a, b, rest) => ({a: scan.hosts[a], b: scan.hosts[b], ...rest});
  const measured = (a, index) => row(a, links.b[index], {
    latency_s: Number(links.latency[index].toPrecision(4)),
    bytes_per_s: Math.round(links.rate[index]),
    status: 'ok',
    suspect: links.isSuspect(index),
  });
  return {
    panels: () =>
        [panel('Bandwidth', 'rate', `at ${bytesText(scan.size)}`),
         panel('Latency', 'latency', 'half the round trip of 8 B')],
    rows: () => [...Array.from(links.a, measured), ...scan.failures.map(([
                                                                          a, b, status
                                                                        ]) => row(a, b, {status}))],
    libraries: [scan.library],
  };
}
