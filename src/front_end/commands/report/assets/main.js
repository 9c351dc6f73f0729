// The page, from top to bottom.

const levelNames = {
  finding: '✕ Finding',
  doubt: '? Doubt',
  fine: '✓ Fine',
  fact: 'Result'
};
const mostRemarksUnfolded = 8;
const cardsPaintedAtOnce = 3;

/** @param {string} level @param {string} tag @param {...Node} content */
const remarkItem = (level, tag, ...content) => element(
    'li', {}, element('span', {className: `tag ${level}`}, tag), element('div', {}, ...content));

/** @param {HTMLElement[]} items */
function remarkList(items) {
  const list = (some) => some.reduce(
      (node, item) => (node.append(item), node), element('ul', {className: 'card remarks'}));
  const rest = items.slice(mostRemarksUnfolded);
  if (rest.length < 2) return [list(items)];
  const folded = element('details', {}, element('summary', {}, `${rest.length} more`), list(rest));
  addEventListener('beforeprint', () => folded.open = true);
  return [list(items.slice(0, mostRemarksUnfolded)), folded];
}

/** @param {Object} remark a failure or a finding */
function caseItem({kind, side, case: name, more, text}) {
  const where = [
    more > 0 && `and ${more} more`, data.sides.length > 1 && data.sides[side].label
  ].filter(Boolean);
  return remarkItem(
      kind === 'unsupported' ? 'fact' : 'finding', kind,
      element(
          'p', {}, element('b', {}, name),
          where.length > 0 && element('span', {className: 'muted'}, ` · ${where.join(' · ')}`)),
      element('p', {}, text));
}

/** @param {Object} side */
function provenanceCard({label, facts}) {
  const pairs = Object.entries(facts).filter(([, text]) => text);
  return element(
      'article', {className: 'card'}, element('h3', {}, label),
      element(
          'dl', {},
          ...pairs.flatMap(([name, text]) => [element('dt', {}, name), element('dd', {}, text)])));
}

/** @return {{id: string, title: string, lead: (string|undefined), content: Node[]}[]} */
function sections() {
  const cases = (remarks) => remarks.length > 0 ? remarkList(remarks.map(caseItem)) : [];
  const benchmarks = new Map();
  for (const chart of data.figures) {
    if (!benchmarks.has(chart.benchmark)) {
      const maps = chart.benchmark === 'rma.many' ? data.heatMaps.map(heatCard) : [];
      benchmarks.set(chart.benchmark, {
        id: `benchmark-${benchmarks.size}`,
        title: chart.benchmark,
        lead: chart.summary,
        content: maps
      });
    }
    benchmarks.get(chart.benchmark).content.push(curvesCard(chart));
  }
  const isUnsupported = (failure) => failure.kind === 'unsupported';
  return [
    {
      id: 'failures',
      title: 'Failures',
      content: cases(data.failures.filter((failure) => !isUnsupported(failure)))
    },
    {id: 'scan', title: 'Links between hosts', content: data.scans.map(matrixCard)},
    {
      id: 'findings',
      title: 'Broken rules',
      lead: 'A rule counts as broken only where the 95% intervals lie apart.',
      content: cases(data.findings)
    },
    ...benchmarks.values(),
    {id: 'unsupported', title: 'Unsupported', content: cases(data.failures.filter(isUnsupported))},
    {id: 'provenance', title: 'How it was measured', content: data.sides.map(provenanceCard)},
  ].filter((section) => section.content.length > 0);
}

function buildPage() {
  const distinct = (of) => [...new Set(data.sides.map(of).filter(Boolean))];
  document.title = data.title ||
      shortened(new Intl.ListFormat('en').format(distinct((side) => side.library.split(',')[0])),
                90) ||
      'hopmark report';
  const subtitle = [
    'Communication benchmarks', shortened(distinct((side) => side.hosts).join('; '), 120),
    distinct((side) => side.started.slice(0, 10)).join(', ')
  ];
  const conclusions = data.conclusions.map(
      ({level, text, section}) => remarkItem(
          level, levelNames[level],
          element('p', {}, text, ' ', section && element('a', {href: `#${section}`}, 'Details'))));

  const parts = sections();
  const main = document.querySelector('main');
  main.append(
      element('h1', {}, document.title),
      element('p', {className: 'muted'}, subtitle.filter(Boolean).join(' · ')),
      element('section', {id: 'conclusions', ariaLabel: 'Conclusions'}, ...remarkList(conclusions)),
      element(
          'nav', {}, ...parts.map(({id, title}) => element('a', {href: `#${id}`}, title)),
          data.figures.length > 0 &&
              csvButton('hopmark', () => data.figures.flatMap(rowsOf), 'All as CSV')));
  for (const {id, title, lead, content} of parts) {
    const section = element(
        'section', {id}, element('h2', {}, title),
        lead && element('p', {className: 'muted'}, lead));
    content.forEach((node) => section.append(node));
    main.append(section);
  }
  main.append(element(
      'p', {className: 'muted'},
      'A time is the median over launches, and a band its 95% interval. The floor is a cache line\'s way between the ' +
          `two cores plus one memcpy of the message. MB is 10⁶ bytes. Made by hopmark ${
              data.hopmark}.`));
  [...painters.keys()].slice(0, cardsPaintedAtOnce).forEach(paint);
}

buildPage();
