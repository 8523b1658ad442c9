import type { Figure } from '../../src-main/presentation/view.ts';

export type Zoom = Partial<Record<'x' | 'y', { min: number; max: number }>>;

export const zoomed = (figure: Figure, zoom?: Zoom): Figure =>
  zoom ? { ...figure, x: { ...figure.x, ...zoom.x }, y: { ...figure.y, ...zoom.y } } : figure;
