// A figure's series: time, rate, ratio and spread, along one axis.

// After Okabe and Ito, in shades that show on white and on black. Shape and dashes repeat them.
const colours =
    ['#2a7fd4', '#e07b00', '#00a07a', '#cc6fa8', '#7d8794', '#56b4e9', '#b39b00', '#d2452b'];
const symbols = ['circle', 'square', 'triangle', 'diamond', 'cross', 'star', 'wye'];
const dashes = [null, '7 3', '2 2', '9 3 2 3'];
const mostDots = 100;
const mostLaunchDots = 4000;

/**
 * What a panel shows of a point: its value and the ends of its band.
 * @typedef {{name: string, caption: string, format: function(number): string,
 *            of: function(Object): (number|undefined)[], floor: (function(Object):
 * number|undefined)}} Measure
 */

/** @param {Object} chart @param {Object[]} shown series @return {Measure[]} */
function measuresOf(chart, shown) {
  const points = shown.flatMap((series) => series.points);
  const times = (value) => `${figure(value)}×`;
  const baselines =
      new Set(shown.map((series) => data.sides[series.side].baseline).filter(Boolean));
  const measures = [
    {
      name: 'Time',
      caption: chart.reports,
      format: timeText,
      of: (p) => [p.time, ...p.interval ?? []],
      floor: (p) => p.floor,
    },
    {
      name: 'Bandwidth',
      caption: 'payload over time',
      format: rateText,
      of: (p) => [p.time, ...p.interval ?? []].map((seconds) => p.bytes / seconds),
      floor: (p) => p.bytes / p.floor,
    },
    {
      name: 'Bus bandwidth',
      caption: 'as in nccl-tests',
      format: rateText,
      of: (p) => [p.time, ...p.interval ?? []].map((seconds) => p.busBytes / seconds),
    },
    {
      name: 'Ratio',
      caption: `time over that of ${[...baselines].join(' or ')}; above 1 is slower`,
      format: times,
      // An interval of few launches can be so wide as to flatten the curve.
      of: (p) =>
          [p.ratio,
           ...(p.ratioInterval ?? [])
               .map((end) => Math.min(Math.max(end, p.ratio / 4), p.ratio * 4))],
      level: 1,
    },
    {
      name: 'Spread',
      caption: 'each launch over the median',
      format: times,
      level: 1,
      isSpread: true,
      of: (p) => p.launches.length > 1 ?
          [1, ...extent(p.launches).map((seconds) => seconds / p.time)] :
          [],
    },
  ];
  return measures.filter((measure) => points.some((point) => measure.of(point)[0] > 0));
}

/** @param {string} axis @param {number|string|undefined} value */
const axisText = (axis, value) => axis === 'size' ? bytesText(value) : `${axis}=${value ?? 'none'}`;

/** @param {Object} chart @param {Object} series @param {Object} point */
function tipOf(chart, series, point) {
  const range = (ends, format) => ends ? ` (${ends.map(format).join(' to ')})` : '';
  return [
    series.label,
    chart.axis && axisText(chart.axis, point.axes[chart.axis]),
    timeText(point.time) + range(point.interval, timeText),
    point.bytes > 0 && rateText(point.bytes / point.time),
    point.busBytes && `bus ${rateText(point.busBytes / point.time)}`,
    point.ratio &&
        `ratio ${figure(point.ratio)}${range(point.ratioInterval, figure)}: ${point.verdict}`,
    point.issueShare && `${Math.round(100 * point.issueShare)}% of it is issuing`,
    'overlap' in point && `overlap ${figure(point.overlap)}`,
    point.floor && `floor ${timeText(point.floor)}`,
    point.launches.length > 1 ?
        `${point.launches.length} launches${range(extent(point.launches), timeText)}` :
        '1 launch',
    point.doubt,
    point.rule && `breaks the rule '${point.rule}'`,
  ].filter(Boolean)
      .join('\n');
}

/**
 * The points that a measure has a value for. @param {Object} chart @param {Object}
 * series @param {Measure} measure
 */
function marksOf(chart, series, measure) {
  return series.points.flatMap((point) => {
    const [y, low = y, high = y] = measure.of(point);
    if (!(y > 0)) return [];
    // A logarithmic axis has no 0, so it stands one doubling below 1.
    return {
      x: point.axes[chart.axis] || 0.5,
      y,
      low,
      high,
      point,
      series,
      get tip() {
        return tipOf(chart, series, point);
      }
    };
  });
}

/** @param {Object} chart @param {number[]} positions @param {number} width */
function positionScale(chart, positions, width) {
  const [least, most] = extent(positions);
  const plain = (value) => chart.axis === 'size' ? bytesText(value) : String(value);
  const room = Math.max(2, Math.floor(width / 75));
  const scale = {label: chart.axis, tickSize: 4, domain: [least, most], inset: 8};
  if (most / least < 4)
    return {
      ...scale,
      ticks: room - 1,
      tickFormat: (value) => Number.isInteger(value) ? plain(value) : ''
    };
  const first = Math.ceil(Math.log2(Math.max(least, 1)));
  const last = Math.floor(Math.log2(most));
  const step = Math.ceil((last - first + 1) / (room + 1));
  const ticks = [];
  for (let power = last; power >= first; power -= step) ticks.push(2 ** power);
  if (least < 1 && ticks.at(-1) >= 2 ** (step - 1)) ticks.push(0.5);
  const measured = [...new Set(positions)].sort((a, b) => a - b);
  const haveRoom = measured.every(
      (value, index) => index === 0 ||
          Math.log(value / measured[index - 1]) > Math.log(most / least) * 50 / (width - 90));
  return {
    ...scale,
    type: 'log',
    ticks: haveRoom ? measured : ticks,
    tickFormat: (value) => plain(Math.floor(value))
  };
}

/**
 * @param {Object[]} marks of one series @param {Measure} measure @param {number} shift in
 *     pixels @param {boolean} isCrowded
 */
function seriesMarks(marks, measure, shift, isCrowded) {
  const {colour, dash, symbol} = marks[0].series;
  const band = Plot.areaY(marks, {x: 'x', y1: 'low', y2: 'high', fill: colour, fillOpacity: 0.18});
  if (measure.isSpread) {
    if (isCrowded) return band;
    const launches =
        marks.flatMap(({x, point}) => point.launches.map((seconds) => [x, seconds / point.time]));
    return Plot.dot(launches, {fill: colour, fillOpacity: 0.5, r: 1.8, dx: shift, symbol});
  }
  return [
    marks.length > 1 ? band : Plot.ruleX(marks, {x: 'x', y1: 'low', y2: 'high', stroke: colour}),
    Plot.line(marks, {x: 'x', y: 'y', stroke: colour, strokeWidth: 1.7, strokeDasharray: dash}),
    marks.length <= mostDots ? Plot.dot(marks, {x: 'x', y: 'y', fill: colour, r: 2.6, symbol}) :
                               null,
  ];
}

/** Points that a finding or some advice refers to get a ring. */
const rings = [
  {
    label: 'slower, or past a limit',
    colour: '#e5261f',
    fits: (p) => p.verdict === 'slower' || p.rule === 'limit'
  },
  {label: 'see the advice', colour: '#8a7fe0', fits: (p) => p.rule && p.rule !== 'limit'},
];

/** @param {Object[]} marks @param {Measure} measure @param {Object} channels */
const ringMarks = (marks, measure, channels) => measure.isSpread ?
    null :
    rings.map(
        ({label, colour, fits}, index) => Plot.dot(
            marks.filter((mark) => fits(mark.point)),
            {...channels, r: 6 + 2.5 * index, stroke: colour, ariaDescription: label}));

/** @param {Object[]} shown series */
function switchMarks(shown) {
  return shown
      .flatMap(({switches,
                 colour}) => switches.map(({size, kind}) => ({size: size || 0.5, kind, colour})))
      .map(({size, kind, colour}, index, all) => {
        const isRendezvous = kind === 'rendezvous';
        const row = all.slice(0, index).filter((other) => other.kind === 'rendezvous').length;
        return [
          Plot.ruleX([size], {
            stroke: colour,
            strokeOpacity: isRendezvous ? 1 : 0.6,
            strokeDasharray: isRendezvous ? null : '1 3'
          }),
          isRendezvous ? Plot.text([size], {
            x: (x) => x,
            text: () => `rendezvous from ${Math.floor(size)} B`,
            frameAnchor: 'top',
            textAnchor: size > 256 ? 'end' : 'start',
            dx: size > 256 ? -4 : 4,
            dy: 2 + 13 * row,
            stroke: 'var(--plot-background)',
            fill: 'currentColor',
          }) :
                         null,
        ];
      });
}

/**
 * @param {Object} chart @param {Object[]} shown series @param {Measure} measure @param {number}
 *     width
 */
function drawCurves(chart, shown, measure, width) {
  const bySeries =
      shown.map((series) => marksOf(chart, series, measure)).filter((marks) => marks.length > 0);
  const all = bySeries.flat();
  // The series of one file share a floor.
  const fileOf = (marks) => data.sides[marks[0].series.side].source;
  const floors =
      bySeries
          .filter((marks) => marks === bySeries.find((other) => fileOf(other) === fileOf(marks)))
          .map(
              (marks) =>
                  marks.map(({x, point}) => [x, measure.floor?.(point)]).filter(([, y]) => y > 0));
  const values = [
    ...all.flatMap((mark) => [mark.low, mark.high]), ...floors.flat().map(([, y]) => y),
    measure.level ?? all[0].y
  ];
  const positions =
      shown.flatMap((series) => series.points.map((point) => point.axes[chart.axis] || 0.5));
  const isCrowded = all.reduce((sum, mark) => sum + mark.point.launches.length, 0) > mostLaunchDots;
  const x = positionScale(chart, positions, width);
  const y = logScale(values, measure.format);
  return Plot.plot({
    width,
    height: measure.level && width > 400 ? 190 : 270,
    marginLeft: 62,
    marginRight: 16,
    marginTop: 8,
    marginBottom: 36,
    style: plotStyle,
    x,
    y,
    marks: [
      axisOf(Plot.axisX, x),
      axisOf(Plot.axisY, y),
      measure.level ? Plot.ruleY([measure.level], {strokeOpacity: 0.5}) : null,
      floors.map(
          (floor) =>
              Plot.line(floor, {strokeOpacity: 0.45, strokeWidth: 1, strokeDasharray: '4 3'})),
      measure.level ? null : switchMarks(shown),
      bySeries.map(
          (marks, index) =>
              seriesMarks(marks, measure, 3 * (index - (bySeries.length - 1) / 2), isCrowded)),
      ringMarks(all, measure, {x: 'x', y: 'y'}),
      Plot.tip(all, Plot.pointer({x: 'x', y: 'y', ...tipStyle})),
    ],
  });
}

/** Where there is no sweep, each case gets a line. Takes what `drawCurves` does. */
function drawCases(chart, shown, measure, width) {
  const all = shown.flatMap((series) => marksOf(chart, series, measure));
  const nameOf = ({
    series,
    point
  }) => [series.points.length > 1 && axisText(chart.axis, point.axes[chart.axis]), series.label]
            .filter(Boolean)
            .join(', ');
  const names = all.map((mark) => shortened(nameOf(mark), Math.floor(width / 15)));
  const y = (_, index) => index;
  const scale = logScale(
      [...all.flatMap((mark) => [mark.low, mark.high]), measure.level ?? all[0].y], measure.format);
  scale.ticks =
      scale.ticks.filter((_, index) => scale.ticks.length < width / 90 || index % 2 === 0);
  return Plot.plot({
    width,
    height: 44 + 24 * all.length,
    marginTop: 8,
    marginRight: 28,
    marginBottom: 24,
    style: plotStyle,
    marginLeft: 12 + 6.2 * extent(names.map((name) => name.length))[1],
    x: scale,
    y: {type: 'point', tickFormat: (index) => names[index], tickSize: 0, label: null},
    color: {type: 'identity'},
    marks: [
      axisOf(Plot.axisX, scale),
      measure.level ? Plot.ruleX([measure.level], {strokeOpacity: 0.5}) : null,
      Plot.ruleY(
          all, {y, x1: 'low', x2: 'high', stroke: (mark) => mark.series.colour, strokeWidth: 2}),
      Plot.dot(all, {y, x: 'y', fill: (mark) => mark.series.colour, r: 3.5}),
      ringMarks(all, measure, {x: 'y', y: (mark) => all.indexOf(mark)}),
      Plot.tip(all, Plot.pointer({y, x: 'y', ...tipStyle})),
    ],
  });
}

/** @param {string} stroke @param {?string} dash @param {string=} symbol */
function swatchOf(stroke, dash, symbol) {
  return Plot.plot({
    width: 32,
    height: 14,
    margin: 0,
    x: {axis: null},
    y: {axis: null},
    marks: [
      Plot.line([[0, 0], [2, 0]], {stroke, strokeWidth: symbol ? 1.7 : 1, strokeDasharray: dash}),
      symbol ? Plot.dot([[1, 0]], {fill: stroke, r: 3.2, symbol}) : null,
    ],
  });
}

/**
 * A side keeps its colour over the page, unless an axis needs the colours. @param {Object} chart
 */
function dress(chart) {
  const sides = [...new Set(chart.series.map((series) => series.side))];
  for (const series of chart.series) {
    const index = series.hasSetting ? series.column : series.side;
    series.colour = colours[index % colours.length];
    series.symbol = symbols[index % symbols.length];
    series.dash =
        dashes[(series.hasSetting ? sides.indexOf(series.side) : series.side) % dashes.length];
  }
}

/** One row for each case of each side, however many plots show it. @param {Object[]} charts */
function rowsOf(charts) {
  const rows = new Map();
  for (const {benchmark, series} of charts) {
    for (const {side, points} of series) {
      points.forEach((p) => rows.set(`${side} ${p.id}`, {
        benchmark,
        variant: data.sides[side].label,
        ...p.axes,
        time_s: p.time,
        low_s: p.interval?.[0],
        high_s: p.interval?.[1],
        bytes_per_s: Math.round(p.bytes / p.time),
        bus_bytes_per_s: p.busBytes && Math.round(p.busBytes / p.time),
        launches: p.launches.length,
        issue_share: p.issueShare,
        floor_s: p.floor,
        ratio: p.ratio,
        ratio_low: p.ratioInterval?.[0],
        ratio_high: p.ratioInterval?.[1],
        verdict: p.verdict,
      }));
    }
  }
  return [...rows.values()];
}

/** @param {Object} chart @param {function()} repaint @return {Content} */
function curvesContent(chart, repaint) {
  dress(chart);
  const shown = () => chart.series.filter((series) => !series.isHidden);
  const points = chart.series.flatMap((series) => series.points);
  const positions = new Set(points.map((point) => point.axes[chart.axis]));
  const isSweep =
      positions.size > 1 && [...positions].every((position) => typeof position === 'number');

  const notes =
      () => [isSweep && points.some((point) => point.floor) &&
                 {swatch: swatchOf('currentColor', '4 3'), label: 'hardware floor'},
             chart.series.some((series) => series.switches.some(({kind}) => kind === 'step')) &&
                 {swatch: swatchOf('currentColor', '1 3'), label: 'step'},
             ...rings.filter(({fits}) => points.some(fits))
                 .map(({label, colour}) => ({
                        label,
                        swatch: svgElement(
                            'svg', {width: 32, height: 14},
                            svgElement(
                                'circle', {cx: 16, cy: 7, r: 5.5, fill: 'none', stroke: colour}))
                      })),
  ].filter(Boolean);
  const entryOf = (series) =>
      ({swatch: swatchOf(series.colour, series.dash, series.symbol), label: series.label});
  const toggleOf = (series) => {
    const button = element(
        'button', {ariaPressed: 'true', title: 'Hide or show'}, entryOf(series).swatch,
        series.label);
    button.onclick = () => {
      series.isHidden = !series.isHidden;
      button.ariaPressed = String(!series.isHidden);
      repaint();
    };
    return button;
  };
  const legend = element('div', {className: 'legend'});
  const panels = () => {
    if (!legend.hasChildNodes()) {
      legend.append(
          ...chart.series.map(toggleOf),
          ...notes().map(
              ({swatch, label}) => element('span', {className: 'muted'}, swatch, ' ', label)));
    }
    return measuresOf(chart, shown()).map((measure) => ({
                                            ...measure,
                                            draw: (width) => (isSweep ? drawCurves : drawCases)(
                                                chart, shown(), measure, width),
                                          }));
  };

  return {
    panels,
    rows: () => rowsOf([chart]),
    libraries: chart.series.map((series) => data.sides[series.side].library),
    legend: () => [...shown().map(entryOf), ...notes()],
    above: legend,
  };
}
