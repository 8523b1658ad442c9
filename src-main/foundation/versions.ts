import manifest from '../../package.json' with { type: 'json' };

export const VERSIONS = { primordia: manifest.version, class: '3.3.4.0', openBlas: '0.3.34.481.8' };
