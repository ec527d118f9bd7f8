// Draws each canvas from the description that page.cpp puts in its data-chart attribute.
'use strict';

const theme = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const number = new Intl.NumberFormat('en', {maximumSignificantDigits: 3});

const palette = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#d55e00', '#8a63d2', '#8c8c3a',
                 '#a0522d', '#e7298a', '#17becf', '#7f7f7f'];
const colours = new Map();
function colourOf(name) {
  if (!colours.has(name)) colours.set(name, palette[colours.size % palette.length]);
  return colours.get(name);
}

function scale({title, logarithmic, names}) {
  const titled = {title: {display: true, text: title}};
  if (names) {
    const ticks = {stepSize: 1, callback: (index) => names[index]};
    return {...titled, type: 'linear', min: 0, max: names.length - 1, ticks};
  }
  if (!logarithmic) return {...titled, type: 'linear', beginAtZero: true};
  // Chart.js has nine ticks a decade. Keep 1, 2 and 5, or only 1 on a long axis, unless too few remain.
  const afterBuildTicks = (axis) => {
    const digits = axis.max / axis.min > 1000 ? [1] : [1, 2, 5];
    const round = axis.ticks.filter(({value}) => digits.includes(parseFloat(value.toExponential(2).slice(0, 4))));
    if (round.length > 1) axis.ticks = round;
  };
  return {...titled, type: 'logarithmic', afterBuildTicks, ticks: {callback: (value) => number.format(value)}};
}

// Chart.js clips a label that is wider than half the chart, so a long one wraps, and then loses its end.
function wrapped(label, chartWidth) {
  const width = Math.max(8, Math.floor(chartWidth / 15));
  if (label.length <= width) return label;
  const cut = label.lastIndexOf(' ', width) > 0 ? label.lastIndexOf(' ', width) : width;
  const rest = label.slice(cut).trim();
  return [label.slice(0, cut), rest.length > width ? `${rest.slice(0, width - 1)}…` : rest];
}

function barChart({axis, bars, markName}) {
  const marks = {
    type: 'line', label: markName, data: bars.map((bar) => bar.mark), showLine: false, clip: false,
    pointStyle: 'line', rotation: 90, pointRadius: 12, pointHoverRadius: 12, borderWidth: 2,
    borderColor: theme('ink'),
  };
  const values = {
    label: axis.title, data: bars.map((bar) => bar.value), base: axis.logarithmic ? 1 : 0, maxBarThickness: 16,
    backgroundColor: bars.map((bar) => theme(bar.tone)),
  };
  const callback = function(index) { return wrapped(bars[index].label, this.chart.width); };
  return {
    type: 'bar',
    data: {labels: bars.map((bar) => bar.label), datasets: [marks, values]},
    options: {
      indexAxis: 'y',
      interaction: {mode: 'index', axis: 'y'},
      scales: {
        x: {...scale(axis), position: 'top', suggestedMin: values.base, suggestedMax: values.base},
        y: {grid: {display: false}, ticks: {autoSkip: false, callback}},
      },
      plugins: {legend: {display: markName !== '', labels: {filter: (item) => item.datasetIndex === 0}}},
    },
  };
}

function lineChart({x, y, lines, marked}) {
  const datasets = lines.map(({name, points, dashed}) => {
    const colour = dashed ? theme('faint') : colourOf(name);
    return {
      label: name, data: points, showLine: true, borderColor: colour, backgroundColor: colour, borderWidth: 2,
      borderDash: dashed ? [6, 4] : [], pointRadius: dashed ? 0 : 2.5, pointStyle: dashed ? 'line' : 'circle',
    };
  });
  if (marked) {
    datasets.push({
      label: marked.name, data: [marked.at], order: -1, clip: false, pointRadius: 8, pointHoverRadius: 8,
      borderWidth: 3, borderColor: theme('bad'), backgroundColor: 'transparent',
    });
  }
  const label = ({dataset, parsed}) =>
      `${dataset.label}: ${number.format(parsed.y)} at ${x.names?.[parsed.x] ?? number.format(parsed.x)}`;
  return {
    type: 'scatter',
    data: {datasets},
    options: {scales: {x: scale(x), y: scale(y)}, plugins: {tooltip: {callbacks: {label}}}},
  };
}

Object.assign(Chart.defaults,
              {animation: false, maintainAspectRatio: false, color: theme('faint'), borderColor: theme('rule')});
Object.assign(Chart.defaults.plugins.legend.labels, {usePointStyle: true, boxHeight: 7});

for (const canvas of document.querySelectorAll('canvas')) {
  const chart = JSON.parse(canvas.dataset.chart);
  if (chart.bars) canvas.parentNode.style.setProperty('--height', `${100 + 28 * chart.bars.length}px`);
  new Chart(canvas, chart.bars ? barChart(chart) : lineChart(chart));
}
