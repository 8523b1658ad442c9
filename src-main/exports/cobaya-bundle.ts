import { stringify } from 'yaml';
import { headerOf } from './annotations.ts';
import { cambCosmology, cambSettings } from './camb-bundle.ts';
import { COBAYA_MODULE, cobayaModule } from './cobaya-module.ts';
import { annotatedPowerTable, type Role, rolesOf } from './spectra.ts';
import type { ExportFile, ExportFormat, ExportSubject } from './subject.ts';

/** The likelihoods that come with Cobaya, by our ids. */
const COBAYA_LIKELIHOODS: Record<string, string> = {
  'plik-lite': 'planck_2018_highl_plik.TTTEEE_lite_native',
  plik: 'planck_2018_highl_plik.TTTEEE',
  'plik-unbinned': 'planck_2018_highl_plik.TTTEEE_unbinned',
  camspec: 'planck_NPIPE_highl_CamSpec.TTTEEE',
  'lowl-tt': 'planck_2018_lowl.TT',
  'lowl-ee': 'planck_2018_lowl.EE',
  'lowl-ee-sroll2': 'planck_2018_lowl.EE_sroll2',
  lensing: 'planck_2018_lensing.native',
};

/** Wide flat priors, and first steps of about half Planck's errors. */
const COSMOLOGICAL_PRIORS: Record<string, [low: number, high: number, step: number]> = {
  ombh2: [0.005, 0.1, 1e-4],
  omch2: [0.001, 0.99, 5e-4],
  H0: [20, 100, 0.3],
  tau: [0.01, 0.8, 0.003],
  logA: [1.61, 3.91, 0.005],
  ns: [0.8, 1.2, 0.002],
  power_scale: [0.5, 2, 0.005],
};
/** A gene's first step, as a share of its prior: a feature's peak in likelihood is very narrow. */
const GENE_STEP = 1e-3;

interface Model {
  theory: Record<string, unknown>;
  values: Record<string, number>;
  priors: typeof COSMOLOGICAL_PRIORS;
}

const tablePath = ({ suffix }: Role): string => `cobaya_pk${suffix}.txt`;

/** A potential has no closed form for its P(k), and a baseline has no genes. */
const isTabulated = ({ potential, winner }: ExportSubject, { model }: Role): boolean =>
  potential !== undefined || model !== winner;

function modelOf(subject: ExportSubject, role: Role): Model {
  const { As, ns } = role.model.theory.cosmology;
  const camb = { external_primordial_pk: true, extra_args: cambSettings(role.model) };
  const values = cambCosmology(role.model);
  if (isTabulated(subject, role)) {
    const spectrum = { python_path: '.', table: tablePath(role), tilt: ns };
    return {
      theory: { camb, [`${COBAYA_MODULE}.TabulatedSpectrum`]: spectrum },
      values: { ...values, power_scale: 1 },
      priors: COSMOLOGICAL_PRIORS,
    };
  }
  const genes = subject.parametric.parameters;
  return {
    theory: { camb, [`${COBAYA_MODULE}.FeatureSpectrum`]: { python_path: '.' } },
    values: {
      ...values,
      logA: Math.log(1e10 * As),
      ns,
      ...Object.fromEntries(genes.map(({ name, value }) => [name, value])),
    },
    priors: {
      ...COSMOLOGICAL_PRIORS,
      ...Object.fromEntries(
        genes.map(({ name, low, high }) => [name, [low, high, GENE_STEP * (high - low)]]),
      ),
    },
  };
}

/** Those with a prior are sampled, starting at the model's own values. */
function parametersOf({ values, priors }: Model): Record<string, unknown> {
  const entries = Object.entries(values).map(([name, value]) => {
    if (!(name in priors && priors[name][2] > 0)) return [name, value];
    const [low, high, proposal] = priors[name];
    // Rounding can leave a gene just outside its prior, where Cobaya would refuse to start.
    return [name, { prior: { min: Math.min(low, value), max: Math.max(high, value) }, ref: value, proposal }];
  });
  return Object.fromEntries(entries);
}

const inputFile = (path: string, subject: ExportSubject, about: string[], input: object): ExportFile => ({
  path,
  content: `${headerOf(subject, about)}\n${stringify(input, { aliasDuplicateObjects: false })}`,
});

function evaluation(subject: ExportSubject, role: Role): ExportFile {
  const [path, file] = [`cobaya${role.suffix}.yaml`, `cobaya_cl${role.suffix}.txt`];
  const model = modelOf(subject, role);
  const about = [
    `Evaluates ${role.name} once and writes its spectra to ${file}. It needs no data.`,
    `In this folder, run: cobaya-run ${path}`,
  ];
  return inputFile(path, subject, about, {
    theory: model.theory,
    likelihood: {
      [`${COBAYA_MODULE}.SaveSpectra`]: { python_path: '.', file, last_ell: role.model.theory.lastEll },
    },
    params: parametersOf(model),
    sampler: { evaluate: null },
    // Otherwise Cobaya keeps a record beside the file, and refuses to run it again.
    output: null,
  });
}

function sampling(subject: ExportSubject, role: Role): ExportFile[] {
  const known = subject.data.filter((id) => Object.hasOwn(COBAYA_LIKELIHOODS, id));
  if (known.length === 0) return [];
  const missing = subject.data.filter((id) => !known.includes(id));
  const model = modelOf(subject, role);
  const about = [
    subject.potential
      ? "Samples the cosmology and the amplitude of the winner's P(k), whose shape is held."
      : "Samples the cosmology and the winner's genes.",
    'In this folder, run: cobaya-install cobaya_mcmc.yaml -p PACKAGES && cobaya-run cobaya_mcmc.yaml -p PACKAGES',
    "These are Cobaya's own likelihoods, whole: any cuts that the run made in l or by spectrum are not applied.",
    ...(missing.length > 0
      ? [`Cobaya does not come with ${missing.join(', ')}: add them under "likelihood".`]
      : []),
  ];
  return [
    inputFile('cobaya_mcmc.yaml', subject, about, {
      theory: model.theory,
      likelihood: Object.fromEntries(known.map((id) => [COBAYA_LIKELIHOODS[id], null])),
      params: parametersOf(model),
      sampler: { mcmc: null },
      output: 'chains/primordia',
    }),
  ];
}

export const cobayaFormat: ExportFormat = {
  id: 'cobaya',
  title: 'Cobaya',
  description:
    "Input files and a theory class, to evaluate the winner in Cobaya or to sample its genes' parameters.",
  filesOf(subject) {
    const roles = rolesOf(subject);
    return [
      ...roles.map((role) => evaluation(subject, role)),
      ...sampling(subject, roles[0]),
      { path: `${COBAYA_MODULE}.py`, content: cobayaModule(subject) },
      ...roles
        .filter((role) => isTabulated(subject, role))
        .map((role) => annotatedPowerTable(tablePath(role), subject, role)),
    ];
  },
};
