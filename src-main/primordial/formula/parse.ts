// mathjs only parses here. Its tree is translated into ours and is never compiled or evaluated.
import {
  type ConstantNode,
  create,
  type FunctionNode,
  type MathNode,
  type OperatorNode,
  type ParenthesisNode,
  parseDependencies,
  type SymbolNode,
} from 'mathjs/number';
import { messageOf, UserError } from '../../foundation/errors.ts';
import {
  call,
  childrenOf,
  type Formula,
  type FunctionName,
  negative,
  number,
  power,
  product,
  quotient,
  sum,
  variable,
} from './formula.ts';
import { FUNCTIONS } from './functions.ts';
import { respelled } from './pasted.ts';

export const MAX_FORMULA_LENGTH = 10_000;
/** Of operations within operations. The terms of a sum all count as one level. */
export const MAX_FORMULA_NESTING = 64;

const { parse } = create({ parseDependencies });

const FUNCTION_NAMES = Object.keys(FUNCTIONS).filter((name) => !/\d/.test(name)) as FunctionName[];

const CALLS = new Map<string, (...operands: Formula[]) => Formula>([
  ...FUNCTION_NAMES.map((name) => [name, (u: Formula) => call(name, u)] as const),
  ['ln', (u) => call('log', u)],
  ['log10', (u) => product(Math.LOG10E, call('log', u))],
  ['arcsin', (u) => call('asin', u)],
  ['arccos', (u) => call('acos', u)],
  ['arctan', (u) => call('atan', u)],
  ['fabs', (u) => call('abs', u)],
  ['sech', (u) => quotient(1, call('cosh', u))],
  ['normalisedsinc', (u) => call('sinc', product(Math.PI, u))],
  ['pow', (base, exponent) => power(base, exponent)],
  ['power', (base, exponent) => power(base, exponent)],
]);

const CONSTANTS = new Map([
  ['pi', Math.PI],
  ['e', Math.E],
]);

const refusal = (reason: string): UserError => new UserError(`Cannot read the formula: ${reason}`);

const tooDeep = (): UserError =>
  refusal(`it is nested more than ${MAX_FORMULA_NESTING} deep. Write it as a sum of simpler terms.`);

const isOperator = (node: MathNode, operators: string[]): node is OperatorNode =>
  node.type === 'OperatorNode' && operators.includes((node as OperatorNode).op);

function translate(node: MathNode, variables: readonly string[], depth: number): Formula {
  if (depth > MAX_FORMULA_NESTING) throw tooDeep();
  const inner = (child: MathNode): Formula => translate(child, variables, depth + 1);
  if (isOperator(node, ['+', '-'])) {
    // A long sum is a deep tree that leans left, so it is walked by a loop.
    const terms: Formula[] = [];
    let rest: MathNode | undefined = node;
    while (rest && isOperator(rest, ['+', '-'])) {
      const [last, before]: MathNode[] = rest.args.toReversed();
      terms.push(rest.op === '-' ? negative(inner(last)) : inner(last));
      rest = before;
    }
    return sum(rest ? inner(rest) : 0, ...terms.reverse());
  }
  if (isOperator(node, ['*', '/', '^'])) {
    const [left, right] = node.args.map(inner);
    if (node.op === '*') return product(left, right);
    if (node.op === '/') return quotient(left, right);
    return left.kind === 'number' && left.value === Math.E ? call('exp', right) : power(left, right);
  }
  if (node.type === 'ParenthesisNode') return inner((node as ParenthesisNode).content);
  if (node.type === 'SymbolNode') return named((node as SymbolNode).name, variables);
  if (node.type === 'FunctionNode')
    return called((node as FunctionNode).fn.name, (node as FunctionNode).args.map(inner));
  const { value } = node as ConstantNode;
  if (node.type === 'ConstantNode' && typeof value === 'number') return number(value);
  throw refusal('use only numbers, names, brackets and the operators + - * / ^.');
}

function named(name: string, variables: readonly string[]): Formula {
  if (variables.includes(name)) return variable(name);
  const constant = CONSTANTS.get(name.toLowerCase());
  if (constant && name !== 'E') return number(constant);
  if (CALLS.has(name.toLowerCase()))
    throw refusal(`put the argument of ${name} in brackets, as in ${name}(2*x)^2.`);
  throw refusal(
    `"${name}" has no value. The names that it may use are ${[...variables, ...CONSTANTS.keys()].join(', ')}.`,
  );
}

function called(name: string | undefined, operands: Formula[]): Formula {
  const build = CALLS.get(name?.toLowerCase() ?? '');
  if (!build) {
    throw refusal(
      `"${name}" is not a function. Write * for a product, or use one of ${FUNCTION_NAMES.join(', ')}.`,
    );
  }
  if (operands.length !== build.length) {
    throw refusal(
      `${name} takes ${build.length === 1 ? 'one argument' : 'two arguments'}. A decimal takes a point, not a comma.`,
    );
  }
  return build(...operands);
}

function parsed(text: string): MathNode {
  try {
    return parse(text);
  } catch (error) {
    // The parser recurses, so nesting far past the limit ends as a stack overflow.
    if (error instanceof RangeError) throw tooDeep();
    const position = (error as { char?: number }).char ?? 1;
    const cause = messageOf(error).replace(/ \(char \d+\)$/, '');
    const cure =
      text[position - 1] === ','
        ? 'A decimal takes a point, not a comma.'
        : 'Check its brackets and operators.';
    throw refusal(`${cause} near "${text.slice(Math.max(0, position - 15), position + 10)}". ${cure}`);
  }
}

const isFinite = (formula: Formula): boolean =>
  formula.kind === 'number' ? Number.isFinite(formula.value) : childrenOf(formula).every(isFinite);

/** Reads infix text in the given variables, as people type or paste it. docs/formulas.md lists what is accepted. */
export function parseFormula(text: string, variables: readonly string[]): Formula {
  if (text.length > MAX_FORMULA_LENGTH) {
    throw refusal(`it has ${text.length} characters. Shorten it to ${MAX_FORMULA_LENGTH} or fewer.`);
  }
  const plain = respelled(text);
  if (!plain) throw refusal('it is empty. Write 0 for no change.');
  const stray = /[^\w.,+\-*/^() ]/u.exec(plain);
  if (stray) throw refusal(`"${stray[0]}" has no meaning in it. Use numbers, names, brackets and + - * / ^.`);
  // "x(1 + x)" is a product and not a call, which the parser sees once the x is in brackets.
  const explicit = plain.replace(/[A-Za-z_]\w*( ?\()?/g, (whole, bracket?: string) => {
    const name = whole.replace(/ ?\($/, '');
    return bracket && (variables.includes(name) || CONSTANTS.has(name)) ? `(${name})(` : whole;
  });
  const formula = translate(parsed(explicit), variables, 0);
  if (!isFinite(formula)) {
    throw refusal(
      'a constant in it is not a finite real number. Look for 1/0, or a root or logarithm of a negative number.',
    );
  }
  return formula;
}
