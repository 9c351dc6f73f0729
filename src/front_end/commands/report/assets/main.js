// Adds the plots to the page's cards. Its text and tables are there already.

const cardsPaintedAtOnce = 3;
const cardContents = {
  curves: curvesContent,
  heat: heatContent,
  matrix: matrixContent,
  calls: callsContent,
  traffic: trafficContent,
  history: historyContent
};

data.plots.forEach((plot, index) => {
  if (!plot) {
    document.querySelector(`#card-${index} .table`).classList.add('folded');
    return;
  }
  const card = document.getElementById(`card-${index}`);
  addPlots(card, cardContents[plot.kind](plot, () => paint(card)));
});
const charts = data.plots.filter((plot) => plot?.kind === 'curves');
if (charts.length > 0)
  document.querySelector('nav').append(csvButton('all', () => rowsOf(charts), 'All as CSV'));
addEventListener(
    'beforeprint',
    () => document.querySelectorAll('section > details').forEach((list) => list.open = true));
[...painters.keys()].slice(0, cardsPaintedAtOnce).forEach(paint);
