// Some cases over the runs of one system, with their changes marked.

/** @param {Object[]} runs @param {number} width */
function runScale(runs, width) {
  const days = new Set(runs.map((run) => run.date.slice(0, 10)));
  const label = (run) =>
      days.size > runs.length / 4 && run.date ? run.date.slice(0, 10) : shortened(run.name, 16);
  const step = Math.ceil(runs.length / Math.max(2, Math.floor(width / 110)));
  const ticks = runs.map((_, index) => index).filter((index) => index % step === 0);
  return {
    domain: [-0.5, runs.length - 0.5],
    ticks,
    tickFormat: (index) => label(runs[index]),
    tickSize: 4,
    label: 'run'
  };
}

/** @param {Object} chart @param {Object[]} runs @param {number} width */
function drawHistory({series, marks, isRatio}, runs, width) {
  const figure = isRatio ? (ratio) => ratio.toPrecision(3) : timeText;
  const all = series.flatMap(
      ({label, times}, index) => times.flatMap(
          (ns, x) => ns === null ? [] : {x, y: ns * 1e-9, label, colour: colours[index]}));
  const points = all.filter(({y}) => y > 0);
  const x = runScale(runs, width);
  const y = logScale(points.length > 0 ? points.map((point) => point.y) : [1e-6], figure);
  const failures = all.filter((point) => point.y === 0)
                       .map((point) => ({...point, y: y.domain[1], hasFailed: true}));
  const tip = (point) => [runs[point.x].name, runs[point.x].date, point.label,
                          point.hasFailed ? 'failed' : figure(point.y),
                          ...marks.filter((mark) => mark.run === point.x).map((mark) => mark.text)]
                             .filter(Boolean)
                             .join('\n');
  const place = {x: 'x', y: 'y'};
  const rule = {x: (mark) => mark.run - 0.5, stroke: (mark) => mark.isOpen ? '#d2452b' : '#7d8794'};
  return Plot.plot({
    width,
    height: 260,
    marginLeft: 58,
    marginRight: 30,
    marginBottom: 36,
    style: plotStyle,
    x,
    y,
    color: {type: 'identity'},
    marks: [
      axisOf(Plot.axisX, x),
      axisOf(Plot.axisY, y),
      Plot.ruleX(
          marks, {...rule, strokeWidth: 1.5, strokeDasharray: '5 3', ariaDescription: 'changes'}),
      Plot.text(marks.slice(-4), {
        x: rule.x,
        fill: rule.stroke,
        text: (mark) => shortened(runs[mark.run].name, 20),
        frameAnchor: 'top',
        dy: -14
      }),
      Plot.line(
          points,
          {...place, z: 'label', stroke: 'colour', strokeWidth: runs.length > mostDots ? 1 : 1.8}),
      Plot.dot(runs.length > mostDots ? [] : points, {...place, fill: 'colour', r: 2.5}),
      Plot.text(failures, {...place, text: () => '✕', fill: '#d2452b'}),
      Plot.tip([...points, ...failures], Plot.pointer({...place, ...tipStyle, title: tip})),
    ],
  });
}

/** @param {Object} chart @return {Content} */
function historyContent(chart) {
  const {name, runs} = data.systems[chart.system];
  const legend = () => chart.series.map(
      ({label}, index) => ({
        label,
        swatch: svgElement(
            'svg', {width: 32, height: 14},
            svgElement('path', {'d': 'M2 7H30', 'stroke': colours[index], 'stroke-width': 2})),
      }));
  const rowsOfSeries = ({label, times}) => times.flatMap(
      (ns, run) => ns > 0 ? {
        run: runs[run].name,
        date: runs[run].date,
        case: label,
        [chart.isRatio ? 'ratio' : 'time_s']: Number((ns * 1e-9).toPrecision(3))
      } :
                            []);
  return {
    panels: () => [{
      name: chart.isRatio ? 'Ratio' : 'Time',
      caption: chart.isRatio ? 'the time over that of the baseline' : 'the median of each run',
      draw: (width) => drawHistory(chart, runs, width)
    }],
    rows: () => chart.series.flatMap(rowsOfSeries),
    libraries: [name],
    legend,
    above: element(
        'div', {className: 'legend muted'},
        ...legend().map(({swatch, label}) => element('span', {}, swatch, label))),
    isWide: true,
  };
}
