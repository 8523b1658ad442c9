// Formulas arrive from Python, Fortran and PDFs. This brings their spelling to one plain form before parsing.

const SUPERSCRIPTS = /[⁺⁻]?[⁰¹²³⁴-⁹]+/g;

const RESPELLINGS: [RegExp, string][] = [
  [/[\u200b-\u200d\u2061\ufeff]|\\(?=\r?\n)/g, ''],
  [/\s+/g, ' '],
  [/[‐-―−]/g, '-'],
  [/[×·⋅∙∗\u2062]/g, '*'],
  [/[÷⁄∕]/g, '/'],
  [/\*\*/g, '^'],
  [/[[{]/g, '('],
  [/[\]}]/g, ')'],
  [/φ/g, ' phi'],
  [/π/g, ' pi '],
  [/Λ/g, ' Lambda '],
  [/√ ?(?=\()/g, ' sqrt'],
  // "F(x) =" and "lambda x:" only introduce the formula.
  [/^ ?(?:\w+ ?(?:\( ?\w+ ?\))? ?=(?!=)|lambda \w+ ?:)/, ''],
  [/\b(?:np|numpy)\.sinc\b/g, 'normalisedSinc'],
  [/\b(?:np|numpy|math|Math|sp|sympy)\./g, ''],
  // "2." is a number, which keeps "2.*x" from being read as an element-wise product.
  [/(\d)\.(?!\d)/g, '$1.0'],
  [/(?<![A-Za-z_]\d*)(\d)[dD](?=[+-]?\d)/g, '$1e'],
  [/\|([^|]+)\|/g, ' abs($1)'],
];

export function respelled(text: string): string {
  // NFKC turns mathematical italics and variant Greek letters into plain ones, but would also lower superscripts.
  const plain = text.replace(SUPERSCRIPTS, '^($&)').normalize('NFKC');
  return RESPELLINGS.reduce((result, [from, to]) => result.replace(from, to), plain).trim();
}
