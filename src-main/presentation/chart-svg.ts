import { init, use } from 'echarts/core';
import { SVGRenderer } from 'echarts/renderers';
import { chartOption, PAPER, type ChartLayout } from './chart.ts';
import type { Figure } from './view.ts';

use([SVGRenderer]);

/** Dark on white. Given labels, the figure carries them and its title. */
export function svgOf(figure: Figure, labels?: string[], size: ChartLayout = PAPER): string {
  const chart = init(null, null, { renderer: 'svg', ssr: true, width: size.width, height: size.height });
  try {
    chart.setOption({ ...chartOption(figure, 'light', { ...size, labels }), backgroundColor: '#fff' });
    // The style sheet holds only rules for hovering.
    return chart.renderToSVGString().replace(/<style[^]*?<\/style>/, '');
  } finally {
    chart.dispose();
  }
}
