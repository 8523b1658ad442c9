interface Work {
  /** As the text of a paper would cite it. */
  short: string;
  author: string;
  title: string;
  year: number;
  arxiv: string;
}

const planck = (numeral: string, title: string, year: number, arxiv: string): Work => ({
  short: `Planck 2018 ${numeral}`,
  author: '{Planck Collaboration}',
  title: `Planck 2018 results. ${numeral}. ${title}`,
  year,
  arxiv,
});

const work = (short: string, author: string, title: string, year: number, arxiv: string): Work => ({
  short,
  author,
  title,
  year,
  arxiv,
});

/** Years are those of the preprints. */
const WORKS: Record<string, Work | undefined> = {
  lodha2023: work(
    'Lodha et al.',
    'Lodha, K. and Pinol, L. and Nesseris, S. and Shafieloo, A. and Sohn, W. and Fasiello, M.',
    'Searching for local features in primordial power spectrum using genetic algorithms',
    2023,
    '2308.04940',
  ),
  kamerkar2022: work(
    'Kamerkar, Nesseris & Pinol',
    'Kamerkar, A. and Nesseris, S. and Pinol, L.',
    'Machine learning cosmic inflation',
    2022,
    '2211.14142',
  ),
  class: work(
    'Blas, Lesgourgues & Tram',
    'Blas, D. and Lesgourgues, J. and Tram, T.',
    'The Cosmic Linear Anisotropy Solving System (CLASS) II: Approximation schemes',
    2011,
    '1104.2933',
  ),
  'planck2018-v': planck('V', 'CMB power spectra and likelihoods', 2019, '1907.12875'),
  'planck2018-vi': planck('VI', 'Cosmological parameters', 2018, '1807.06209'),
  'planck2018-viii': planck('VIII', 'Gravitational lensing', 2018, '1807.06210'),
  cobaya: work(
    'Torrado & Lewis',
    'Torrado, J. and Lewis, A.',
    'Cobaya: Code for Bayesian Analysis of hierarchical physical models',
    2020,
    '2005.05290',
  ),
  rosenberg2022: work(
    'Rosenberg, Gratton & Efstathiou',
    'Rosenberg, E. and Gratton, S. and Efstathiou, G.',
    'CMB power spectra and cosmological parameters from Planck PR4 with CamSpec',
    2022,
    '2205.10869',
  ),
  efstathiou2019: work(
    'Efstathiou & Gratton',
    'Efstathiou, G. and Gratton, S.',
    'A Detailed Description of the CamSpec Likelihood Pipeline and a Reanalysis of the Planck High Frequency Maps',
    2019,
    '1910.00483',
  ),
  pagano2019: work(
    'Pagano et al.',
    'Pagano, L. and others',
    'Reionization optical depth determination from Planck HFI data with ten percent accuracy',
    2019,
    '1908.09856',
  ),
  carron2022: work(
    'Carron, Mirmelstein & Lewis',
    'Carron, J. and Mirmelstein, M. and Lewis, A.',
    'CMB lensing from Planck PR4 maps',
    2022,
    '2206.07773',
  ),
  naess2025: work(
    'Naess et al.',
    'Naess, S. and others',
    'The Atacama Cosmology Telescope: DR6 Maps',
    2025,
    '2503.14451',
  ),
  louis2025: work(
    'Louis et al.',
    'Louis, T. and others',
    'The Atacama Cosmology Telescope: DR6 Power Spectra, Likelihoods and $\\Lambda$CDM Parameters',
    2025,
    '2503.14452',
  ),
  calabrese2025: work(
    'Calabrese et al.',
    'Calabrese, E. and others',
    'The Atacama Cosmology Telescope: DR6 Constraints on Extended Cosmological Models',
    2025,
    '2503.14454',
  ),
  candl: work(
    'Balkenhol et al. (candl)',
    'Balkenhol, L. and Trendafilova, C. and Benabed, K. and Galli, S.',
    'candl: Cosmic Microwave Background Analysis with a Differentiable Likelihood',
    2024,
    '2401.13433',
  ),
  balkenhol2022: work(
    'Balkenhol et al.',
    'Balkenhol, L. and others',
    'A Measurement of the CMB Temperature Power Spectrum and Constraints on Cosmology from the SPT-3G 2018 TT/TE/EE Data Set',
    2022,
    '2212.05642',
  ),
  balkenhol2024: work(
    'Balkenhol',
    'Balkenhol, L.',
    "Compressed 'CMB-lite' Likelihoods Using Automatic Differentiation",
    2024,
    '2412.00826',
  ),
  camphuis2025: work(
    'Camphuis et al.',
    'Camphuis, E. and others',
    'SPT-3G D1: CMB temperature and polarization power spectra and cosmology from 2019 and 2020 observations of the SPT-3G Main field',
    2025,
    '2506.20707',
  ),
};

/** What every result rests on: the two papers whose searches these are, and CLASS. */
export const METHOD_CITATIONS = ['lodha2023', 'kamerkar2022', 'class'];

function workOf(key: string): Work {
  const found = WORKS[key];
  if (!found) throw new RangeError(`No work is cited as "${key}"`);
  return found;
}

export const citationOf = (keys: readonly string[]): string =>
  keys
    .map(workOf)
    .map(({ short, arxiv }) => `${short}, arXiv:${arxiv}`)
    .join('; ');

export function bibtexOf(keys: readonly string[]): string {
  const entries = [...new Set(keys)].map((key) => {
    const { author, title, year, arxiv } = workOf(key);
    const fields = { author, title: `{${title}}`, year, eprint: arxiv, archivePrefix: 'arXiv' };
    const lines = Object.entries(fields).map(([name, value]) => `  ${name} = {${value}}`);
    return `@misc{${key},\n${lines.join(',\n')}\n}\n`;
  });
  return entries.join('\n');
}
