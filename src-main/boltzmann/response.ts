// With the cosmology fixed, the angular spectra are linear in P(k), so one run of CLASS serves every spectrum.
import { dot, type Matrix, rowOf, tabulate } from '../numerics/matrix.ts';
import { lagrangeStencils, interpolate, stencilMatrix, type Stencils } from '../numerics/interpolation.ts';
import { powerLawAt, type PrimordialSpectrum } from '../primordial/spectrum.ts';
import { type AngularSpectra, spectraFrom, type SpectrumName } from './spectra.ts';
import { powerLawOf, type Theory } from './theory.ts';

/** The response to the scalar or to the tensor modes. P0 is the scalar power law of the theory's cosmology. */
export interface ModeResponse {
  /** The nodes at which P is sampled: x = ln(k / k*), rising and uneven. */
  x: Float64Array;
  /** The multipoles that have a row, rising from 2. `ellInterpolation` gives the others. */
  ells: Float64Array;
  /**
   * [ells x nodes]: the change in the lensed spectrum, in the units of AngularSpectra, per unit of
   * P(x_j)/P0(x_j) - 1 for scalars and of P_T(x_j)/P0(x_j) for tensors. Quadrature weights are included.
   */
  kernels: Record<SpectrumName, Matrix<Float32Array>>;
}

export interface Response {
  /** Changes with everything that the response depends on. */
  key: string;
  theory: Theory;
  /** CLASS's spectra for P0, without tensors. */
  baseline: AngularSpectra;
  scalar: ModeResponse;
  /** Present if `theory.tensors`. */
  tensor?: ModeResponse;
}

const ELL_ORDER = 6;

const ellStencils = ({ ells }: ModeResponse, lastEll: number): Stencils =>
  lagrangeStencils(
    ells,
    tabulate(lastEll + 1, (ell) => ell),
    ELL_ORDER,
  );

/** [l from 0 to lastEll x ells]: takes values at a mode's multipoles to every l. The first two rows are zero. */
export function ellInterpolation(mode: ModeResponse, lastEll: number): Matrix {
  const matrix = stencilMatrix(ellStencils(mode, lastEll), mode.ells.length);
  matrix.values.fill(0, 0, 2 * matrix.stride);
  return matrix;
}

function addMode(spectra: AngularSpectra, mode: ModeResponse, amplitudes: Float64Array): void {
  const stencils = ellStencils(mode, spectra.tt.length - 1);
  spectraFrom((name) => {
    const kernel = mode.kernels[name];
    const change = interpolate(
      stencils,
      tabulate(kernel.rows, (row) => dot(rowOf(kernel, row), amplitudes)),
    );
    for (let ell = 2; ell < change.length; ell++) spectra[name][ell] += change[ell];
  });
}

/** The lensed spectra. Call `requireResolved` first on a spectrum that a user supplies. */
export function spectraOf(response: Response, primordial: PrimordialSpectrum): AngularSpectra {
  const powerLaw = powerLawOf(response.theory.cosmology);
  const spectra = spectraFrom((name) => response.baseline[name].slice());
  const { scalar, tensor } = primordial;
  addMode(
    spectra,
    response.scalar,
    response.scalar.x.map((x) => scalar(x) / powerLawAt(powerLaw, x) - 1),
  );
  if (response.tensor && tensor) {
    addMode(
      spectra,
      response.tensor,
      response.tensor.x.map((x) => tensor(x) / powerLawAt(powerLaw, x)),
    );
  }
  return spectra;
}
