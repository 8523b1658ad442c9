export const SPECTRUM_NAMES = ['tt', 'te', 'ee', 'bb', 'pp'] as const;
export type SpectrumName = (typeof SPECTRUM_NAMES)[number];

/**
 * Lensed angular spectra, indexed by l from 0 (the first two entries are zero).
 * tt, te, ee and bb are D_l = l(l+1) C_l / 2 pi in muK^2; pp is [L(L+1)]^2 C_L^phiphi / 2 pi.
 */
export type AngularSpectra = Record<SpectrumName, Float64Array>;

export function spectraFrom<T>(valueOf: (name: SpectrumName, index: number) => T): Record<SpectrumName, T> {
  const entries = SPECTRUM_NAMES.map((name, index) => [name, valueOf(name, index)]);
  return Object.fromEntries(entries) as Record<SpectrumName, T>;
}

/** In muK; also CLASS's default. */
export const CMB_TEMPERATURE = 2.7255e6;

/** Takes a dimensionless C_l to the units of AngularSpectra. */
export function unitOf(name: SpectrumName, ell: number): number {
  const ellFactor = ell * (ell + 1);
  return (ellFactor * (name === 'pp' ? ellFactor : CMB_TEMPERATURE ** 2)) / (2 * Math.PI);
}
