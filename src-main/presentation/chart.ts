// One builder of ECharts options, so that an exported figure is the one on the screen.
import { CustomChart } from 'echarts/charts';
import { GridSimpleComponent, LegendPlainComponent, TitleComponent } from 'echarts/components';
import { format, use, type EChartsCoreOption } from 'echarts/core';
import { rulerOf, type Ruler } from './chart-axis.ts';
import { CORNER_MARGINS } from './chart-corner.ts';
import { frameMark, marksOf, type Frame, type Mark } from './chart-marks.ts';
import { colourOf, THEMES, type Theme } from './chart-theme.ts';
import type { Figure, Series } from './view.ts';

use([CustomChart, GridSimpleComponent, LegendPlainComponent, TitleComponent]);

export interface ChartLayout {
  width: number;
  height: number;
  /** Makes the figure stand alone: its title above it, and these labels below. */
  labels?: string[];
  /** Series that belong to other table rows than this one are dimmed. */
  highlight?: string;
  /** For a panel of a corner plot: the edges of the sheet that it lies on. */
  outer?: { left: boolean; bottom: boolean };
}

export const PAPER: ChartLayout = { width: 640, height: 420 };

/** All of a width, so that a layout measured in one fits the others. */
const FONT = "Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans Condensed', sans-serif";
const LEGEND = { icon: 16, gap: 12, row: 18, longestName: 48 };
const NOTE_LINE = 13;
export const TITLE_HEIGHT = 26;

const ICONS = {
  line: 'path://M0 0h16v2H0z',
  dashed: 'path://M0 0h6v2H0zM10 0h6v2h-6z',
  points: 'path://M0 3a3 3 0 1 1 6 0a3 3 0 1 1-6 0zM2.5-3h1V9h-1z',
  area: 'rect',
};

/** XML has no way to write control characters. */
const printable = (text: string): string => text.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]+/gu, ' ');
const widthOf = (text: string, size: number): number => format.getTextRect(text, `${size}px ${FONT}`).width;

/** A long name keeps its end, which says which chain it is. */
function legendName(name: string): string {
  const letters = [...printable(name)];
  if (letters.length <= LEGEND.longestName) return letters.join('');
  return [...letters.slice(0, LEGEND.longestName - 15), '…', ...letters.slice(-14)].join('');
}

function iconOf(series: Series): string {
  if (series.kind === 'line') return series.dashed ? ICONS.dashed : ICONS.line;
  return series.kind === 'rule' ? ICONS.dashed : series.kind === 'points' ? ICONS.points : ICONS.area;
}

/** The series that stands for each name. */
function legendEntries({ series, corner }: Figure): [string, Series][] {
  const named = Map.groupBy(corner ? [] : series.filter(({ name }) => name), ({ name }) => name ?? '');
  return [...named].map(([name, group]) => [name, group.find(({ faint }) => !faint) ?? group[0]]);
}

/** Breaks items into rows no wider than `room`. */
function wrap(items: string[], width: (item: string) => number, room: number): string[][] {
  const rows: string[][] = [];
  let used = Infinity;
  for (const item of items) {
    if (used + width(item) > room) {
      rows.push([]);
      used = 0;
    }
    rows[rows.length - 1].push(item);
    used += width(item);
  }
  return rows;
}

function noteLines({ labels = [], width }: ChartLayout): string[] {
  const words = printable(labels.join(' · ')).split(' ').filter(Boolean);
  return wrap(words, (word) => widthOf(`${word} `, 10), width * 0.92).map((row) => row.join(' '));
}

export function notesHeight(layout: ChartLayout): number {
  const lines = noteLines(layout).length;
  return lines && lines * NOTE_LINE + 8;
}

function cornerFrameOf(
  figure: Figure,
  { width, height }: ChartLayout,
  outer: NonNullable<ChartLayout['outer']>,
): Frame {
  const { left, bottom, gap } = CORNER_MARGINS;
  const [x, y] = [rulerOf(figure, 'x', 2.5), rulerOf(figure, 'y', 3)];
  const onDiagonal = figure.corner?.row === figure.corner?.column;
  return {
    left: (outer.left ? left : 0) + gap + 0.5,
    top: gap + 0.5,
    width: width - (outer.left ? left : 0) - 2 * gap,
    height: height - (outer.bottom ? bottom : 0) - 2 * gap,
    x,
    // A marginal density's height means nothing.
    y: onDiagonal ? { ...y, ticks: [], minorTicks: [] } : y,
  };
}

export function frameOf(figure: Figure, layout: ChartLayout): Frame {
  if (layout.outer) return cornerFrameOf(figure, layout, layout.outer);
  const y = rulerOf(figure, 'y', Math.max(3, layout.height / 65));
  const widestLabel = Math.max(0, ...y.ticks.map(({ text, exponent = '' }) => widthOf(text + exponent, 11)));
  // Stacked figures line up unless one has unusually long labels.
  const left = Math.max(58, Math.ceil(widestLabel) + 32) + 0.5;
  const width = Math.max(20, Math.floor(layout.width - left - 16));
  const names = legendEntries(figure).map(([name]) => legendName(name));
  const legendRows = wrap(names, (name) => widthOf(name, 11) + LEGEND.icon + 5 + LEGEND.gap, width).length;
  const top = (layout.labels ? TITLE_HEIGHT : 0) + legendRows * LEGEND.row + 8.5;
  const height = Math.max(20, Math.floor(layout.height - top - 42 - notesHeight(layout)));
  return { left, top, width, height, y, x: rulerOf(figure, 'x', Math.max(2.5, width / 85)) };
}

function axisOption(name: string, ruler: Ruler, nameGap: number, ink: string): object {
  const tickAt = (at: number): Ruler['ticks'][number] =>
    ruler.ticks.reduce((a, b) => (Math.abs(b.position - at) < Math.abs(a.position - at) ? b : a));
  return {
    type: 'value',
    min: ruler.low,
    max: ruler.high,
    name: printable(name),
    nameLocation: 'middle',
    nameGap,
    nameMoveOverlap: false,
    nameTextStyle: { color: ink, fontSize: 12 },
    axisLine: { show: false },
    axisTick: { show: false },
    splitLine: { show: false },
    axisLabel: {
      show: ruler.ticks.length > 0,
      color: ink,
      fontSize: 11,
      margin: 6,
      hideOverlap: true,
      customValues: ruler.ticks.map(({ position }) => Math.min(ruler.high, Math.max(ruler.low, position))),
      formatter: (position: number) => {
        const { text, exponent } = tickAt(position);
        return exponent ? `${text}{raised|${exponent}}` : text;
      },
      rich: { raised: { fontSize: 8, padding: [0, 0, 7, 0.5] } },
    },
  };
}

function seriesOption(marks: Mark[], more: object, dimming = 1): object {
  const children = marks
    .filter(({ path }) => path)
    .map(({ path, style }) => ({
      type: 'path',
      shape: { pathData: path },
      style: { ...style, opacity: style.opacity * dimming },
    }));
  return {
    type: 'custom',
    silent: true,
    data: [[0, 0]],
    renderItem: () => ({ type: 'group', children }),
    ...more,
  };
}

/** Context lies at the back, then areas, then measurements, and the models in front. */
const depthOf = ({ faint, kind }: Series): number =>
  faint ? 1 : { band: 2, histogram: 2, rule: 3, points: 4, line: 5 }[kind];

/** The title and the labels, if the layout asks for them. */
export function captionsOption(
  title: string,
  left: number,
  theme: Theme,
  layout: ChartLayout,
): EChartsCoreOption {
  const { ink, muted } = THEMES[theme];
  const caption = (text: string, place: object, textStyle: object): object => ({
    text,
    padding: 0,
    ...place,
    textStyle: { fontWeight: 400, ...textStyle },
  });
  return {
    animation: false,
    textStyle: { fontFamily: FONT },
    title: layout.labels && [
      caption(printable(title), { left, top: 8 }, { color: ink, fontSize: 13 }),
      caption(
        noteLines(layout).join('\n'),
        { left: 12, bottom: 6 },
        { color: muted, fontSize: 10, lineHeight: NOTE_LINE },
      ),
    ],
  };
}

export function chartOption(
  figure: Figure,
  theme: Theme,
  layout: ChartLayout = PAPER,
  frame: Frame = frameOf(figure, layout),
): EChartsCoreOption {
  const { ink, muted } = THEMES[theme];
  const { left, top, width, height } = frame;
  const highlight = figure.series.some(({ key }) => key === layout.highlight) ? layout.highlight : undefined;
  const isDimmed = ({ key }: Series): boolean => Boolean(highlight && key && key !== highlight);
  // ECharts pays for each series, so those that come and go together are drawn as one.
  const groups = Map.groupBy(figure.series, (series) =>
    [series.name, depthOf(series), isDimmed(series)].join(),
  );
  const drawn = [...groups.values()].map((group) =>
    seriesOption(
      group.flatMap((series) => marksOf(series, frame, colourOf(series.colour, theme))),
      { name: group[0].name && printable(group[0].name), z: depthOf(group[0]), clip: true },
      isDimmed(group[0]) ? 0.15 : 1,
    ),
  );
  return {
    ...captionsOption(figure.title, left, theme, layout),
    legend: {
      left,
      width,
      top: (layout.labels ? TITLE_HEIGHT : 0) + 4,
      padding: 0,
      itemWidth: LEGEND.icon,
      itemHeight: 9,
      itemGap: LEGEND.row - 11,
      formatter: (name: string) => `${legendName(name)} `,
      textStyle: { color: ink, fontSize: 11 },
      inactiveColor: `${muted}66`,
      data: legendEntries(figure).map(([name, series]) => ({
        name: printable(name),
        icon: iconOf(series),
        itemStyle: {
          color: colourOf(series.colour, theme),
          opacity: series.faint || iconOf(series) === ICONS.area ? 0.4 : 1,
        },
      })),
    },
    grid: { left, top, width, height, outerBoundsMode: 'none' },
    xAxis: { ...axisOption(figure.x.label, frame.x, 24, ink), show: layout.outer?.bottom ?? true },
    yAxis: {
      ...axisOption(figure.y.label, frame.y, left - 18, ink),
      show: !layout.outer || (layout.outer.left && frame.y.ticks.length > 0),
    },
    series: [...drawn, seriesOption([frameMark(frame, ink)], { z: 6 })],
  };
}
