import { readFile } from 'node:fs/promises';
import type { Figure } from '../presentation/view.ts';
import type { ExportFile, ExportFormat } from './subject.ts';
import { figureCsv, namedParts } from './tables.ts';

/** 1920 pixels across: over 300 dots an inch at the width of a page. */
const PNG_ZOOM = 3;

let rasteriser: Promise<(svg: string) => Uint8Array> | undefined;

async function loadRasteriser(): Promise<(svg: string) => Uint8Array> {
  const { initWasm, Resvg } = await import('@resvg/resvg-wasm');
  await initWasm(await readFile(new URL(import.meta.resolve('@resvg/resvg-wasm/index_bg.wasm'))));
  const font = await readFile(new URL(import.meta.resolve('dejavu-fonts-ttf/ttf/DejaVuSansCondensed.ttf')));
  return (svg) => {
    const drawing = new Resvg(svg, {
      font: { fontBuffers: [font] },
      fitTo: { mode: 'zoom', value: PNG_ZOOM },
    });
    const image = drawing.render();
    const png = image.asPng();
    image.free();
    drawing.free();
    return png;
  };
}

export const rasterise = async (svg: string): Promise<Uint8Array> =>
  (await (rasteriser ??= loadRasteriser()))(svg);

export async function pngOf(figure: Figure, labels: string[]): Promise<Uint8Array> {
  const { svgOf } = await import('../presentation/chart-svg.ts');
  return rasterise(svgOf(figure, labels));
}

export const figuresFormat: ExportFormat = {
  id: 'figures',
  title: 'Figures',
  description: 'Every figure as SVG and PNG, with its numbers as CSV.',
  async filesOf(subject) {
    const { svgOf } = await import('../presentation/chart-svg.ts');
    const files: ExportFile[] = [];
    for (const { name, part, labels } of namedParts(subject.views(), ({ figures }) => figures)) {
      const svg = svgOf(part, labels);
      files.push(
        { path: `figures/${name}.svg`, content: svg },
        { path: `figures/${name}.png`, content: await rasterise(svg) },
        { path: `figures/${name}.csv`, content: figureCsv(part, labels) },
      );
    }
    return files;
  },
};
