import type { Cell, Table } from '../../presentation/view.ts';
import { type InflationDiagnostics, OBSERVED_WAVENUMBERS } from '../../primordial/inflation/diagnostics.ts';
import { type Potential, priorText } from '../../primordial/inflation/potential.ts';
import type { SolvedPotential } from '../../primordial/inflation/solve.ts';

/** At 95%, for k = 0.05/Mpc: BICEP/Keck 2018 (arXiv:2110.00483). */
const R_LIMIT = 0.036;

function fateOf({ fate, efoldsLeft }: InflationDiagnostics): Cell {
  const efolds = efoldsLeft.toFixed(1);
  return {
    'inflation-ends': efolds,
    trapped: `trapped after ${efolds}`,
    'not-positive': `V fails after ${efolds}`,
    'still-inflating': `over ${efoldsLeft}`,
  }[fate];
}

export interface NamedSolution {
  key: string;
  name: string;
  solved: SolvedPotential;
}

export function inflationTables(solutions: NamedSolution[], prior: Potential): Table[] {
  const rowsOf = (cellsOf: (solved: SolvedPotential) => Cell[]): Table['rows'] =>
    solutions.map(({ key, name, solved }) => ({ key, cells: [name, ...cellsOf(solved)] }));
  return [
    {
      id: 'observables',
      title: 'Tilt and tensors',
      caption: `On ${priorText(prior)}. At k = 0.05/Mpc, before any refit of the amplitude. A ripple swings the local n_s; the mean is that from 0.002 to 0.2/Mpc. The limit is BICEP/Keck's r < ${R_LIMIT} (95%), whose data are not in the fit.`,
      columns: [
        { label: 'potential' },
        { label: 'ln 10¹⁰ A_s', decimals: 4 },
        { label: 'n_s', decimals: 4 },
        { label: 'mean n_s', decimals: 4 },
        { label: 'r' },
        { label: `r < ${R_LIMIT}` },
      ],
      rows: rowsOf(({ scalar, ns, meanNs, r }) => [
        Math.log(1e10 * scalar(0)),
        ns,
        meanNs,
        r,
        r < R_LIMIT ? 'yes' : 'no',
      ]),
    },
    {
      id: 'slow-roll',
      title: 'The inflaton',
      caption: `In reduced Planck units, at the pivot: ε = −dlnH/dN and η = dlnε/dN. The data see φ while k from ${OBSERVED_WAVENUMBERS.join(' to ')}/Mpc leaves the horizon. The e-folds left continue the formula far beyond that.`,
      columns: [
        { label: 'potential' },
        ...['H', 'ε', 'η', 'ε_V', 'η_V'].map((label) => ({ label })),
        ...['first φ seen', 'last φ seen'].map((label) => ({ label, decimals: 4 })),
        { label: 'e-folds left' },
      ],
      rows: rowsOf(({ diagnostics }) => {
        const { hubble, epsilon, eta, epsilonV, etaV, fieldRange } = diagnostics;
        return [
          hubble,
          epsilon,
          eta,
          epsilonV,
          etaV,
          ...fieldRange.map((x) => prior.constants.phiCMB + x),
          fateOf(diagnostics),
        ];
      }),
    },
  ];
}
